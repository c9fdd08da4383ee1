"""The model as a judge, for grading, exams and evaluation: one token, read as a probability."""

import hashlib
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import fmean, median

import yaml

from ragq.errors import ModelDown, ModelError
from ragq.inference.chat import ChatModel, Messages, dialogue
from ragq.language import is_chinese
from ragq.store import gradings

STRONG = 0.95
"""The skill from which a model is trusted to reason."""

_MEETS = (
    "You compare a student's answer with the reference. Reply Yes if the student's answer is "
    "correct, and No if it is wrong or incomplete.",
    "Question: Why does ice float?\nReference: Ice is less dense than water.\n"
    "Student: because it is colder than water",
    "No",
    "Question: What does a fuse do?\nReference: It breaks the circuit when the current is too high.\n"
    "Student: melts and cuts the power if there is too much current",
    "Yes",
    "Question: Where is the key kept?\nReference: The key is in the safe.\n"
    "Student: The key is not in the safe.",
    "No",
    "Question: What is a noun?\nReference: A word that names a thing.\n"
    "Student: It is the name of something, like dog or table.",
    "Yes",
)
_SUPPORTS = (
    "Reply Yes if the source supports every detail of the claim, and No if it does not.",
    "Source: Loans last 21 days and may be renewed twice.\nClaim: A loan lasts 14 days.",
    "No",
    "Source: The tunnel, opened in 1994, is 50 km long.\nClaim: The tunnel opened in 1994.",
    "Yes",
    "Source: The museum was founded by the city council.\nClaim: The university founded the museum.",
    "No",
    "Source: Copper conducts heat better than steel.\nClaim: Copper is the better conductor of heat.",
    "Yes",
)


Prompt = Callable[[str, str, str], Messages]


def _meets(question: str, reference: str, answer: str) -> Messages:
    return dialogue(*_MEETS, _lines(Question=question, Reference=reference, Student=answer))


def _supports(question: str, source: str, claim: str) -> Messages:
    return dialogue(*_SUPPORTS, _lines(Source=source, Claim=claim))


def _lines(**fields: str) -> str:
    """One line each, so that no text can open a field of its own."""
    return "\n".join(f"{name}: {' '.join(text.split())}" for name, text in fields.items())


@dataclass(frozen=True)
class Calibration:
    skill: float
    """0 for a model that guesses; 1 if it ranks every right answer above every wrong one."""
    bias: float
    """Its log-odds of Yes for an answer that is halfway between."""


class Judge:
    """Judgements are stored, so that the same answer always gets the same one."""

    def __init__(self, chat: ChatModel) -> None:
        self._chat = chat
        self._calibrations: dict[tuple[Prompt, bool], Calibration] = {}

    def meets(self, question: str, reference: str, answer: str) -> float:
        """The probability that an answer says what the reference does."""
        return self._probability(_meets, question, reference, answer)

    def supports(self, source: str, claim: str) -> bool:
        return self._probability(_supports, "", source, claim) > 0.5

    def skill(self, like: str) -> float:
        """In the language of `like`."""
        return self._calibration(like).skill

    def _probability(self, prompt: Prompt, question: str, reference: str, answer: str) -> float:
        odds = self._log_odds(prompt(question, reference, answer))
        return 1 / (1 + math.exp(self._calibration(reference, prompt).bias - odds))

    def _calibration(self, like: str, prompt: Prompt = _meets) -> Calibration:
        key = prompt, is_chinese(like)
        if key not in self._calibrations:
            self._calibrations[key] = self._calibrate(*key)
        return self._calibrations[key]

    def _calibrate(self, prompt: Prompt, chinese: bool) -> Calibration:
        sets = yaml.safe_load(Path(__file__).with_name("calibration.yaml").read_bytes())
        try:
            odds = [
                [self._log_odds(prompt(question, key, each)) for each in answers]
                for question, key, *answers in sets["chinese" if chinese else "english"]
            ]
        except ModelDown:
            raise
        except ModelError:
            return Calibration(0, 0)
        right, wrong = zip(*odds, strict=True)
        wins = fmean((good > bad) - (good < bad) for good in right for bad in wrong)
        return Calibration(max(wins, 0), (median(right) + median(wrong)) / 2)

    def _log_odds(self, messages: Messages) -> float:
        key = hashlib.blake2b(repr((self._model, messages)).encode(), digest_size=16).hexdigest()
        if (yes := gradings.judgement(key)) is None:
            yes = self._chat.choose(messages, ("Yes", "No"))[0]
            gradings.save_judgement(key, yes)
        return math.log((yes + 1e-6) / (1 - yes + 1e-6))

    @cached_property
    def _model(self) -> str:
        return self._chat.version()
