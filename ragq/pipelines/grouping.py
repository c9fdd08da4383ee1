"""Groups the unanswered questions by meaning, a few at a time, so that listing them computes nothing."""

import re
import threading
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ragq.errors import EmbeddingError
from ragq.inference.embedder import Embedder
from ragq.language import fold
from ragq.store import unanswered
from ragq.store.database import new_id
from ragq.store.tables import Allowed
from ragq.store.unanswered import Placed

SAME_MEANING = 0.65
"""The least mean likeness of a question to a group's wordings. 0 is unrelated and 1 is the same."""
PLACED_AT_ONCE = 100


class Groups:
    """Groups of wordings. A new wording joins the one that it is most like on average, if any.

    Vectors hardly tell model XR-200 from XR-300, so it joins no group that has other figures.
    """

    def __init__(self, embedder: Embedder, wordings: Sequence[Placed]) -> None:
        self._embedder = embedder
        self._wordings = {each.question: each for each in wordings}
        self._ids = list(dict.fromkeys(each.group_id for each in wordings))
        number_of = {group_id: number for number, group_id in enumerate(self._ids)}
        numbers = np.array([number_of[each.group_id] for each in wordings], int)
        vectors = np.frombuffer(b"".join(each.vector for each in wordings), np.float16)
        # A vector's product with a group's sum is the sum of its cosines with the members.
        self._sums = np.zeros((len(self._ids), embedder.dimension), np.float32)
        np.add.at(self._sums, numbers, vectors.reshape(-1, embedder.dimension).astype(np.float32))
        self._sizes = np.bincount(numbers, minlength=len(self._ids))
        self._figures: dict[str, set[str]] = defaultdict(set)
        for each in wordings:
            self._figures[each.group_id] |= _figures_in(each.question)

    def find(self, question: str) -> str | None:
        """Give the id of the group that a question belongs to, if there is one."""
        if known := self._wordings.get(question):
            return known.group_id
        number = self._nearest(question, self._vector(question))
        return None if number is None else self._ids[number]

    def add(self, question: str) -> Placed:
        """Put a question into its group, which may be a new one."""
        if known := self._wordings.get(question):
            return known
        vector = self._vector(question)
        number = self._nearest(question, vector)
        if number is None:
            number = len(self._ids)
            self._ids.append(new_id())
            self._sums = np.vstack([self._sums, np.zeros_like(vector)])
            self._sizes = np.append(self._sizes, 0)
        self._sums[number] += vector
        self._sizes[number] += 1
        placed = Placed(question, self._ids[number], vector.astype(np.float16).tobytes())
        self._wordings[question] = placed
        self._figures[placed.group_id] |= _figures_in(question)
        return placed

    def _vector(self, question: str) -> np.ndarray:
        try:
            return np.asarray(self._embedder.queries([question])[0])
        except EmbeddingError:  # it stays alone, and must not hold up the others
            return np.zeros(self._embedder.dimension, np.float32)

    def _nearest(self, question: str, vector: np.ndarray) -> int | None:
        unrelated = self._embedder.scale(question).unrelated
        likeness = (self._sums @ vector / self._sizes - unrelated) / (1 - unrelated)
        figures = _figures_in(question)
        suitable = [
            int(number)
            for number in np.flatnonzero(likeness >= SAME_MEANING)
            if _agree(figures, self._figures[self._ids[number]])
        ]
        return max(suitable, key=lambda number: likeness[number], default=None)


def _figures_in(question: str) -> set[str]:
    return set(re.findall(r"\d+", fold(question)))


def _agree(figures: set[str], others: set[str]) -> bool:
    """One wording may leave out figures that another gives, or spell them in words."""
    return figures <= others or others <= figures


class Grouping:
    """Keeps the stored groups up to date. After a change of embedder, it makes them all again."""

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._lock = threading.Lock()

    def place_some(self) -> bool:
        """Put some of the new questions into their groups, and say whether there were any."""
        model = self._embedder.name
        with self._lock:
            new = unanswered.unplaced(model, PLACED_AT_ONCE)
            if new:
                groups = Groups(self._embedder, unanswered.placed(model))
                unanswered.place({id_: groups.add(question) for id_, question in new}, model)
        return bool(new)

    def group_of(self, question: str, allowed: Allowed) -> str | None:
        """Find a question's group, among the questions that were asked within these collections."""
        wordings = unanswered.placed(self._embedder.name, allowed)
        return Groups(self._embedder, wordings).find(question)
