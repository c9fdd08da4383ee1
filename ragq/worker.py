"""A worker process: a thread for each of its lanes, and one poll that wakes them."""

import logging
import os
import sys
import threading
import time
from contextlib import suppress

from ragq.app import App
from ragq.errors import ModelError
from ragq.store import jobs
from ragq.store.database import STORAGE_ERRORS
from ragq.supervisor import announce_ready, join
from ragq.task_types import LANES_OF_WORKER, Lane

log = logging.getLogger(__name__)
POLL_SECONDS = 0.024
BULK_NICENESS = 10


def main(name: str) -> None:
    app = App(join(name, durable=False))
    lanes = LANES_OF_WORKER[name]
    has_work: dict[str, threading.Event] = {lane: threading.Event() for lane in lanes}
    sys.setswitchinterval(0.001)  # a busy lane must not keep the quick one waiting
    if name == "indexer":
        _start_indexer(app)
    for lane in lanes:
        arguments = (app, lane, has_work[lane])
        threading.Thread(target=_run_lane, args=arguments, name=lane, daemon=True).start()
    announce_ready(name)
    while True:
        with suppress(*STORAGE_ERRORS):
            for due in jobs.due_lanes(lanes):
                has_work[due].set()
        time.sleep(POLL_SECONDS)


def _start_indexer(app: App) -> None:
    """Load what the first upload will need, and start looking after the index."""
    from ragq import readers

    app.quick_readers.submit(readers.warm_up)
    with suppress(ModelError, *STORAGE_ERRORS):  # tasks will wait for it, and say so
        app.indexer.writer.check()
        app.embedder.queries(["warm"])
    threading.Thread(target=_care_for_index, args=(app,), daemon=True).start()


def _care_for_index(app: App) -> None:
    while True:
        time.sleep(1)
        try:
            app.care.tick()
        except Exception as error:  # most likely a full disk, which this loop must outlast
            log.warning("the index cannot be cared for yet: %s", error)


def _run_lane(app: App, lane: Lane, has_work: threading.Event) -> None:
    if lane == "bulk":
        # On Linux this covers the calling thread, and the threads and readers that it starts.
        os.nice(BULK_NICENESS)
    while has_work.wait():
        try:
            while app.queue.run_one(lane):
                pass
            app.release_memory()
        except Exception as error:
            log.warning("the %s lane cannot use the queue: %s", lane, error)
            time.sleep(1)
        has_work.clear()
