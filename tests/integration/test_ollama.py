"""Working with old and new releases of Ollama: addresses, sampling and importing."""

import os
import re

import httpx
import pytest

from ragq import config
from ragq.config import Settings
from ragq.errors import BadRequest, RagqError
from ragq.inference import setup
from ragq.inference.chat import Sampling, dialogue
from ragq.inference.importing import import_model
from ragq.inference.ollama import Ollama
from tests.support.double import MODEL_OPTIONS, NEW, OLD
from tests.support.service import ragq

HELLO = dialogue("Be brief.", "Hello")


@pytest.fixture
def ollama(double):
    return Ollama(Settings(**double.settings))


@pytest.fixture
def gguf(tmp_path):
    file = tmp_path / "my model:q4.gguf"
    file.write_bytes(b"GGUF and some weights")
    return file


@pytest.fixture
def safetensors(tmp_path):
    (tmp_path / "model.safetensors").write_bytes(b"weights")
    (tmp_path / "config.json").write_text("{}")
    return tmp_path


def run_import(ollama, source, quantize=None):
    return list(import_model(ollama, str(source), "mine", quantize))


@pytest.mark.parametrize(
    ("host", "url"),
    [
        ("box", "http://box:11434"),
        ("box:1234", "http://box:1234"),
        (":1234", "http://127.0.0.1:1234"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        (' "box" ', "http://box:11434"),
        ("::1", "http://[::1]:11434"),
        ("::", "http://[::1]:11434"),
        ("[::]:1234", "http://[::1]:1234"),
        ("fd00::1:2", "http://[fd00::1:2]:11434"),
        ("[fd00::1]", "http://[fd00::1]:11434"),
        ("box/ollama", "http://box:11434/ollama"),
        ("box:1234/ollama/", "http://box:1234/ollama"),
        ("https://box/ollama", "https://box/ollama"),
        ("http://me:secret@box:1234", "http://me:secret@box:1234"),
    ],
)
def test_ollama_host_is_read_as_ollama_reads_it(host, url, tmp_path, monkeypatch):
    monkeypatch.delenv("RAGQ_OLLAMA_URL", raising=False)
    monkeypatch.setenv("OLLAMA_HOST", host)
    assert config.load(tmp_path).ollama_url == url
    assert Settings(ollama_url=url).ollama_url == url


def test_an_address_that_is_none_is_refused(tmp_path):
    with pytest.raises(BadRequest, match="ollama_url"):
        config.load(tmp_path, ollama_url="http://box:port")


def test_no_sampling_option_is_left_to_the_model(ollama, double):
    ollama.text(HELLO, 5)
    ollama.text(HELLO, 5, Sampling(think=True))
    ollama.choose(HELLO, ["Yes", "No"])
    for options in double.options:
        assert not MODEL_OPTIONS.items() & options.items()
        penalties = [options[f"{kind}_penalty"] for kind in ("presence", "frequency", "repeat")]
        assert penalties == [0, 0, 1]


def test_only_thinking_is_not_greedy(ollama, double):
    ollama.text(HELLO, 5)
    ollama.text(HELLO, 5, Sampling(think=True))
    plain, thinking = double.options
    assert plain["temperature"] == 0 < thinking["temperature"]


@pytest.mark.parametrize("version", [OLD, NEW])
def test_a_gguf_file_is_imported_and_copied_only_once(version, ollama, double, gguf):
    double.version = version
    done = ragq("models", "import", gguf, "--name", "mine", **double.settings)
    assert "mine is ready" in done.stdout, done.stderr
    run_import(ollama, gguf.parent)
    assert len(double.blobs) == 1


def test_an_old_server_converts_and_quantises(ollama, double, safetensors):
    double.version = OLD
    run_import(ollama, safetensors, "q4_K_M")
    assert double.created["mine"]["quantize"] == "q4_K_M"


def test_quantising_on_a_new_server_is_refused_before_any_copying(ollama, double, gguf):
    with pytest.raises(RagqError, match=rf"{NEW}.*llama-quantize"):
        run_import(ollama, gguf, "q4_K_M")
    assert not double.blobs


def test_safetensors_on_a_new_server_say_how_to_get_a_gguf_file(ollama, safetensors):
    with pytest.raises(RagqError, match=r"MLX runtime.*convert_hf_to_gguf"):
        run_import(ollama, safetensors)


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("page.gguf", b"<html>", "is not a GGUF file"),
        ("big-00001-of-00002.gguf", b"GGUF", "llama-gguf-split --merge"),
    ],
)
def test_a_file_that_is_no_whole_model_is_refused(name, content, advice, ollama, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(BadRequest, match=advice):
        run_import(ollama, tmp_path / name)


@pytest.mark.parametrize(("own", "limit"), [(None, "1024"), ("4096", "4096")])
def test_an_ollama_that_we_start_has_a_small_prompt_cache(own, limit, tmp_path, monkeypatch):
    (tmp_path / "ollama").write_text('#!/bin/sh\necho "$LLAMA_ARG_CACHE_RAM"\n')
    (tmp_path / "ollama").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.delenv("LLAMA_ARG_CACHE_RAM", raising=False)
    if own:
        monkeypatch.setenv("LLAMA_ARG_CACHE_RAM", own)
    setup.start_ollama(Settings(), tmp_path / "log").wait()
    assert (tmp_path / "log").read_text().strip() == limit


def test_a_real_server_imports_gguf_and_its_own_options_change_nothing(real_ollama):
    plain = Ollama(Settings(**real_ollama))
    mine = Ollama(Settings(**real_ollama | {"chat_model": "mine"}))
    repeat = dialogue("Repeat the user's words.", "oil the pump, oil the pump, oil the pump")
    with httpx.Client(base_url=plain.url, trust_env=False, timeout=60) as server:
        modelfile = server.post("/api/show", json={"model": "smol"}).json()["modelfile"]
        try:
            run_import(mine, re.search(r"^FROM (.+)$", modelfile, re.MULTILINE)[1])
            harsh = {"presence_penalty": 2, "repeat_penalty": 2}
            changed = {"model": "mine", "from": "mine", "parameters": harsh}
            server.post("/api/create", json=changed).raise_for_status()
            assert mine.text(repeat, 10) == plain.text(repeat, 10) != ""
        finally:
            server.request("DELETE", "/api/delete", json={"model": "mine"})
