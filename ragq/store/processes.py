"""Which of the supervised processes are up and ready for work."""

import os
from contextlib import suppress

import psutil

from ragq.store import facts
from ragq.store.database import STORAGE_ERRORS

NAMES = ("web", "watcher", "indexer", "examiner")


def note_ready(name: str) -> None:
    """Record that the calling process is the one of this name."""
    with suppress(*STORAGE_ERRORS):  # on a full disk it still works, though shown as down
        facts.ready_process(name).set(os.getpid())


def forget_all() -> None:
    for name in NAMES:
        facts.ready_process(name).set(None)


def running() -> dict[str, bool]:
    ids = {name: facts.ready_process(name).get() for name in NAMES}
    return {name: pid is not None and psutil.pid_exists(pid) for name, pid in ids.items()}
