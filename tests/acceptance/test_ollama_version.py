"""An Ollama that is too old for the chat model is named, with the remedy, and ragq still runs."""

import json

import pytest

from ragq.config import Settings
from ragq.inference.ollama import Ollama
from ragq.inference.readiness import look_for_model
from tests.support.double import NEW, OLD
from tests.support.service import Service, eventually, ragq

THINKS = ["completion", "thinking"]


def names_all(text, found=OLD, needed="0.31.2"):
    return all(part in text for part in (found, needed, "ollama.com"))


def test_serve_and_health_say_so_until_it_is_upgraded(tmp_path, double, embedder):
    double.version = OLD
    with Service(tmp_path, **double.settings) as service:
        assert sum(map(names_all, service.log.read_text().splitlines())) == 1
        state = service.get("/health")["ollama"]
        assert state["status"] == "ready" and names_all(state["remedy"])
        assert (state["version"], state["needed_version"]) == (OLD, "0.31.2")
        double.version = NEW
        eventually(lambda: not service.get("/health")["ollama"].get("remedy"))


def test_doctor_and_pull_say_so(tmp_path, double):
    double.version = OLD
    findings = json.loads(ragq("doctor", "--data", tmp_path, "--json", **double.settings).stdout)
    (finding,) = [each for each in findings if each["subject"] == "ollama"]
    assert finding["level"] == "problem" and names_all(finding["text"] + finding["remedy"])
    assert names_all(ragq("models", "pull", **double.settings).stdout)


@pytest.mark.parametrize(
    ("version", "shown", "needed"),
    [
        ("0.31.1", {"capabilities": THINKS, "modelfile": "FROM x\nPARSER qwen3.5\n"}, "0.31.2"),
        ("0.31.2", {"capabilities": THINKS, "modelfile": "PARSER qwen3.5"}, None),
        ("0.100.0-rc1", {"capabilities": THINKS, "modelfile": "PARSER qwen3.5"}, None),
        ("0.0.0", {"capabilities": THINKS, "modelfile": "PARSER qwen3.5"}, None),
        ("0.24.0", {"capabilities": THINKS, "modelfile": "PARSER gemma4"}, None),
        ("0.24.0", {"capabilities": THINKS, "modelfile": "FROM x"}, None),
        ("0.24.0", {"capabilities": ["completion"], "modelfile": "PARSER ministral"}, None),
        ("0.32.0", {"capabilities": THINKS, "requires": "0.33.0"}, "0.33.0"),
        ("0.9.6", {}, "0.12.11"),
    ],
)
def test_the_version_needed_depends_on_the_model(version, shown, needed, double):
    double.version, double.shown = version, shown
    state = look_for_model(Ollama(Settings(**double.settings)))
    assert (state.status, state.version, state.needed_version) == ("ready", version, needed)
