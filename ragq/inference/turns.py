"""Who may use the chat model now, across processes: people first, background tasks between."""

import fcntl
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ragq.errors import ModelError
from ragq.inference.chat import dialogue
from ragq.inference.ollama import Ollama
from ragq.store import facts

LONGEST_WAIT_SECONDS = 120


class Turns:
    def __init__(self, ollama: Ollama, state: Path) -> None:
        self.ollama, self._lock_file = ollama, state / "chat.lock"

    @contextmanager
    def foreground(self) -> Iterator[Ollama]:
        with open(self._lock_file, "a") as lock:
            fcntl.flock(lock, fcntl.LOCK_SH)
            yield self.ollama

    def background(self) -> Ollama:
        """The client, for one short call, once no chat is using it. Endless chats only slow it."""
        deadline = time.monotonic() + LONGEST_WAIT_SECONDS
        with open(self._lock_file, "a") as lock:
            while time.monotonic() < deadline:
                try:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    break
                except BlockingIOError:
                    time.sleep(0.05)
        return self.ollama

    def note_answer(self) -> None:
        facts.chat_model_has_answered.set(True)

    def has_model(self) -> bool:
        """False only on an install where no chat model has ever answered, and none does now."""
        if not facts.chat_model_has_answered.get():
            try:
                self.ollama.text(dialogue("Be brief.", "Hello"), 1)
            except ModelError:
                return False
            self.note_answer()
        return True

    @property
    def how_to_add_a_model(self) -> str:
        return (
            "No language model answered, so this was made without one. To add one, install "
            f"Ollama (ollama.com) and run: ragq models pull {self.ollama.model}"
        )
