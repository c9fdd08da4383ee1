"""How like a scoring point some words are. Likeness finds where to look, and cannot see a denial."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cache

import numpy as np

from ragq.inference.embedder import Embedder
from ragq.language import subject_terms, terms
from ragq.pipelines.grading.points import Point, Rubric

ECHO_WEIGHT = 0.05
"""The worth of a term that the question gives away."""
QUESTION_DISCOUNT = 0.6
"""How much of the question's meaning is taken out of a text before it is compared."""
SAME_MEANING = 0.8
"""The scaled cosine from which two texts count as meaning the same."""


class Likeness:
    """Measures for one question. Repeating the question counts for little in any of them."""

    def __init__(self, embedder: Embedder, rubric: Rubric) -> None:
        self._embedder = embedder
        self._question = rubric.question
        self._subject = f"{rubric.question} {rubric.all_points}"
        self._asked = set(terms(rubric.question))
        self._points_with = Counter(
            term for point in rubric.points for term in set(terms(point.text))
        )
        self._vector = cache(lambda text: embedder.queries([text])[0])

    def of_terms(self, point: Point, text: str) -> float:
        """Return the share of a point's terms that a text has. Terms of several points count less."""
        worth = {
            term: ECHO_WEIGHT if term in self._asked else max(self._points_with[term], 1) ** -2
            for term in subject_terms(point.claim)
        }
        said = set(terms(text))
        return sum(worth[term] for term in worth if term in said) / (sum(worth.values()) or 1)

    def of_meaning(self, point: Point, text: str) -> float:
        """Return how near a text's meaning is to a point's, from 0 to 1."""
        cosine = self._beyond_question(point.claim) @ self._beyond_question(text)
        return min(self._scaled(cosine) / SAME_MEANING, 1)

    def to_subject(self, text: str) -> float:
        """Return how near a text is to the subject of the question and its key, from 0 to 1."""
        return self._scaled(self._vector(self._subject) @ self._vector(text))

    def among(self, texts: Sequence[str]) -> np.ndarray:
        """Return how alike each two texts are, half by their terms and half by their meaning."""
        held = [set(subject_terms(text)) - self._asked for text in texts]
        by_terms = np.array([[_overlap(one, other) for one in held] for other in held])
        vectors = np.array([self._beyond_question(text) for text in texts])
        # Any two answers to a question are somewhat alike. Cubing leaves only the close ones.
        by_meaning = (vectors @ vectors.T).clip(0) ** 3
        return np.asarray((by_terms + by_meaning) / 2)

    def own_terms(self, point: Point) -> set[str]:
        """Return the terms of a point that no other point has."""
        return {term for term in subject_terms(point.claim) if self._points_with[term] == 1}

    def _scaled(self, cosine: float) -> float:
        """Return a cosine on a scale where unrelated texts are at 0."""
        floor = self._embedder.scale(self._question or self._subject).unrelated
        return max(float(cosine - floor) / (1 - floor), 0)

    def _beyond_question(self, text: str) -> np.ndarray:
        """Return a unit vector for what a text says beyond the question."""
        vector: np.ndarray = self._vector(text)
        if self._question.strip():
            asked = self._vector(self._question)
            shared = max(float(vector @ asked) - self._embedder.scale(self._question).unrelated, 0)
            vector = vector - QUESTION_DISCOUNT * shared * asked
        return np.asarray(vector / np.linalg.norm(vector))


def _overlap(one: set[str], other: set[str]) -> float:
    return len(one & other) / (math.sqrt(len(one) * len(other)) or 1)
