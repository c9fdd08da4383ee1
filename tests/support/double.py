"""A scripted Ollama, for faults and exact replies."""

import json
import math
import threading
import time
import zlib
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

MODEL = "scripted"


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
        self.fault, self.delay = None, 0

    @property
    def settings(self):
        return {"ollama_url": f"http://127.0.0.1:{self.port}", "chat_model": MODEL}

    @property
    def prompts(self):
        return [each["messages"][-1]["content"] for each in self.requests]

    def start(self):
        self.server = ThreadingHTTPServer(("127.0.0.1", self.port), _Handler)
        self.server.double, self.port = self, self.server.server_port
        threading.Thread(target=self.server.serve_forever, args=[0.02], daemon=True).start()

    def stop(self):
        self.server.shutdown()
        self.server.server_close()

    def frames(self, request):
        self.requests.append(request)
        prompt = request["messages"][-1]["content"]
        if request.get("logprobs"):
            time.sleep(self.delay)
            yes = self.yes(prompt)
            odds = {"Yes": yes, "True": yes, "No": 1 - yes, "False": 1 - yes} if yes else {}
            top = [{"token": token, "logprob": math.log(p)} for token, p in odds.items()]
            yield {"message": {"content": "x"}, "logprobs": [{"top_logprobs": top}], "done": True}
            return
        reply = self.reply(prompt)
        for piece in [reply] if isinstance(reply, str) else reply:
            time.sleep(self.delay)
            yield {"message": {"content": piece}, "done": False}
        if self.fault != "die":
            yield {"message": {"content": ""}, "done": True, "prompt_eval_count": len(prompt) // 4}


def _embedding(text):
    if "POISON" in text:
        return [math.nan] * 384
    slots = {zlib.crc32(word.encode()) % 384 for word in text.lower().split()}
    return [float(slot in slots) for slot in range(384)]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send([{"models": [{"name": f"{MODEL}:latest", "digest": "d" * 64}]}])

    def do_POST(self):
        double = self.server.double
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        while double.fault == "hang":
            time.sleep(0.05)
        if double.fault == "nonsense":
            self._send(["nonsense"])
        elif double.fault == "too long":
            self._send([{"error": "the input length exceeds the context length"}], 400)
        elif self.path == "/api/embed":
            self._send([{"embeddings": list(map(_embedding, request["input"]))}])
        elif self.path == "/api/show":
            self._send([{"capabilities": ["completion", "thinking"]}])
        elif self.path == "/api/pull":
            self._send([{"status": "pulling", "completed": 1, "total": 2}, {"status": "success"}])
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
