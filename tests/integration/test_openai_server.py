"""The OpenAI-compatible back end: on a real llama-server, and on a scripted one for vLLM's ways."""

import json
import re
import socket
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest

from ragq import doctor
from ragq.config import Settings
from ragq.errors import ModelDown, ModelError, ModelMissing, PromptTooLong
from ragq.inference import setup
from ragq.inference.chat import Sampling, Usage, dialogue
from ragq.inference.openai_server import OpenAiServer
from ragq.inference.readiness import look_for_model
from tests.conftest import program
from tests.support.files import prose
from tests.support.service import NO_OLLAMA, eventually

HELLO = dialogue("Be brief.", "Hello")
COUNTING = dialogue("Continue the list.", "1, 2, 3, 4, 5, 6, 7, 8,")
WINDOW = 1024
# The model's own format, with a switch for thinking such as larger models have.
TEMPLATE = """{% for m in messages %}<|im_start|>{{ m.role }}
{% if m.reasoning_content %}<think>{{ m.reasoning_content }}</think>{% endif %}{{ m.content }}<|im_end|>
{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant
{% if enable_thinking %}<think>{% endif %}{% endif %}"""


def server_of(settings, **changes):
    return OpenAiServer(Settings(**settings | changes))


@contextmanager
def llama_server(real_ollama, *more_options):
    """Give the settings for a llama-server of our own, on the GGUF file that the test Ollama has made."""
    shown = httpx.post(
        f"{real_ollama['ollama_url']}/api/show", json={"model": "smol"}, trust_env=False
    )
    gguf = re.search(r"^FROM (.+)$", shown.json()["modelfile"], re.MULTILINE)[1]
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = f"--alias smol --port {port} --ctx-size {WINDOW} --parallel 1 --threads 1 --api-key k"
    command = [program("llama-server"), "--model", gguf, *options.split(), *more_options]
    settings = {
        "chat_url": f"http://127.0.0.1:{port}/v1",
        "chat_api_key": "k",
        "chat_model": "smol",
        "context_tokens": WINDOW,
        "ollama_url": NO_OLLAMA,
    }
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            eventually(lambda: look_for_model(server_of(settings)).status == "ready")
            yield settings
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def llama(real_ollama):
    with llama_server(real_ollama) as settings:
        yield settings


def test_a_reply_is_counted_cut_and_stopped(llama):
    server, usage = server_of(llama), Usage()
    text = "".join(piece.delta for piece in server.stream(COUNTING, 6, usage=usage))
    assert (usage.answer_tokens, usage.cut_off) == (6, True) and usage.prompt_tokens > 20
    *before, last_word = text.split()
    assert server.text(COUNTING, 6, Sampling(stop=(f" {last_word}",))).split() == before


def test_thinking_is_kept_apart_and_is_off_unless_asked_for(llama, real_ollama):
    assert not server_of(llama).can_think()
    with llama_server(real_ollama, "--chat-template", TEMPLATE) as settings:
        server = server_of(settings)
        assert server.can_think()
        for think, kind in ((True, "think"), (False, "response")):
            assert {each.type for each in server.stream(HELLO, 3, Sampling(think=think))} == {kind}


def test_a_long_prompt_is_refused(llama):
    with pytest.raises(PromptTooLong):
        server_of(llama).text(dialogue("Summarise.", prose(1, 60)), 5)


def test_a_reply_fits_its_schema(llama):
    day = {"day": {"enum": ["Monday", "Friday"]}}
    schema = {
        "type": "object",
        "properties": day,
        "required": ["day"],
        "additionalProperties": False,
    }
    assert json.loads(next(server_of(llama).json(HELLO, 30, schema)))["day"] in day["day"]["enum"]


def test_a_choice_follows_the_prompt(llama):
    def odds_of_yes(word):
        prompt = dialogue("Repeat the word.", word, word, word, word, word)
        return server_of(llama).choose(prompt, ["Yes", "No"])[0]

    assert odds_of_yes("Yes") > 0.5 > odds_of_yes("No")


def test_closing_a_stream_stops_the_model(llama):
    server = server_of(llama)
    endless = {"type": "array", "items": {"type": "integer"}, "minItems": 400}
    pieces = server.stream(COUNTING, 900, Sampling(schema=endless))
    next(pieces)
    pieces.close()

    def idle_slot():
        (slot,) = server._get("/slots")
        return not slot["is_processing"] and slot

    assert eventually(idle_slot)["next_token"][0]["n_decoded"] < 200


