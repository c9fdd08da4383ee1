"""A scripted Ollama, for faults and exact replies.

It behaves as a current release does. Set `version` to OLD for the behaviour of the one in CI.
"""

import json
import math
import threading
import time
import zlib
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

MODEL = "scripted"
OLD, NEW = "0.24.0", "0.40.0"

MODEL_OPTIONS = {
    "temperature": 1,
    "top_k": 5,
    "top_p": 0.5,
    "min_p": 0.2,
    "presence_penalty": 1.5,
    "frequency_penalty": 0.5,
    "repeat_penalty": 1.1,
}
"""The model's own sampling options, which apply unless a request overrides them."""


class OllamaDouble:
    def __init__(self):
        self.port, self.server = 0, None
        self.reset()
        self.start()

    def reset(self):
        self.requests, self.hang_ups = [], 0
        self.reply = lambda prompt: "Scripted."
        """From the last message to the reply, or to its pieces."""
        self.yes = lambda prompt: 0.5
        """From the last message to the probability that a one-token judgement is yes."""
        self.fault, self.delay = None, 0
        """The fault is "die", "hang", "nonsense" or "too long". The delay is before each piece."""
        self.version = NEW
        self.shown = {"capabilities": ["completion", "thinking"], "modelfile": "PARSER qwen3.5\n"}
        """What /api/show says of the model."""
        self.blobs, self.created = [], {}
        """The digest of each upload, and the request that made each imported model."""

    @property
    def settings(self):
        return {"ollama_url": f"http://127.0.0.1:{self.port}", "chat_model": MODEL}

    @property
    def prompts(self):
        return [each["messages"][-1]["content"] for each in self.requests]

    @property
    def options(self):
        """The sampling options that were in force for each chat request."""
        return [MODEL_OPTIONS | each["options"] for each in self.requests]

    def start(self):
        self.server = ThreadingHTTPServer(("127.0.0.1", self.port), _Handler)
        self.server.double, self.port = self, self.server.server_port
        threading.Thread(target=self.server.serve_forever, args=[0.02], daemon=True).start()

    def stop(self):
        self.server.shutdown()
        self.server.server_close()

    def frames(self, request):
        """Give the frames of the reply to a chat request."""
        self.requests.append(request)
        prompt = request["messages"][-1]["content"]
        if request.get("logprobs"):
            time.sleep(self.delay)
            yes = self.yes(prompt)
            odds = {"Yes": yes, "True": yes, "No": 1 - yes, "False": 1 - yes} if yes else {}
            top = [{"token": token, "logprob": math.log(p)} for token, p in odds.items()]
            yield {"message": {"content": "x"}, "logprobs": [{"top_logprobs": top}], "done": True}
            return
        reply = "Prose, not JSON." if self._ignores_schema(request) else self.reply(prompt)
        for piece in [reply] if isinstance(reply, str) else reply:
            time.sleep(self.delay)
            yield {"message": {"content": piece}, "done": False}
        if self.fault != "die":
            yield {"message": {"content": ""}, "done": True, "prompt_eval_count": len(prompt) // 4}

    def _ignores_schema(self, request):
        """An old server applies a schema only once thinking ends, even if there is none."""
        waits_for_thinking = self.version == OLD and "PARSER" in self.shown.get("modelfile", "")
        return waits_for_thinking and "format" in request and not request["think"]

    def create(self, request):
        """Give the frame and the status that answer an import."""
        is_gguf = any(name.endswith(".gguf") for name in request["files"])
        if not set(request["files"].values()) <= set(self.blobs):
            return {"error": "blob not found"}, 400
        if self.version != OLD:
            if any(":" in name for name in request["files"]):
                return {"error": "file path must be relative"}, 400
            if request.get("quantize"):
                return {"error": "unsupported quantize type"}, 400
            if not is_gguf:
                return {"error": "MLX runtime unavailable"}, 503
        self.created[request["model"]] = request
        return {"status": "success"}, 200


def _embedding(text):
    if "POISON" in text:
        return [math.nan] * 384
    slots = {zlib.crc32(word.encode()) % 384 for word in text.lower().split()}
    return [float(slot in slots) for slot in range(384)]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        double = self.server.double
        if self.path == "/api/version":
            self._send([{"version": double.version}])
        else:
            names = [MODEL, *double.created]
            self._send([{"models": [{"name": f"{n}:latest", "digest": "d" * 64} for n in names]}])

    def do_HEAD(self):
        is_there = self.path.removeprefix("/api/blobs/") in self.server.double.blobs
        self._send([], 200 if is_there else 404)

    def do_POST(self):
        double = self.server.double
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if self.path.startswith("/api/blobs/"):
            double.blobs.append(self.path.removeprefix("/api/blobs/"))
            self._send([], 201)
            return
        request = json.loads(body)
        while double.fault == "hang":
            time.sleep(0.05)
        if double.fault == "nonsense":
            self._send(["nonsense"])
        elif double.fault == "too long":
            self._send([{"error": "the input length exceeds the context length"}], 400)
        elif self.path == "/api/embed":
            self._send([{"embeddings": list(map(_embedding, request["input"]))}])
        elif self.path == "/api/show":
            self._send([double.shown])
        elif self.path == "/api/pull":
            self._send([{"status": "pulling", "completed": 1, "total": 2}, {"status": "success"}])
        elif self.path == "/api/create":
            frame, status = double.create(request)
            self._send([frame], status)
        else:
            self._send(double.frames(request))

    def _send(self, frames, status=200):
        with suppress(ConnectionError):
            self.send_response(status)
            self.end_headers()
            for frame in frames:
                self.wfile.write(json.dumps(frame).encode() + b"\n")
            return
        self.server.double.hang_ups += 1

    def log_message(self, *_):
        pass
