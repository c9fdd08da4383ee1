"""Move a mark towards what the trainer gave to like answers, by Gaussian-process regression."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ragq.language import subject_terms, terms
from ragq.pipelines.grading.likeness import Likeness

MOST_EXAMPLES = 100
UNRELATED = 0.1
"""An answer that earned nothing, and is less like any example than this, stays at nothing."""

# How much an example says about any answer, about one that is as weak, and about one that is alike.
_OF_ANY, _OF_AS_WEAK, _OF_ALIKE = 0.1, 4.0, 6.0


class Example(NamedTuple):
    """An answer that a trainer has marked. Both marks are shares of the maximum."""

    text: str
    ours: float
    trainers: float


class Lesson(NamedTuple):
    share: float
    nearest: float
    """How like the answer the nearest example is, from 0 to 1."""


def as_the_trainer_would(
    text: str, share: float, examples: Sequence[Example], likeness: Likeness, question: str
) -> Lesson:
    """Predict the trainer's mark for an answer to which we gave `share`."""
    alike = _likenesses([*(each.text for each in examples), text], likeness, question)
    nearest = float(alike[-1, :-1].max())
    if not share and nearest < UNRELATED:
        return Lesson(0, nearest)
    # A lenient trainer lifts weak answers most, and like answers get like marks.
    weakness = 1 - np.array([*(each.ours for each in examples), share])
    kernel = _OF_ANY + _OF_AS_WEAK * np.outer(weakness, weakness) + _OF_ALIKE * alike
    gaps = np.array([each.trainers - each.ours for each in examples])
    weights = np.linalg.solve(kernel[:-1, :-1] + np.eye(len(examples)), gaps)
    return Lesson(float(np.clip(share + kernel[-1, :-1] @ weights, 0, 1)), nearest)


def _likenesses(texts: Sequence[str], likeness: Likeness, question: str) -> np.ndarray:
    """Return how alike each two texts are, half by their terms and half by their meaning."""
    asked = set(terms(question))
    held = [set(subject_terms(text)) - asked for text in texts]
    by_terms = np.array(
        [
            [len(one & other) / (math.sqrt(len(one) * len(other)) or 1) for one in held]
            for other in held
        ]
    )
    vectors = np.array([likeness.vector(text) for text in texts])
    by_meaning = (vectors @ vectors.T).clip(0) ** 3
    return np.asarray((by_terms + by_meaning) / 2)
