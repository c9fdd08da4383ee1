"""Move a mark towards what the trainer gave to like answers, by Gaussian-process regression."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ragq.pipelines.grading.likeness import Likeness

MOST_EXAMPLES = 100
LIKE_AN_EXAMPLE = 0.1
ON_THE_SUBJECT = 0.25
"""An answer that earned nothing stays at nothing, unless it reaches one of these two."""

# How much an example says about any answer, about one that is as weak, and about one that is alike.
_OF_ANY, _OF_AS_WEAK, _OF_ALIKE = 0.1, 6.0, 6.0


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
    text: str, share: float, examples: Sequence[Example], likeness: Likeness
) -> Lesson:
    """Predict the trainer's mark for an answer to which we gave `share`."""
    alike = likeness.among([*(each.text for each in examples), text])
    nearest = float(alike[-1, :-1].max())
    if not share and nearest < LIKE_AN_EXAMPLE and likeness.to_subject(text) < ON_THE_SUBJECT:
        return Lesson(0, nearest)
    # A lenient trainer lifts weak answers most, and like answers get like marks.
    weakness = 1 - np.array([*(each.ours for each in examples), share])
    kernel = _OF_ANY + _OF_AS_WEAK * np.outer(weakness, weakness) + _OF_ALIKE * alike
    gaps = np.array([each.trainers - each.ours for each in examples])
    weights = np.linalg.solve(kernel[:-1, :-1] + np.eye(len(examples)), gaps)
    return Lesson(float(np.clip(share + kernel[-1, :-1] @ weights, 0, 1)), nearest)
