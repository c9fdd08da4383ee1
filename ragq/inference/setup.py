"""Start an Ollama of our own, when none is running."""

import os
import shutil
import subprocess
import time
from pathlib import Path

from ragq.config import DEFAULT_OLLAMA_URL, Settings
from ragq.inference.ollama import Ollama
from ragq.process import spawn

OLLAMA_START_SECONDS = 20
# Newer releases keep up to 8 GiB of past prompts in memory. ragq reuses only a few.
PROMPT_CACHE_MB = 1024


def should_start_ollama(settings: Settings) -> bool:
    """Say whether Ollama is installed, is expected at its usual address, and is not there."""
    is_needed = not settings.chat_url or bool(settings.ollama_embed_model)
    is_expected = is_needed and settings.ollama_url == DEFAULT_OLLAMA_URL
    return is_expected and bool(shutil.which("ollama")) and not Ollama(settings).is_up()


def start_ollama(settings: Settings, log_file: Path) -> "subprocess.Popen[bytes]":
    """Start a server that ends when this process does."""
    environment = os.environ | {"OLLAMA_HOST": settings.ollama_url, "OLLAMA_NO_CLOUD": "1"}
    environment.setdefault("LLAMA_ARG_CACHE_RAM", str(PROMPT_CACHE_MB))
    with open(log_file, "wb") as log:
        return spawn(
            "ragq.process:become", "ollama", "serve", env=environment, stdout=log, stderr=log
        )


def wait_for_ollama(settings: Settings, server: "subprocess.Popen[bytes]") -> None:
    """Return when the server answers, has ended, or has had long enough."""
    ollama = Ollama(settings)
    deadline = time.monotonic() + OLLAMA_START_SECONDS
    while server.poll() is None and time.monotonic() < deadline and not ollama.is_up():
        time.sleep(0.05)
