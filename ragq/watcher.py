"""Folder events to jobs. An event is only a hint to compare disk with database."""

import logging
import os
import threading
import time
from contextlib import suppress
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from ragq.app import App
from ragq.config import Settings
from ragq.errors import Overloaded
from ragq.operations.syncs import EVERYTHING, Syncs
from ragq.pipelines.ingest.job import SMALL_FILE_COUNT
from ragq.store.database import STORAGE_ERRORS
from ragq.store.folders import allow_deep_trees
from ragq.supervisor import announce_ready, join

log = logging.getLogger(__name__)
_NOT_CHANGES = (events.FileOpenedEvent, events.FileClosedNoWriteEvent, events.DirModifiedEvent)
RETRY_SECONDS = 2

# A storm is this many files changing at once. They are gathered for a time that doubles each round.
STORM_FILE_COUNT = 3
FIRST_STORM_SECONDS = 2
LONGEST_STORM_SECONDS = 60

# However large the folders are, a scan that is not quick is followed by this many times its length.
QUICK_SCAN_SECONDS = 0.1
REST_AFTER_SCAN = 100


class Watcher(events.FileSystemEventHandler):
    """Waits for changed files to settle and has them compared. Now and then it scans everything."""

    def __init__(self, settings: Settings, syncs: Syncs) -> None:
        self.settings = settings
        self.syncs = syncs
        self._observer = Observer()
        self._identities: dict[Path, str | None] = {}
        self._watches: dict[Path, ObservedWatch] = {}
        self._touched: dict[str, float] = {}
        """When each scope that has not yet settled last had an event."""
        self._lock = threading.Lock()
        self._woken = threading.Event()
        self._next_scan = 0.0
        self._storm_began = 0.0
        self._storm_seconds = FIRST_STORM_SECONDS

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        """Note the places that an event names. watchdog calls this on its own thread."""
        if isinstance(event, events.EventsLostEvent):
            self._next_scan = 0
        elif not isinstance(event, _NOT_CHANGES):
            paths = (os.fsdecode(path) for path in (event.src_path, event.dest_path) if path)
            scopes = self.syncs.scopes_changed_by(paths)
            with self._lock:
                self._touched.update(dict.fromkeys(scopes, time.monotonic()))
            self._woken.set()

    def run(self) -> None:
        """Watch until the process is stopped."""
        allow_deep_trees()
        self._observer.start()
        while True:
            try:
                self._follow_roots()
                announce_ready("watcher")
                self._step()
            except (Overloaded, *STORAGE_ERRORS) as error:
                log.warning("changes cannot be queued yet: %s", error)
                self._next_scan = time.monotonic() + RETRY_SECONDS
            if self._touched:
                time.sleep(self.settings.settle_seconds / 6)
            else:
                self._woken.wait(1)
                self._woken.clear()

    def _follow_roots(self) -> None:
        """A root that was replaced or remounted sends no events until it is watched anew."""
        for root, current in self.syncs.watched_folders().items():
            if current == self._identities.get(root):
                continue
            with suppress(KeyError):
                self._observer.unschedule(self._watches.pop(root))
            if current:
                self._watch(root)
            self._identities[root] = current
            self._next_scan = 0

    def _watch(self, root: Path) -> None:
        try:
            self._watches[root] = self._observer.schedule(self, str(root), recursive=True)
        except OSError as error:
            log.warning("%s gives no events (%s), so it is only polled", root, error)

    def _step(self) -> None:
        now = time.monotonic()
        if settled := self._take_settled(now):
            self.syncs.follow_outside_change(settled, self._touched)
        elif now >= self._next_scan and len(self._touched) < SMALL_FILE_COUNT:
            self._scan(now)
        elif not self._touched:
            self.syncs.resume_unclaimed()

    def _scan(self, now: float) -> None:
        """Compare everything, for the changes that send no event, as on a network share."""
        self._next_scan = now + self.settings.rescan_seconds
        self.syncs.follow_outside_change([EVERYTHING], self._touched)
        took = time.monotonic() - now
        if took > QUICK_SCAN_SECONDS:
            self._next_scan = max(self._next_scan, now + REST_AFTER_SCAN * took)

    def _take_settled(self, now: float) -> list[str]:
        """Return the scopes that have gone quiet. A storm's are held back, to make few tasks."""
        with self._lock:
            quiet_since = now - self.settings.settle_seconds
            settled = [scope for scope, at in self._touched.items() if at <= quiet_since]
            is_storm = len(self._touched) - len(settled) >= STORM_FILE_COUNT
            if not is_storm:
                self._storm_seconds = FIRST_STORM_SECONDS
            elif now < self._storm_began + self._storm_seconds:
                return []
            else:
                self._storm_seconds = min(2 * self._storm_seconds, LONGEST_STORM_SECONDS)
            self._storm_began = now
            for scope in settled:
                del self._touched[scope]
        return settled


def main() -> None:
    app = App(join("watcher", durable=False))
    Watcher(app.settings, app.syncs).run()
