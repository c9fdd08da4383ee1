"""Sharing the chat model between people and background tasks, across processes.

People go first. While they keep the model busy, tasks earn a share of its time, and new questions
are held back while a task uses that share.
"""

import fcntl
import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from ragq.errors import ModelError
from ragq.inference.chat import (
    GREEDY,
    ChatModel,
    ChatModelWrapper,
    Messages,
    Sampling,
    Usage,
    dialogue,
)
from ragq.inference.thinking import Piece
from ragq.language import message
from ragq.store import facts
from ragq.store.database import STORAGE_ERRORS

BACKGROUND_SHARE = 0.25
SHORTEST_TURN_SECONDS = 1
LONGEST_WAIT_SECONDS = 15
"""After this a task stops waiting for the answers under way, and queues behind them."""
BETWEEN_CALLS_SECONDS = 0.5
"""A task keeps its turn across a pause of this length."""
POLL_SECONDS = 0.02


class Turns:
    """Each answer under way holds a shared lock on one file.

    That file's modification time is the moment until which new questions are held back. It passes
    by itself, so a task that dies holds up nobody.
    """

    def __init__(self, chat: ChatModel, state: Path) -> None:
        self.foreground: ChatModel = _TakingTurns(chat, self._person_turn)
        """The model, for a person who is waiting."""
        self.background: ChatModel = _TakingTurns(chat, self._task_turn)
        """The model, for a task. Keep its calls short: they cannot be interrupted."""
        self._lock_file = state / "chat.lock"
        self._credit = 0.0
        """The seconds of model time that tasks have earned. A long call overdraws it."""

    def has_model(self) -> bool:
        """False only on an install where no chat model has ever answered, and none does now."""
        if facts.chat_model_has_answered.get():
            return True
        try:
            self.background.text(dialogue("Be brief.", "Hello"), 1)
        except ModelError:
            return False
        return True

    @property
    def how_to_add_a_model(self) -> str:
        return message("no_model_notice", model=self.background.model)

    def wait_for_people(self) -> None:
        """Return once nobody is using the model, or tasks have earned a turn."""
        if self._credit > 0:
            return
        if self._credit < 0:
            time.sleep(3 * POLL_SECONDS)  # let the questions that were held back begin
        started, debt = time.monotonic(), self._credit
        while self._people_are_chatting():
            waited = time.monotonic() - started
            self._credit = debt + waited * BACKGROUND_SHARE / (1 - BACKGROUND_SHARE)
            if self._credit >= SHORTEST_TURN_SECONDS:
                self._hold_back_questions(BETWEEN_CALLS_SECONDS)
                if waited > LONGEST_WAIT_SECONDS:
                    return
            time.sleep(POLL_SECONDS)
        if self._credit < SHORTEST_TURN_SECONDS:
            self._credit = 0  # the model came free without anyone being held back

    @contextmanager
    def _person_turn(self) -> Iterator[None]:
        with open(self._lock_file, "a") as lock:
            deadline = time.monotonic() + LONGEST_WAIT_SECONDS  # in case the clock was set back
            while time.time() < os.fstat(lock.fileno()).st_mtime and time.monotonic() < deadline:
                time.sleep(POLL_SECONDS)
            fcntl.flock(lock, fcntl.LOCK_SH)
            yield

    @contextmanager
    def _task_turn(self) -> Iterator[None]:
        self.wait_for_people()
        if self._credit <= 0:
            yield
            return
        started = time.monotonic()
        self._hold_back_questions(self._credit)
        try:
            yield
        finally:
            self._credit -= time.monotonic() - started
            self._hold_back_questions(min(self._credit, BETWEEN_CALLS_SECONDS))

    def _people_are_chatting(self) -> bool:
        with open(self._lock_file, "a") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return True
        return False

    def _hold_back_questions(self, seconds: float) -> None:
        until = time.time() + seconds
        os.utime(self._lock_file, (until, until))


class _TakingTurns(ChatModelWrapper):
    """A chat model whose every call waits for its turn."""

    def __init__(self, chat: ChatModel, turn: Callable[[], AbstractContextManager[None]]) -> None:
        super().__init__(chat)
        self._turn = turn

    def stream(
        self,
        messages: Messages,
        max_tokens: int,
        sampling: Sampling = GREEDY,
        usage: Usage | None = None,
    ) -> Iterator[Piece]:
        with self._turn():
            yield from self._chat.stream(messages, max_tokens, sampling, usage)
        with suppress(*STORAGE_ERRORS):  # a full disk must not spoil a finished answer
            facts.chat_model_has_answered.set(True)

    def choose(self, messages: Messages, choices: Sequence[str]) -> list[float]:
        with self._turn():
            return self._chat.choose(messages, choices)
