"""What the indexer does between tasks: repair, compaction, and forgetting what was deleted."""

import time
from collections.abc import Iterable
from contextlib import suppress

from ragq.config import Settings
from ragq.errors import ModelError
from ragq.pipelines.ingest.indexing import Indexer
from ragq.store import conversations, facts, jobs, tasks
from ragq.store.chunks import KINDS
from ragq.store.files import Files
from ragq.store.index_writer import OLD_VERSIONS_KEPT

SWEEP_SECONDS = 3600
SCRUB_SECONDS = 86400


class Care:
    def __init__(
        self, indexer: Indexer, files: Files, settings: Settings, lanes: Iterable[str]
    ) -> None:
        self.indexer = indexer
        self.files = files
        self.settings = settings
        self.lanes = tuple(lanes)
        self._idle_ticks = 0
        self._sweep_at = time.monotonic() + 60
        self._drop_versions_at = float("inf")

    def tick(self) -> None:
        tasks.expire(self.settings.task_keep_seconds)
        with suppress(ModelError):  # an Ollama embedder that is down: tasks say so
            self.indexer.writer.check()
            self._idle_ticks = 0 if jobs.count(self.lanes) else self._idle_ticks + 1
            if self._idle_ticks:
                self._when_idle(time.monotonic())

    def _when_idle(self, now: float) -> None:
        writer = self.indexer.writer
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
            self.files.sweep(self.settings.trash_days)
            conversations.expire_traces(self.settings.trace_days)
            if (
                facts.index_holds_deleted_text.get()
                and time.time() > facts.scrubbed_at.get() + SCRUB_SECONDS
            ):
                self.indexer.scrub()
