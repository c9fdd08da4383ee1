"""Classify a question among the intent tree's leaves, by vectors and terms, or abstain."""

import math
import threading
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from ragq.inference.embedder import Embedder
from ragq.language import han_count, terms
from ragq.store import intents
from ragq.store.intents import Tree

TERM_WEIGHT = 0.5
RIDGE = 0.15
ABSTAIN_BELOW = 0.17


@dataclass(frozen=True)
class Match:
    leaf: Tree
    score: float


class IntentClassifier:
    """Kernel ridge regression on each leaf's name, description and examples."""

    def __init__(self, embedder: Embedder) -> None:
        self._embedder, self._lock = embedder, threading.Lock()
        self._version: str | None = None
        self._vectors: dict[str, np.ndarray] = {}
        self._model: _Model | None = None

    def classify(self, question: str) -> Match | None:
        with self._lock:
            if (version := intents.version()) != self._version:
                self._model, self._version = self._train(), version
            model = self._model
        if model is None:
            return None
        scores = model.scores(question, self._embedder.queries([question])[0])
        best = int(scores.argmax())
        return (
            Match(model.leaves[best], float(scores[best]))
            if scores[best] >= ABSTAIN_BELOW
            else None
        )

    def _train(self) -> "_Model | None":
        leaves = intents.leaves()
        labelled = [
            (text, number)
            for number, leaf in enumerate(leaves)
            for text in (leaf.name.replace("_", " "), leaf.description, *leaf.examples)
            if text
        ]
        if not labelled:
            return None
        texts, embedder = [text for text, _ in labelled], self._embedder
        new = [text for text in texts if text not in self._vectors]
        known = self._vectors | dict(zip(new, embedder.queries(new), strict=True))
        self._vectors = {text: known[text] for text in texts}
        vectors = np.array([known[text] for text in texts])
        return _Model(leaves, labelled, vectors, embedder.scale(" ".join(texts)).unrelated)


class _Model:
    def __init__(
        self, leaves: list[Tree], labelled: list[tuple[str, int]], vectors: np.ndarray, floor: float
    ) -> None:
        self.leaves, self._vectors, self._floor = leaves, vectors, floor
        holders = defaultdict(list)
        for row, (text, _) in enumerate(labelled):
            for feature in _features(text):
                holders[feature].append(row)
        self._holders = {feature: np.array(rows) for feature, rows in holders.items()}
        self._norms = np.array([self._norm(_features(text)) for text, _ in labelled])
        kernel = np.array([self._kernel(t, v) for (t, _), v in zip(labelled, vectors, strict=True)])
        targets = np.eye(len(leaves))[[number for _, number in labelled]]
        self._weights = np.linalg.solve(kernel + RIDGE * np.eye(len(kernel)), targets)

    def scores(self, text: str, vector: np.ndarray) -> np.ndarray:
        scores: np.ndarray = self._kernel(text, vector) @ self._weights
        return scores

    def _rarity(self, feature: str) -> float:
        return math.log((len(self._vectors) + 1) / (len(self._holders.get(feature, ())) + 0.5))

    def _norm(self, features: set[str]) -> float:
        return math.sqrt(sum(map(self._rarity, features))) or 1

    def _kernel(self, text: str, vector: np.ndarray) -> np.ndarray:
        features, shared = _features(text), np.zeros(len(self._vectors))
        for feature in features & self._holders.keys():
            shared[self._holders[feature]] += self._rarity(feature)
        likeness = ((self._vectors @ vector - self._floor) / (1 - self._floor)).clip(0)
        kernel: np.ndarray = likeness**2 + TERM_WEIGHT * shared / self._norms / self._norm(features)
        return kernel


def _features(text: str) -> set[str]:
    """Chinese characters; words, and pieces of words, which forgive a misspelling."""
    found = set()
    for term in terms(text):
        if not han_count(term):
            word = f" {term} "
            found |= {word, *(word[i : i + n] for n in (3, 4) for i in range(len(word) - n + 1))}
        elif len(term) == 1:
            found.add(term)
    return found
