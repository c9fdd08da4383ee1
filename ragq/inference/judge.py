"""The judge: does one text state another, contradict it, or leave it open?"""

import threading
from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from ragq.errors import ModelError
from ragq.inference.hub import prepared_folder
from ragq.language import message, sentences
from ragq.process import release_freed_memory

if TYPE_CHECKING:
    from ragq.inference.encoder import Encoder

IDLE_SECONDS = 60.0
_SPECIAL_TOKENS = 4


class JudgeMissing(ModelError):
    """The judge is not on this machine. The message says how to get it."""


class Verdict(NamedTuple):
    """How likely each relation of a premise to a hypothesis is. The three sum to 1."""

    entailment: float
    neutral: float
    contradiction: float


class Judge(Protocol):
    """A model of entailment. It reads meaning well, but it cannot convert units or calculate."""

    name: str
    """Differs whenever verdicts would."""

    @abstractmethod
    def check(self) -> None:
        """Raise JudgeMissing if the judge cannot be used. This does not load it."""

    @abstractmethod
    def verdicts(self, pairs: Sequence[tuple[str, str]]) -> list[Verdict]:
        """Judge each pair of a premise and a hypothesis, of any length."""

    def verdict(self, premise: str, hypothesis: str) -> Verdict:
        return self.verdicts([(premise, hypothesis)])[0]


class LocalJudge(Judge):
    """A judge in this process, which is loaded at first use and released when it has been idle.

    It never downloads anything. `source` is a model that has been prepared, or a folder.
    """

    def __init__(self, source: str, idle_seconds: float = IDLE_SECONDS) -> None:
        self.name = prepared_folder(source).name if source else ""
        self._source = source
        self._idle_seconds = idle_seconds
        self._lock = threading.Lock()
        self._encoder: Encoder | None = None
        self._timer: threading.Timer | None = None

    @property
    def is_loaded(self) -> bool:
        return self._encoder is not None

    def check(self) -> None:
        if not self._source:
            raise JudgeMissing(message("judge_off"))
        is_folder = Path(self._source).expanduser().exists()
        if not is_folder and not prepared_folder(self._source).exists():
            raise JudgeMissing(message("judge_missing", model=self._source))

    def verdicts(self, pairs: Sequence[tuple[str, str]]) -> list[Verdict]:
        from ragq.inference.encoder import on_all_cores

        if not pairs:
            return []
        encoder = self._load()
        try:
            return on_all_cores(lambda pair: _judge_pair(encoder, *pair), pairs)
        finally:
            self._release_later()

    def _load(self) -> "Encoder":
        from ragq.inference.encoder import Encoder

        with self._lock:
            if self._timer:
                self._timer.cancel()
            if self._encoder is None:
                self.check()
                encoder = Encoder(self._source)
                if sorted(encoder.manifest.labels) != sorted(Verdict._fields):
                    raise JudgeMissing(message("judge_unsuitable", model=self._source))
                self._encoder = encoder
            return self._encoder

    def _release_later(self) -> None:
        with self._lock:
            if self._timer:
                self._timer.cancel()
            self._timer = threading.Timer(self._idle_seconds, self._release)
            self._timer.daemon = True
            self._timer.start()

    def _release(self) -> None:
        with self._lock:
            self._encoder = None
        release_freed_memory()


def _judge_pair(encoder: "Encoder", premise: str, hypothesis: str) -> Verdict:
    """Judge texts of any length, a window at a time.

    Any window of the premise may settle the matter, but every part of the hypothesis must hold.
    """
    room = encoder.manifest.window - _SPECIAL_TOKENS
    by_part = []
    for part in _windows(encoder, hypothesis, room // 2):
        windows = _windows(encoder, premise, room - len(part))
        by_window = [_judge_tokens(encoder, window, part) for window in windows]
        best = max(by_window, key=lambda verdict: verdict.entailment)
        clearest = min(by_window, key=lambda verdict: verdict.neutral)
        by_part.append(best if best.entailment > 0.5 else clearest)
    return min(by_part, key=lambda verdict: verdict.entailment - verdict.contradiction)


def _windows(encoder: "Encoder", text: str, room: int) -> list[list[int]]:
    """Split a text's tokens between sentences. Neighbouring windows share a short sentence."""
    whole = encoder.tokenize(" ".join(text.split()))
    if len(whole) <= room:
        return [whole]
    pieces = [
        tokens[start : start + room]
        for tokens in map(encoder.tokenize, sentences(text))
        for start in range(0, len(tokens), room)
    ]
    windows: list[list[int]] = [[]]
    for previous, piece in zip([[], *pieces], pieces, strict=False):
        if len(windows[-1]) + len(piece) > room:
            has_room_for_previous = len(previous) <= min(room // 4, room - len(piece))
            windows.append(list(previous) if has_room_for_previous else [])
        windows[-1] += piece
    return windows


def _judge_tokens(encoder: "Encoder", premise: list[int], hypothesis: list[int]) -> Verdict:
    import numpy as np

    logits = encoder.logits(premise, hypothesis)
    odds = np.exp(logits - logits.max())
    by_label = zip(encoder.manifest.labels, (odds / odds.sum()).tolist(), strict=True)
    return Verdict(**dict(by_label))
