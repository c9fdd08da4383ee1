"""Tell from a question's meaning whether it needs a calculation, and of what shape.

A small chat model fills in a form well, but chooses badly among forms. So that is done here.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import yaml

from ragq.inference.embedder import Embedder
from ragq.language import HAN, fold, sentences
from ragq.pipelines.answer.examples import ExampleClassifier, Meanings
from ragq.pipelines.calculation.phrasing import HINTS_AT_SHARE, SAYS_EACH, SAYS_SHARE
from ragq.pipelines.calculation.query import SHAPES, Shape

LEAST_LIKENESS, CLOSE_ENOUGH = 0.4, 0.05
GOES_ON = 0.45
FRAME_WEIGHT, RARE_WEIGHT = 2, 0.1
_WORD = re.compile(f"[{HAN}]|[a-z]+|[0-9]+")
_STATES = ("unfinished", "finished", "no state")


class _QuestionClassifier(ExampleClassifier):
    """Also weighs the words that frame a question, since an embedding is mostly of its subject."""

    def __init__(self, meanings: Meanings, classes: Sequence[Sequence[str]]) -> None:
        phrases = [_phrases(text) for examples in classes for text in examples]
        counts = Counter(phrase for each in phrases for phrase in each)
        self._common = [phrase for phrase, count in counts.items() if count > 1]
        self._frames = np.array([self._frame(each) for each in phrases])
        super().__init__(meanings, classes)

    def _frame(self, phrases: set[str]) -> np.ndarray:
        held = np.array([phrase in phrases for phrase in self._common], float)
        return np.asarray(
            held / np.sqrt(held.sum() + RARE_WEIGHT * (len(phrases) - held.sum()) or 1)
        )

    def _kernel(self, text: str, vectors: list[np.ndarray]) -> np.ndarray:
        framing = self._frames @ self._frame(_phrases(text))
        return np.asarray(super()._kernel(text, vectors) + FRAME_WEIGHT * framing)


def _borne_out(shape: Shape, question: str, whole: str) -> Shape:
    """A share or a breakdown is asked for in so many words, which settles a near miss."""
    if shape == "share" and not HINTS_AT_SHARE.search(whole):
        shape = "breakdown"
    if shape == "breakdown" and not SAYS_EACH.search(whole):
        shape = "figure"
    return "share" if shape == "figure" and SAYS_SHARE.search(question) else shape


def _phrases(text: str) -> set[str]:
    """List a text's words or Chinese characters, and their pairs. All figures count as one word."""
    words = ["0" if word.isdigit() else word for word in _WORD.findall(fold(text))]
    return {*words, *map(" ".join, pairwise(["^", *words]))}


class Request(NamedTuple):
    odds: float
    """How surely a question asks for a calculation and not one fact, from about 0 to 1."""
    shape: Shape
    earlier: str = ""
    """The questions that it goes on from."""
    asks_the_same: bool = False
    """Whether it only changes which rows are meant, as "And in Hull?" does."""
    has_lost_its_start: bool = False
    """Whether even the first of those goes on from one that is no longer at hand."""


class _Classifiers(NamedTuple):
    follow_up: ExampleClassifier
    need: ExampleClassifier
    shape: ExampleClassifier
    later_shape: ExampleClassifier
    state: ExampleClassifier


class CalculationRequests:
    """Learns from the examples in examples.yaml, when it is first asked."""

    def __init__(self, embedders: Sequence[Embedder]) -> None:
        self._embedders = embedders

    def read(self, question: str, context: str = "") -> Request:
        """`context` has the questions that were asked before, which this one may go on from."""
        chain, before = [question], sentences(context)
        while (goes_on := bool(context) and self._goes_on(chain[0])) and before:
            chain.insert(0, before.pop())
        classifiers = self._classifiers
        odds, shape = self._odds(chain[0]), SHAPES[classifiers.shape.classify(chain[0])[0]]
        asks_the_same = False
        for later in chain[1:]:
            kind = classifiers.later_shape.classify(later)[0]
            asks_the_same = kind == len(SHAPES)
            shape = shape if asks_the_same else SHAPES[kind]
        shape = _borne_out(shape, question, " ".join(chain))
        return Request(odds, shape, " ".join(chain[:-1]), asks_the_same, has_lost_its_start=goes_on)

    def _goes_on(self, question: str) -> bool:
        stands_alone, confidence = self._classifiers.follow_up.classify(question)
        return (1 - confidence if stands_alone else confidence) >= GOES_ON

    def unfinished_among(self, values: list[str]) -> list[str]:
        """If these are the states of some work or debt, list those in which it is not over."""
        states = [_STATES[self._classifiers.state.classify(value)[0]] for value in values]
        if "finished" not in states or 2 * states.count("no state") >= len(states):
            return []
        return [value for value, state in zip(values, states, strict=True) if state == "unfinished"]

    def may_mean(self, question: str, value: str, values: list[str]) -> bool:
        """Tell whether a question that does not name a value is near it, more than the others."""
        meanings = Meanings(self._embedders)
        pairs = zip(
            meanings.of_examples(values),
            meanings.of(question),
            meanings.unrelated(question),
            strict=True,
        )
        likeness = np.mean(
            [(each @ asked - floor) / (1 - floor) for each, asked, floor in pairs], axis=0
        )
        return bool(
            likeness[values.index(value)] >= max(LEAST_LIKENESS, likeness.max() - CLOSE_ENOUGH)
        )

    def _odds(self, question: str) -> float:
        is_one_fact, confidence = self._classifiers.need.classify(question)
        return 1 - confidence if is_one_fact else confidence

    @cached_property
    def _classifiers(self) -> _Classifiers:
        examples = yaml.safe_load(Path(__file__).with_name("examples.yaml").read_bytes())
        by_shape = [examples[shape] for shape in SHAPES]
        calculations = [text for texts in by_shape for text in texts]
        later = [examples["goes on"][shape] for shape in (*SHAPES, "the same")]
        # `meanings` remembers the last examples, so the first three classifiers embed theirs once.
        meanings = Meanings(self._embedders)
        alone = [*calculations, *examples["one fact"]]
        return _Classifiers(
            follow_up=_QuestionClassifier(meanings, [[t for texts in later for t in texts], alone]),
            need=_QuestionClassifier(meanings, [calculations, examples["one fact"]]),
            shape=_QuestionClassifier(meanings, by_shape),
            later_shape=_QuestionClassifier(meanings, later),
            state=ExampleClassifier(meanings, [examples[each] for each in _STATES]),
        )
