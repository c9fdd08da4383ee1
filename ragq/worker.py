"""A worker process: a thread for each of its lanes."""

import logging
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from ragq.errors import ModelError
from ragq.queue import WORKERS, Queue
from ragq.services import Services
from ragq.store.database import STORAGE_ERRORS
from ragq.supervisor import announce_ready, join

log = logging.getLogger(__name__)
POLL_SECONDS = 0.02
NICENESS = 10


def main(name: str) -> None:
    services = Services(join(name, durable=False))
    queue = Queue(services)
    sys.setswitchinterval(0.001)  # a busy lane must not keep the quick one waiting
    care = _prepare_indexer(services) if name == "indexer" else None
    for lane in WORKERS[name]:
        threading.Thread(target=_work, args=(queue, lane), name=lane, daemon=True).start()
    announce_ready(name)
    while True:
        time.sleep(1)
        if care:
            care()


def _prepare_indexer(services: Services) -> Callable[[], None]:
    from ragq import readers
    from ragq.pipelines.ingest.care import Care

    services.quick_readers.submit(readers.warm_up)
    with suppress(ModelError, *STORAGE_ERRORS):  # tasks will wait for it, and say so
        services.writer.check()
        services.embedder.queries(["warm"])
    return Care(services, WORKERS["indexer"]).tick


def _work(queue: Queue, lane: str) -> None:
    if lane == "bulk":
        os.nice(NICENESS)  # on Linux: this thread, and the threads and readers that it starts
    while True:
        try:
            if not queue.run_one(lane):
                time.sleep(POLL_SECONDS)
        except Exception as error:
            log.warning("the %s lane cannot use the queue: %s", lane, error)
            time.sleep(1)
