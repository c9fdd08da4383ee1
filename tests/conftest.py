import os
import shutil
import socket
import subprocess

import pytest
from hypothesis import settings

from ragq.config import Settings, cache_folder
from ragq.inference.embedder import LocalEmbedder
from ragq.inference.ollama import Ollama
from tests.support.box import Box
from tests.support.double import OllamaDouble
from tests.support.files import CHINESE, ENGLISH
from tests.support.service import Service, eventually, ragq

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def program(name):
    if not (path := shutil.which(name)):
        (pytest.fail if os.environ.get("REQUIRE_PROGRAMS") else pytest.skip)(
            f"{name} is not on PATH"
        )
    return path


@pytest.fixture(scope="session")
def embedder():
    return LocalEmbedder(Settings().embed_model)


@pytest.fixture
def box(tmp_path, embedder):
    made = Box(tmp_path / "data", embedder)
    yield made
    made.close()


@pytest.fixture
def handbooks(box):
    box.write("hr/handbook.md", ENGLISH)
    box.add("hr/手册.md", CHINESE)
    return box


@pytest.fixture
def double():
    made = OllamaDouble()
    yield made
    made.fault = None
    made.stop()


@pytest.fixture(scope="module")
def shared_service(tmp_path_factory, embedder):
    """One for a module, with no Ollama, and the two handbooks in `hr`."""
    with Service(tmp_path_factory.mktemp("data")) as service:
        service.add("handbook.md", ENGLISH, "hr")
        service.add("手册.md", CHINESE, "hr")
        yield service
        assert "Traceback" not in service.log.read_text()


@pytest.fixture(scope="session")
def real_ollama():
    """The settings for an Ollama of our own, with a small chat model and an embedding model."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        url = f"http://127.0.0.1:{probe.getsockname()[1]}"
    own = {
        "OLLAMA_HOST": url,
        "OLLAMA_MODELS": str(cache_folder() / "test-ollama"),
        "OLLAMA_NO_CLOUD": "1",
    }
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([program("ollama"), "serve"], env=os.environ | own, **quiet) as server:
        try:
            ollama = Ollama(Settings(ollama_url=url))
            eventually(ollama.is_up)
            for name, source in (
                ("smol", "HuggingFaceTB/SmolLM2-135M-Instruct"),
                ("minilm", "sentence-transformers/all-MiniLM-L6-v2"),
            ):
                if f"{name}:latest" not in ollama.models():
                    done = ragq("models", "import", source, "--name", name, ollama_url=url)
                    assert done.returncode == 0, done.stderr
            yield {"ollama_url": url, "chat_model": "smol"}
        finally:
            server.terminate()
