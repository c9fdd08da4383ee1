"""The chat model's opinion of an unsure point: one token, trusted as far as the model has earned."""

import math
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import fmean, median

import yaml

from ragq.errors import ModelDown, ModelError
from ragq.inference.chat import ChatModel, Messages, dialogue
from ragq.language import Language, language_of
from ragq.pipelines.grading.memory import remembered

LEAST_SKILL = 0.7
"""A model with less skill than this is not asked."""
MOST_WEIGHT = 1.5
"""The most that a perfect model's opinion adds to, or takes from, the log-odds of a point."""

FAINT = 0.3
"""A leaning counts from this share of what the model shows on a typical example."""

EXAMPLES = Path(__file__).with_name("calibration.yaml")
_INSTRUCTIONS = (
    "You check whether a student's answer makes one point. Reply Yes if the answer says the same "
    "as the point, in any words or language, however briefly. Reply No if it says something "
    "different or leaves the point out.",
    "Question: Why does ice float?\nStudent: because it is colder than water\n"
    "Point: Ice is less dense than water.",
    "No",
    "Question: What does a fuse do?\nStudent: melts and cuts the power if there is too much current\n"
    "Point: It breaks the circuit.",
    "Yes",
    "Question: Where is the key kept?\nStudent: The key is not in the safe.\n"
    "Point: The key is in the safe.",
    "No",
    "Question: What may not be taken on board?\nStudent: knives, fireworks\n"
    "Point: Passengers must not carry fireworks.",
    "Yes",
)


@dataclass(frozen=True)
class Calibration:
    skill: float
    """0 for a model that guesses, and 1 if it ranks every right answer above every wrong one."""
    bias: float
    """Its log-odds of Yes for an answer halfway between right and wrong."""
    reach: float
    """How far from that its log-odds are for a typical right or wrong answer."""


class SecondOpinion:
    def __init__(self, chat: ChatModel) -> None:
        self._chat = chat
        self._calibrations: dict[Language, Calibration] = {}

    @cached_property
    def version(self) -> str:
        return self._chat.version()

    def weight_for(self, question: str, point: str, answer: str) -> float:
        """Return what to add to the log-odds that an answer meets a point.

        A model without skill adds nothing, and nor does a reply that is no verdict.
        """
        calibration = self.calibration(language_of(point))
        if calibration.skill < LEAST_SKILL:
            return 0
        try:
            leaning = (
                self._log_odds(question, point, answer) - calibration.bias
            ) / calibration.reach
        except ModelDown:
            raise
        except ModelError:
            return 0
        strength = min(max(abs(leaning) - FAINT, 0) / (1 - FAINT), 1)
        return math.copysign(MOST_WEIGHT * strength * calibration.skill**2, leaning)

    def calibration(self, language: Language) -> Calibration:
        """Measure the model on a few answers whose marks are known."""
        if language not in self._calibrations:
            self._calibrations[language] = self._calibrate(language)
        return self._calibrations[language]

    def _calibrate(self, language: Language) -> Calibration:
        examples = yaml.safe_load(EXAMPLES.read_bytes())[language.name.lower()]
        try:
            rights = [
                self._log_odds(question, point, right) for question, point, right, _ in examples
            ]
            wrongs = [
                self._log_odds(question, point, wrong) for question, point, _, wrong in examples
            ]
        except ModelDown:
            raise
        except ModelError:
            return Calibration(skill=0, bias=0, reach=1)
        wins = fmean((right > wrong) - (right < wrong) for right in rights for wrong in wrongs)
        right, wrong = median(rights), median(wrongs)
        return Calibration(
            max(wins, 0), bias=(right + wrong) / 2, reach=max((right - wrong) / 2, 1)
        )

    def _log_odds(self, question: str, point: str, answer: str) -> float:
        prompt = _prompt(question, point, answer)
        yes = remembered(
            (self.version, prompt), lambda: self._chat.choose(prompt, ("Yes", "No"))[0]
        )
        return math.log((yes + 1e-6) / (1 - yes + 1e-6))


def _prompt(question: str, point: str, answer: str) -> Messages:
    """The point comes last, so that Ollama reads an answer once for all its points."""
    fields = {"Question": question, "Student": answer, "Point": point}
    # Each field is one line, so that no text can open a field of its own.
    lines = (f"{name}: {' '.join(text.split())}" for name, text in fields.items())
    return dialogue(*_INSTRUCTIONS, "\n".join(lines))
