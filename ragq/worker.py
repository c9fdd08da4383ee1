"""A worker process: a thread for each of its lanes, and one poll for all of them."""

import logging
import os
import sys
import threading
import time
from contextlib import suppress

from ragq.errors import ModelError
from ragq.queue import WORKERS, Queue
from ragq.services import Services
from ragq.store import jobs
from ragq.store.database import STORAGE_ERRORS
from ragq.supervisor import announce_ready, join

log = logging.getLogger(__name__)
POLL_SECONDS = 0.024
NICENESS = 10


def main(name: str) -> None:
    services = Services(join(name, durable=False))
    queue = Queue(services)
    due = {lane: threading.Event() for lane in WORKERS[name]}
    sys.setswitchinterval(0.001)  # a busy lane must not keep the quick one waiting
    if name == "indexer":
        _start_indexer(services)
    for lane, bell in due.items():
        threading.Thread(target=_work, args=(queue, lane, bell), name=lane, daemon=True).start()
    announce_ready(name)
    while True:
        with suppress(*STORAGE_ERRORS):
            for lane in jobs.due_lanes(WORKERS[name]):
                due[lane].set()
        time.sleep(POLL_SECONDS)


def _start_indexer(services: Services) -> None:
    from ragq import readers
    from ragq.pipelines.ingest.care import Care

    services.quick_readers.submit(readers.warm_up)
    with suppress(ModelError, *STORAGE_ERRORS):  # tasks will wait for it, and say so
        services.writer.check()
        services.embedder.queries(["warm"])
    threading.Thread(target=Care(services, WORKERS["indexer"]).run, daemon=True).start()


def _work(queue: Queue, lane: str, bell: threading.Event) -> None:
    if lane == "bulk":
        os.nice(NICENESS)  # on Linux: this thread, and the threads and readers that it starts
    while bell.wait():
        try:
            while queue.run_one(lane):
                pass
            queue.services.rest()
        except Exception as error:
            log.warning("the %s lane cannot use the queue: %s", lane, error)
            time.sleep(1)
        bell.clear()