def test_each_trouble_is_named_with_its_remedy(llama):
    def state(**changes):
        found = look_for_model(server_of(llama, **changes))
        return f"{found.status}: {found.remedy}"

    assert state() == "ready: None"
    assert re.match("down.*chat_api_key", state(chat_api_key="wrong"))
    assert re.match("down.*chat_url", state(chat_url=NO_OLLAMA))
    assert re.match("no_model.*it has: smol", state(chat_model="other"))
    assert re.match("ready.*1024 tokens.*4096", state(context_tokens=4096))
    with pytest.raises(ModelMissing):
        server_of(llama, chat_model="other").text(HELLO, 1)
    findings = [doctor._chat_model(server_of(llama, context_tokens=n)) for n in (WINDOW, 4096)]
    assert [each.level for each in findings] == ["ok", "warning"]


def test_ragq_answers_with_it_and_uses_no_proxy(llama, box, monkeypatch):
    for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
        monkeypatch.setenv(name, NO_OLLAMA)
    box.restart(**llama)
    box.add("plant/pumps.txt", "The pump is oiled every ninety days.")
    assert box.ask("How often is the pump oiled?").mode == "model"
    assert (box.app.status.model.status, box.app.status.model.server) == ("ready", "openai")


def test_no_ollama_is_started_unless_it_embeds(monkeypatch):
    monkeypatch.setattr(setup.shutil, "which", lambda name: name)
    monkeypatch.setattr(setup.Ollama, "is_up", lambda self: False)
    assert not setup.should_start_ollama(Settings(chat_url=NO_OLLAMA))
    assert setup.should_start_ollama(Settings(chat_url=NO_OLLAMA, embed_model="ollama:minilm"))


class Vllm(BaseHTTPRequestHandler):
    """It refuses a reply's limit that is beyond its window, and gives thoughts as `reasoning`."""

    def do_GET(self):
        self.send(200, json.dumps({"data": [{"id": "big"} | self.server.card]}))

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        thinks = request["chat_template_kwargs"]["enable_thinking"]
        if request.get("max_tokens", 0) >= WINDOW:
            error = {"message": f"This model's maximum context length is {WINDOW} tokens."}
            self.send(400, json.dumps({"error": error}))
            return
        deltas = [{"reasoning": "Hmm."}] * thinks + [{"content": "Hello."}]
        chunks = [json.dumps({"choices": [{"delta": delta}]}) for delta in deltas]
        events = "".join(f"data: {each}\n\n" for each in chunks + self.server.ending)
        self.send(200, events, "text/event-stream")

    def send(self, status, text, media_type="application/json"):
        self.send_response(status)
        self.send_header("Content-Type", media_type)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def vllm():
    with ThreadingHTTPServer(("127.0.0.1", 0), Vllm) as server:
        server.card, server.ending = {"max_model_len": WINDOW}, ["[DONE]"]
        url = f"http://127.0.0.1:{server.server_port}"
        server.chat = server_of({"chat_url": url, "chat_model": "big", "context_tokens": WINDOW})
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()


def test_thinking_is_found_out_and_may_fill_the_window(vllm):
    assert vllm.chat.can_think()
    pieces = vllm.chat.stream(HELLO, WINDOW, Sampling(think=True))
    assert list(pieces) == [("think", "Hmm."), ("response", "Hello.")]


@pytest.mark.parametrize(
    ("ending", "error", "words"),
    [
        ([], ModelDown, "middle of a reply"),
        (["<html>"], ModelDown, "does not reply as"),
        (['{"error": {"message": "Out of memory"}}', "[DONE]"], ModelError, "Out of memory"),
    ],
)
def test_a_broken_reply_is_never_taken_for_a_whole_one(vllm, ending, error, words):
    vllm.ending = ending
    with pytest.raises(error, match=words):
        vllm.chat.text(HELLO, 5)


def test_a_server_that_might_cut_prompts_is_pointed_out(vllm):
    assert look_for_model(vllm.chat).remedy is None
    vllm.card = {}
    assert "does not cut it" in look_for_model(vllm.chat).remedy
