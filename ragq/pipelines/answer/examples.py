"""Classify a text from a few examples of each class, by meaning and by wording."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import yaml

from ragq.errors import ModelError
from ragq.inference.embedder import Embedder
from ragq.language import han_count, terms

SHARPNESS = 2
TERM_WEIGHT = 0.25
RIDGE = 0.1
BREADTH_WEIGHT = 0.3


class Meanings:
    """Embeds texts with each of several models, and remembers the last set of examples."""

    def __init__(self, embedders: Sequence[Embedder]) -> None:
        self._embedders = embedders
        self._known: dict[str, list[np.ndarray]] = {}

    def of(self, text: str) -> list[np.ndarray]:
        """Give a vector from each model."""
        return [embedder.queries([text])[0] for embedder in self._embedders]

    def of_examples(self, texts: Sequence[str]) -> list[np.ndarray]:
        """Give a matrix from each model, with a row for each text."""
        new = [text for text in texts if text not in self._known]
        made = [embedder.queries(new) for embedder in self._embedders]
        known = self._known | {text: [m[row] for m in made] for row, text in enumerate(new)}
        self._known = {text: known[text] for text in texts}
        return [np.array(rows) for rows in zip(*(known[text] for text in texts), strict=True)]

    def unrelated(self, like: str) -> list[float]:
        """Give each model's cosine for texts that have nothing in common."""
        return [embedder.scale(like).unrelated for embedder in self._embedders]


class ExampleClassifier:
    """Kernel ridge regression. `classes` has the examples of each class."""

    def __init__(self, meanings: Meanings, classes: Sequence[Sequence[str]]) -> None:
        texts = [text for examples in classes for text in examples]
        self._meanings = meanings
        self._count = len(texts)
        self._vectors = meanings.of_examples(texts)
        self._floors = meanings.unrelated(" ".join(texts))
        holders = defaultdict(list)
        for row, text in enumerate(texts):
            for feature in _features(text):
                holders[feature].append(row)
        self._holders = {feature: np.array(rows) for feature, rows in holders.items()}
        self._norms = np.array([self._norm(_features(text)) for text in texts])

        kernel = np.array(
            [self._kernel(text, [v[row] for v in self._vectors]) for row, text in enumerate(texts)]
        )
        targets = np.repeat(np.eye(len(classes)), list(map(len, classes)), axis=0)
        inverse = np.linalg.inv(kernel + RIDGE * np.eye(len(texts)))
        self._weights = inverse @ targets
        # How well each class's examples are recognised when each in turn is left out.
        left_out = targets - self._weights / np.diag(inverse)[:, None]
        self._cohesion = (left_out * targets).sum(axis=0) / targets.sum(axis=0).clip(1)

    def classify(self, text: str) -> tuple[int, float]:
        """Give the number of the likeliest class, and a confidence from about 0 to 1.

        A class whose examples are unlike each other, such as small talk, is broad. It gets the
        texts that are not clearly something else.
        """
        scores = self._kernel(text, self._meanings.of(text)) @ self._weights
        return int((scores - BREADTH_WEIGHT * self._cohesion).argmax()), float(scores.max())

    def _kernel(self, text: str, vectors: list[np.ndarray]) -> np.ndarray:
        likeness = np.mean(
            [
                (examples @ vector - floor) / (1 - floor)
                for examples, vector, floor in zip(
                    self._vectors, vectors, self._floors, strict=True
                )
            ],
            axis=0,
        )
        features, shared = _features(text), np.zeros(self._count)
        for feature in features & self._holders.keys():
            shared[self._holders[feature]] += self._rarity(feature)
        meaning = np.expm1(SHARPNESS * likeness) / np.expm1(SHARPNESS)
        kernel: np.ndarray = meaning + TERM_WEIGHT * shared / self._norms / self._norm(features)
        return kernel

    def _rarity(self, feature: str) -> float:
        return math.log((self._count + 1) / (len(self._holders.get(feature, ())) + 0.5))

    def _norm(self, features: set[str]) -> float:
        return math.sqrt(sum(map(self._rarity, features))) or 1


class Recogniser:
    """Tells kinds of sentence apart, by the examples under its name in examples.yaml."""

    def __init__(self, embedders: Sequence[Embedder], name: str) -> None:
        self._embedders = embedders
        self._name = name

    def __call__(self, text: str) -> bool:
        """Tell whether a text is of the kind that the name says."""
        return self.kind_of(text) == "is"

    def kind_of(self, text: str) -> str:
        """Name a text's kind. While an Ollama embedder is down, that is the last and commonest."""
        kinds = list(self._examples)
        try:
            return kinds[self._classifier.classify(text)[0]]
        except ModelError:
            return kinds[-1]

    @cached_property
    def _examples(self) -> dict[str, list[str]]:
        return dict(yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())[self._name])

    @cached_property
    def _classifier(self) -> ExampleClassifier:
        return ExampleClassifier(Meanings(self._embedders), list(self._examples.values()))


def _features(text: str) -> set[str]:
    """List Chinese characters, words, and pieces of words, which forgive a misspelling."""
    found = set()
    for term in terms(text):
        if not han_count(term):
            word = f" {term} "
            found |= {word, *(word[i : i + n] for n in (3, 4) for i in range(len(word) - n + 1))}
        elif len(term) == 1:
            found.add(term)
    return found
