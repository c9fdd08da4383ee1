"""What the indexer does between tasks: repair, compaction, and forgetting what was deleted."""

import math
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

IDLE_TICKS_TO_TIDY = 2
IDLE_TICKS_TO_SWEEP = 11
FIRST_SWEEP_SECONDS = 60
SWEEP_SECONDS = 3600
SCRUB_SECONDS = 86400


class Care:
    """Housekeeping. The slower a chore is, the longer the lanes must have been idle for it."""

    def __init__(
        self, indexer: Indexer, files: Files, settings: Settings, lanes: Iterable[str]
    ) -> None:
        self.indexer = indexer
        self.files = files
        self.settings = settings
        self.lanes = tuple(lanes)
        self._idle_ticks = 0
        self._sweep_at = time.monotonic() + FIRST_SWEEP_SECONDS
        self._drop_versions_at = math.inf

    def tick(self) -> None:
        """Do whatever is due. The indexer calls this once a second."""
        tasks.expire(self.settings.task_keep_seconds)
        with suppress(ModelError):  # an Ollama embedder that is down: tasks say so
            self.indexer.writer.check()
            self._idle_ticks = 0 if jobs.count(self.lanes) else self._idle_ticks + 1
            if self._idle_ticks:
                self._when_idle(time.monotonic())

    def _when_idle(self, now: float) -> None:
        writer = self.indexer.writer
        writer.collect_dead()
        writer.relabel()
        if self._idle_ticks >= IDLE_TICKS_TO_TIDY and any(writer.untidiness.values()):
            # Tidying leaves old versions for running searches. A second round drops them.
            self._drop_versions_at = now + OLD_VERSIONS_KEPT.total_seconds() + 5
            self._tidy()
        elif now > self._drop_versions_at:
            self._drop_versions_at = math.inf
            self._tidy()
        elif self._idle_ticks >= IDLE_TICKS_TO_SWEEP and now > self._sweep_at:
            self._sweep_at = now + SWEEP_SECONDS
            self._sweep()

    def _tidy(self) -> None:
        for kind in KINDS:
            self.indexer.writer.tidy(kind)

    def _sweep(self) -> None:
        """Drop old trash and traces and, at most once a day, the text of deleted documents."""
        self.files.sweep(self.settings.trash_days)
        conversations.expire_traces(self.settings.trace_days)
        scrub_is_due = time.time() > facts.scrubbed_at.get() + SCRUB_SECONDS
        if scrub_is_due and facts.index_holds_deleted_text.get():
            self.indexer.scrub()
