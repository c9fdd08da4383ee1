"""Start-up needs the required local models, and does without an optional one that it cannot get."""

import socket

import pytest

from ragq import config
from ragq.config import Settings
from ragq.errors import Unavailable
from ragq.inference.hub import prepared_folder
from ragq.inference.local_models import prepare_to_serve
from tests.support.models import NO_OPTIONAL_MODELS
from tests.support.references import NEWER_FILES, variant
from tests.support.service import ragq

ONLY_OLLAMA = NO_OPTIONAL_MODELS | {"embed_model": "ollama:any"}


@pytest.fixture
def silent_hub(monkeypatch):
    """A Hugging Face that takes connections and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}"
        monkeypatch.setattr("huggingface_hub.constants.ENDPOINT", url)
        monkeypatch.setattr("ragq.inference.local_models.HUB_ANSWER_SECONDS", 0.2)
        monkeypatch.setenv("HF_ENDPOINT", url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield


def test_an_optional_model_that_cannot_be_had_is_named_once_and_turned_off(silent_hub, caplog):
    settings = Settings(**ONLY_OLLAMA | {"judge_model": "someone/judge"})
    assert prepare_to_serve(settings) == Settings(**ONLY_OLLAMA)
    (said,) = caplog.messages
    assert "without judge_model" in said and "someone/judge" in said and "bundle" in said


def test_a_required_model_that_cannot_be_prepared_stops_the_start(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "t5"}')
    with pytest.raises(Unavailable, match="t5"):
        prepare_to_serve(Settings(**ONLY_OLLAMA | {"embed_model": str(tmp_path)}))


def test_the_fetch_command_prepares_optional_models_too(tmp_path, monkeypatch):
    source = variant(tmp_path / "model", NEWER_FILES)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    done = ragq("models", "fetch", "--data", tmp_path, **ONLY_OLLAMA | {"judge_model": source})
    assert "is ready" in done.stdout and prepared_folder(source).exists()


def test_a_variable_turns_an_optional_model_off(tmp_path, monkeypatch):
    monkeypatch.setenv("RAGQ_JUDGE_MODEL", "none")
    assert config.load(tmp_path).judge_model == ""
