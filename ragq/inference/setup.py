"""Getting models ready: preparing the local ones, starting Ollama, importing into it."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from ragq.config import DEFAULT_OLLAMA_URL, Settings
from ragq.errors import BadRequest, RagqError
from ragq.inference.hub import fetch
from ragq.inference.ollama import Ollama, Step
from ragq.process import spawn

OLLAMA_START_SECONDS = 20


def prepare_model(source: str) -> None:
    """The body of a child process, which takes the converter's memory with it when it ends."""
    from ragq.inference.encoder import Encoder

    try:
        Encoder(source)
    except RagqError as error:
        sys.exit(str(error))


def should_start_ollama(settings: Settings) -> bool:
    is_default = settings.ollama_url == DEFAULT_OLLAMA_URL
    return is_default and bool(shutil.which("ollama")) and not Ollama(settings).is_up()


def start_ollama(settings: Settings, log_file: Path) -> "subprocess.Popen[bytes]":
    environment = os.environ | {"OLLAMA_HOST": settings.ollama_url, "OLLAMA_NO_CLOUD": "1"}
    with open(log_file, "wb") as log:
        return spawn(
            "ragq.process:become", "ollama", "serve", env=environment, stdout=log, stderr=log
        )


def wait_for_ollama(settings: Settings, server: "subprocess.Popen[bytes]") -> None:
    ollama = Ollama(settings)
    deadline = time.monotonic() + OLLAMA_START_SECONDS
    while server.poll() is None and time.monotonic() < deadline and not ollama.is_up():
        time.sleep(0.05)


def import_model(ollama: Ollama, source: str, name: str, quantize: str | None) -> Iterator[Step]:
    ollama.models()  # fail before a download, not after
    found = fetch(source)
    if found.is_file():
        return ollama.create(name, {found.name: found}, quantize)
    patterns = ("*.safetensors", "*.json", "*.model", "*.jinja", "1_Pooling/config.json")
    files: dict[str, Path] = {
        str(file.relative_to(found)): file for pattern in patterns for file in found.glob(pattern)
    }
    if not any(file.endswith(".safetensors") for file in files):
        raise BadRequest(f"{source} has no .safetensors weights. Name a GGUF file itself.")
    return ollama.create(name, files, quantize)
