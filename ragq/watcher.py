"""Folder events to jobs. An event is only a hint to compare disk with database."""

import logging
import os
import threading
import time
from contextlib import suppress
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer

from ragq.app import App
from ragq.config import Settings
from ragq.errors import Overloaded
from ragq.operations.syncs import EVERYTHING, Syncs
from ragq.pipelines.ingest import mirror
from ragq.pipelines.ingest.job import SMALL_FILE_COUNT
from ragq.store.database import STORAGE_ERRORS
from ragq.store.folders import Folders
from ragq.supervisor import announce_ready, join

log = logging.getLogger(__name__)
_NOT_CHANGES = (events.FileOpenedEvent, events.FileClosedNoWriteEvent, events.DirModifiedEvent)
STORM_PATIENCE = (2, 60)


class Watcher(events.FileSystemEventHandler):
    def __init__(self, settings: Settings, folders: Folders, syncs: Syncs) -> None:
        self.settings = settings
        self.folders = folders
        self.syncs = syncs
        self._touched: dict[str, float] = {}
        self._lock, self._woken = threading.Lock(), threading.Event()
        self._observer, self._watched = Observer(), {}  # type: ignore[var-annotated]
        self._next_scan = self._storm_began = 0.0
        self._patience = STORM_PATIENCE[0]

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        if isinstance(event, events.EventsLostEvent):
            self._next_scan = 0
        elif not isinstance(event, _NOT_CHANGES):
            for path in filter(None, (event.src_path, event.dest_path)):
                self._touch(*self.folders.scopes_at(os.fsdecode(path)))

    def run(self) -> None:
        self._observer.start()
        while True:
            try:
                self._follow_roots()
                announce_ready("watcher")
                self._step()
            except (Overloaded, *STORAGE_ERRORS) as error:
                log.warning("changes cannot be queued yet: %s", error)
                self._next_scan = time.monotonic() + 2
            if self._touched:
                time.sleep(self.settings.settle_seconds / 6)
            else:
                self._woken.wait(1)
                self._woken.clear()

    def _touch(self, *scopes: str) -> None:
        with self._lock:
            self._touched.update(dict.fromkeys(scopes, time.monotonic()))
        self._woken.set()

    def _follow_roots(self) -> None:
        """A root that was replaced or remounted sends no events until it is watched anew."""
        for root in (self.settings.documents, *self.settings.folders.values()):
            identity, watch = self._watched.get(root, (None, None))
            if identity != (current := mirror.identity(root)):
                if watch:
                    with suppress(KeyError):
                        self._observer.unschedule(watch)
                self._watched[root] = current, self._schedule(root) if current else None
                self._next_scan = 0

    def _schedule(self, root: Path) -> object:
        try:
            return self._observer.schedule(self, str(root), recursive=True)
        except OSError as error:
            log.warning("%s gives no events (%s), so it is only polled", root, error)
            return None

    def _step(self) -> None:
        now = time.monotonic()
        if settled := self._settled(now):
            self.syncs.follow_outside_change(settled, self._touched)
        elif now >= self._next_scan and len(self._touched) < SMALL_FILE_COUNT:
            self._next_scan = now + self.settings.rescan_seconds
            self.syncs.follow_outside_change([EVERYTHING], self._touched)
            # However large the share, spend a hundredth of the time on scanning it at most.
            took = time.monotonic() - now
            if took > 0.1:
                self._next_scan = max(self._next_scan, now + 100 * took)
        elif not self._touched:
            self.syncs.resume_unclaimed()

    def _settled(self, now: float) -> list[str]:
        """While files pour in, gather them for longer and longer, so that they make few tasks."""
        with self._lock:
            before = now - self.settings.settle_seconds
            settled = [scope for scope, at in self._touched.items() if at <= before]
            if len(self._touched) - len(settled) < 3:
                self._storm_began, self._patience = now, STORM_PATIENCE[0]
            elif now < self._storm_began + self._patience:
                return []
            else:
                self._storm_began = now
                self._patience = min(2 * self._patience, STORM_PATIENCE[1])
            for scope in settled:
                del self._touched[scope]
        return settled


def main() -> None:
    app = App(join("watcher", durable=False))
    Watcher(app.settings, app.folders, app.syncs).run()
