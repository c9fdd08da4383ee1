"""Splitting a large write, so that other processes get their turn at SQLite's one write lock."""

import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from peewee import chunked

from ragq.store.database import db

T = TypeVar("T")

ROWS_AT_ONCE = 2000
WORK_SECONDS = 0.05
PAUSE_SECONDS = 0.02


def paced(steps: Iterable[T]) -> Iterator[T]:
    """Yield the steps of a long write, with a pause now and then.

    A writer that waits for the lock polls for it, and would miss the instant between two commits.
    """
    rested_at = time.monotonic()
    for step in steps:
        if time.monotonic() > rested_at + WORK_SECONDS and not db.in_transaction():
            time.sleep(PAUSE_SECONDS)
            rested_at = time.monotonic()
        yield step


def batches(items: Iterable[T], size: int = ROWS_AT_ONCE) -> Iterator[list[T]]:
    """Yield the items in lists, each to be written in a transaction of its own."""
    return paced(chunked(items, size))
