"""Classify a question among the intent tree's leaves, or abstain."""

import math
import threading
from collections.abc import Sequence
from dataclasses import dataclass

from ragq.inference.embedder import Embedder
from ragq.pipelines.answer.examples import ExampleClassifier, Meanings
from ragq.store import intents
from ragq.store.intents import Tree

ABSTAIN_BELOW = 0.13
LARGE_TREE, SCORE_BY_CHANCE = 30, 0.025
"""In a tree with more leaves, some leaf is nearer by chance, and the bar for a match rises."""


@dataclass(frozen=True)
class Match:
    leaf: Tree
    score: float


class IntentClassifier:
    """Learns from each leaf's name, description and examples, and again when the tree changes."""

    def __init__(self, embedders: Sequence[Embedder]) -> None:
        self._meanings = Meanings(embedders)
        self._lock = threading.Lock()
        self._version: str | None = None
        self._leaves: list[Tree] = []
        self._classifier: ExampleClassifier | None = None

    def classify(self, question: str) -> Match | None:
        with self._lock:
            if (version := intents.version()) != self._version:
                self._train()
                self._version = version
            leaves, classifier = self._leaves, self._classifier
        if classifier is None:
            return None
        number, score = classifier.classify(question)
        bar = ABSTAIN_BELOW + SCORE_BY_CHANCE * max(math.log(len(leaves) / LARGE_TREE), 0)
        return Match(leaves[number], score) if score >= bar else None

    def _train(self) -> None:
        leaves = intents.leaves()
        classes = [
            list(filter(None, (leaf.name.replace("_", " "), leaf.description, *leaf.examples)))
            for leaf in leaves
        ]
        self._classifier = ExampleClassifier(self._meanings, classes) if leaves else None
        self._leaves = leaves
