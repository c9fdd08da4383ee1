"""What the indexer does between tasks: repair, compaction, and forgetting what was deleted."""

import logging
import time
from collections.abc import Iterable
from contextlib import suppress

from ragq.errors import ModelError
from ragq.services import Services
from ragq.store import chunks, conversations, documents, facts, jobs, tasks
from ragq.store.chunks import KINDS
from ragq.store.database import forget_deleted_text
from ragq.store.index_writer import OLD_VERSIONS_KEPT

log = logging.getLogger(__name__)
SWEEP_SECONDS = 3600
SCRUB_SECONDS = 86400


def scrub(services: Services) -> None:
    """Leave nothing of deleted documents in the index or the database."""
    services.writer.collect_dead()
    services.writer.rebuild()
    chunks.drop_unused_embeddings(services.embedder.name)
    documents.drop_unused_scans()
    facts.scrubbed_at.set(time.time())
    forget_deleted_text()


class Care:
    def __init__(self, services: Services, lanes: Iterable[str]) -> None:
        self.services, self.lanes = services, tuple(lanes)
        self._idle_ticks = 0
        self._sweep_at = time.monotonic() + 60
        self._drop_versions_at = float("inf")

    def run(self) -> None:
        while True:
            time.sleep(1)
            try:
                self._tick()
            except Exception as error:  # a full disk, most likely; care must outlast it
                log.warning("the index cannot be cared for yet: %s", error)

    def _tick(self) -> None:
        tasks.expire(self.services.settings.task_keep_seconds)
        with suppress(ModelError):  # an Ollama embedder that is down: tasks say so
            self.services.writer.check()
            self._idle_ticks = 0 if jobs.count(self.lanes) else self._idle_ticks + 1
            if self._idle_ticks:
                self._when_idle(time.monotonic())

    def _when_idle(self, now: float) -> None:
        services, writer = self.services, self.services.writer
        writer.collect_dead()
        if self._idle_ticks > 1 and any(writer.untidiness.values()):
            self._drop_versions_at = now + OLD_VERSIONS_KEPT.total_seconds() + 5
            for kind in KINDS:
                writer.tidy(kind)
        elif now > self._drop_versions_at:
            self._drop_versions_at = float("inf")
            for kind in KINDS:
                writer.tidy(kind)
        elif now > self._sweep_at and self._idle_ticks > 10:
            self._sweep_at = now + SWEEP_SECONDS
            services.files.sweep(services.settings.trash_days)
            conversations.expire_traces(services.settings.trace_days)
            if (
                facts.index_holds_deleted_text.get()
                and time.time() > facts.scrubbed_at.get() + SCRUB_SECONDS
            ):
                scrub(services)
