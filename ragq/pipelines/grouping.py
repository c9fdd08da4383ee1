"""Groups the unanswered questions by meaning, a few at a time, so that listing them computes nothing."""

import threading
from collections.abc import Sequence

import numpy as np

from ragq.inference.embedder import Embedder
from ragq.store import unanswered
from ragq.store.database import new_id
from ragq.store.tables import Allowed
from ragq.store.unanswered import Placed

SAME_MEANING = 0.65
"""The least mean likeness of a question to a group's wordings. 0 is unrelated and 1 is the same."""
PLACED_AT_ONCE = 100


class Groups:
    """Groups of wordings. A new wording joins the one that it is most like on average, if any."""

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

    def find(self, question: str) -> str | None:
        """Give the id of the group that a question belongs to, if there is one."""
        if known := self._wordings.get(question):
            return known.group_id
        number = self._nearest(question, self._embedder.queries([question])[0])
        return None if number is None else self._ids[number]

    def add(self, question: str) -> Placed:
        """Put a question into its group, which may be a new one."""
        if known := self._wordings.get(question):
            return known
        vector = self._embedder.queries([question])[0]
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
        return placed

    def _nearest(self, question: str, vector: np.ndarray) -> int | None:
        if not self._ids:
            return None
        mean_cosines = self._sums @ vector / self._sizes
        best = int(mean_cosines.argmax())
        unrelated = self._embedder.scale(question).unrelated
        likeness = (mean_cosines[best] - unrelated) / (1 - unrelated)
        return best if likeness >= SAME_MEANING else None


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
