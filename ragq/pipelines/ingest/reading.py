"""Reading a task's unread documents into chunk rows."""

import errno
import os
import time
from collections import Counter, deque
from concurrent.futures import FIRST_COMPLETED, Future, wait
from types import TracebackType
from typing import NamedTuple, Self

from ragq import readers
from ragq.errors import RagqError
from ragq.language import message
from ragq.pipelines.ingest import mirror
from ragq.pipelines.ingest.indexing import Indexer
from ragq.pipelines.progress import Progress
from ragq.readers import Parsed
from ragq.readers.isolation import Readers
from ragq.store import documents, scans
from ragq.store.documents import Known
from ragq.store.files import Files

QUICK_SECONDS = 1.5
INDEX_EVERY_SECONDS = 2
POLL_SECONDS = 0.1
TRIES_AT_A_VANISHING_FILE = 5

# Each step's part of the task's progress, in percent.
TEXTS_SPAN = (0, 15)
VECTORS_SPAN = (15, 99)
VECTORS_SPAN_BEFORE_SCANS = (15, 60)
SCANS_SPAN = (60, 95)
VECTORS_SPAN_AFTER_SCANS = (95, 99)


class _Scan(NamedTuple):
    """A document that has pages without text, which OCR must read."""

    document: Known
    parsed: Parsed


class Reading:
    """One attempt at reading a task's documents. Leaving its `with` block frees the readers."""

    def __init__(self, files: Files, pool: Readers, indexer: Indexer, progress: Progress) -> None:
        self.files = files
        self.folders = files.folders
        self.pool = pool
        self.indexer = indexer
        self.progress = progress
        self.span_of_vectors = VECTORS_SPAN
        """The part of the progress that is left for embedding what has just been read."""
        self._scans: dict[int, _Scan] = {}
        self._times_vanished = Counter[int]()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type | None, _: object, __: TracebackType | None) -> None:
        if self.progress.quick and error is None:
            self.pool.stop_if_swollen()  # the next upload should find a reader waiting
        else:
            self.pool.stop()

    def read_texts(self) -> None:
        """Read the documents that need no OCR, and set the others aside for `read_scans`."""
        total = documents.claimed_count(self.progress.task_id)
        # A file can change, move or be put back while it is read, so look again until none is left.
        while unread := self._unread():
            self._read(unread, total)
        if self._scans:
            self.span_of_vectors = VECTORS_SPAN_BEFORE_SCANS

    def read_scans(self) -> None:
        """Read the documents that were set aside, and any that change meanwhile."""
        while self._scans:
            self.progress.take_time()
            done = 0
            total = sum(len(scan.parsed.unrecognised_pages) for scan in self._scans.values())
            for scan in self._scans.values():
                try:
                    self._read_scan(scan, done, total)
                except RagqError as error:
                    self._fail(scan.document, error)
                done += len(scan.parsed.unrecognised_pages)
                self.indexer.index_terms(self.progress)
            self._scans.clear()
            self.read_texts()
            self.span_of_vectors = VECTORS_SPAN_AFTER_SCANS

    def _unread(self) -> list[Known]:
        unread = documents.unread(self.progress.task_id)
        return [document for document in unread if document.id not in self._scans]

    def _read(self, unread: list[Known], total: int) -> None:
        """Keep every reader busy, and save each result as it comes."""
        waiting = deque(unread)
        in_flight: dict[Future[Parsed], Known] = {}
        started_at = indexed_at = time.monotonic()
        while True:
            while waiting and len(in_flight) < 2 * self.pool.size:
                document = waiting.popleft()
                file = self.folders.file(document.location)
                in_flight[self.pool.submit(readers.parse, file, self.pool.limits, {})] = document
            for future in wait(in_flight, POLL_SECONDS, FIRST_COMPLETED).done:
                document = in_flight.pop(future)
                try:
                    self._save(document, future.result())
                except RagqError as error:
                    self._fail(document, error)
            if not (waiting or in_flight):
                return
            done = total - len(waiting) - len(in_flight)
            current = next(iter(in_flight.values()), document)
            self.progress.report(message("ingest_reading"), done, total, current.path, TEXTS_SPAN)
            if time.monotonic() > started_at + QUICK_SECONDS:
                self.progress.take_time()
            if time.monotonic() > indexed_at + INDEX_EVERY_SECONDS:
                self.indexer.index_terms(self.progress)
                indexed_at = time.monotonic()

    def _read_scan(self, scan: _Scan, done_before: int, total: int) -> None:
        """Recognise the pages that have not been yet, and then read the file with their text."""
        document, parsed = scan
        file = self.folders.file(document.location)
        recognised = scans.pages(parsed.digest)
        for done, page in enumerate(parsed.unrecognised_pages, start=done_before):
            place = message("ingest_page", path=document.path, page=page)
            self.progress.report(message("ingest_recognising"), done, total, place, SCANS_SPAN)
            if page not in recognised:
                # A page is never dropped half-read, or urgent work could starve a scan for ever.
                recognised[page] = self.pool.submit(readers.recognise, file, page).result() or ""
                scans.save_page(parsed.digest, page, recognised[page])
        whole = self.pool.submit(readers.parse, file, self.pool.limits, recognised).result()
        self._save(document, whole)

    def _save(self, document: Known, parsed: Parsed) -> None:
        if parsed.unrecognised_pages:
            self._scans[document.id] = _Scan(document, parsed)
            return
        with self.progress.in_hand(document.location):
            documents.save_reading(document, parsed.digest, parsed.passages)

    def _fail(self, document: Known, error: RagqError) -> None:
        """Record a failure, unless the cause is that the file was moved or deleted."""
        location = document.location
        change = mirror.compare(self.folders, [location])
        if change.moved or change.gone or change.missing:
            mirror.apply(self.folders, change)
            return
        if os.strerror(errno.ENOENT) in str(error):
            # Its folder was renamed, and renamed back. It stays unread, and so is tried again.
            self._times_vanished[document.id] += 1
            if self._times_vanished[document.id] < TRIES_AT_A_VANISHING_FILE:
                return
        is_current = documents.save_failure(document, str(error))
        # A file that is still being written is left alone: the watcher will bring it back.
        is_being_written = bool(change.modified or change.touched)
        if is_current and not is_being_written and self.files.put_back_standby(location):
            mirror.apply(self.folders, mirror.compare(self.folders, [location]))
