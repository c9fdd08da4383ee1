"""Judge which knowledge points matter at work, and which of them are about a topic."""

import tomllib
from collections.abc import Sequence
from functools import cached_property
from itertools import compress
from pathlib import Path

import numpy as np

from ragq.inference.embedder import Embedder
from ragq.language import size, subject_terms, terms
from ragq.pipelines.exam import grammar
from ragq.pipelines.exam.points import Point

RIDGE = 0.5
FIGURE_BONUS = 0.3
BINDING_BONUS = 0.3
DEPENDENCE_PENALTY = 0.3
GOVERNMENT_PENALTY = 0.7
LONG_SENTENCE = 170
NEAR_THE_BEST = 0.8
"""A point is on a topic if its likeness to the topic is this share of the best point's."""
LEAST_LIKENESS = 0.25


class Appraiser:
    """Scores points by how much they read like the rules in `worth.toml`, and unlike the rest."""

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder

    def worth(self, points: Sequence[Point]) -> dict[Point, float]:
        """Score each point: about 1 for a clear duty or limit, and about -1 for background."""
        weights, bias = self._classifier
        likeness = self._embedder.queries([point.text for point in points]) @ weights + bias
        return {
            point: float(score) + _for_its_form(point)
            for point, score in zip(points, likeness, strict=True)
        }

    def on_topic(self, points: Sequence[Point], topic: str) -> list[Point]:
        """Keep the points whose paragraph or heading names the topic, or that mean much the same."""
        if not points:
            return []
        texts = [f"{point.heading} {point.text}" for point in points]
        cosines = self._embedder.queries(texts) @ self._embedder.queries([topic])[0]
        wanted = set(subject_terms(topic))
        named = np.array([wanted <= set(terms(f"{p.place} {p.surroundings}")) for p in points])
        if named.any():
            # The documents have this very word, so another must come as close as its best uses.
            least = np.quantile(cosines[named], 0.9)
        else:
            unrelated = self._embedder.scale(topic).unrelated
            near_best = NEAR_THE_BEST * (cosines.max() - unrelated)
            least = unrelated + max(near_best, LEAST_LIKENESS * (1 - unrelated))
        return list(compress(points, named | (cosines >= least)))

    @cached_property
    def _classifier(self) -> tuple[np.ndarray, float]:
        """Fit a ridge regression to the examples, so that it suits whichever embedder is in use."""
        examples = tomllib.loads(Path(__file__).with_name("worth.toml").read_text("utf-8"))
        vectors = self._embedder.queries(examples["matters"] + examples["background"])
        labels = np.array([1.0] * len(examples["matters"]) + [-1.0] * len(examples["background"]))
        centre = vectors.mean(axis=0)
        centred = vectors - centre
        kernel = centred @ centred.T
        ridge = RIDGE * kernel.diagonal().mean() * np.eye(len(labels))
        weights = centred.T @ np.linalg.solve(kernel + ridge, labels)
        return weights, -float(centre @ weights)


def _for_its_form(point: Point) -> float:
    """A rule with a limit makes a good question. A long or dependent sentence makes a poor one."""
    sets_a_term = any(point.binds or figure.is_a_term_of_work for figure in point.figures)
    bonus = FIGURE_BONUS * sets_a_term + BINDING_BONUS * point.binds
    bonus -= GOVERNMENT_PENALTY * grammar.binds_government(point.text)
    if point.shape == "sentence":
        bonus -= max(size(point.text) - LONG_SENTENCE, 0) / LONG_SENTENCE
        # A later sentence may lean on the first one without any word that shows it.
        if point.background or not point.surroundings.startswith(point.snippet):
            bonus -= DEPENDENCE_PENALTY
    return bonus
