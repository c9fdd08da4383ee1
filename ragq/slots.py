"""A limit on how many of something may be under way at once."""

import threading

from ragq.errors import Overloaded


class Slots:
    """When every slot is taken, a caller is refused at once and does not wait."""

    def __init__(self, count: int, refusal: str) -> None:
        self._free = threading.BoundedSemaphore(count)
        self._refusal = refusal

    def take(self) -> None:
        if not self._free.acquire(blocking=False):
            raise Overloaded(self._refusal)

    def release(self) -> None:
        self._free.release()
