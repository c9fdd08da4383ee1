"""Reading a task's unread documents into chunk rows."""

import errno
import os
import time
from collections import Counter, deque
from concurrent.futures import FIRST_COMPLETED, Future, wait
from types import TracebackType
from typing import Self

from ragq import readers
from ragq.errors import RagqError
from ragq.language import message
from ragq.pipelines.ingest import mirror
from ragq.pipelines.ingest.indexing import Indexer
from ragq.pipelines.progress import Progress
from ragq.readers import Parsed
from ragq.readers.isolation import Readers
from ragq.store import claims, pictures, readings
from ragq.store.documents import Known
from ragq.store.files import Files
from ragq.store.readings import HowRead

QUICK_SECONDS = 1.5
INDEX_EVERY_SECONDS = 2
POLL_SECONDS = 0.1
TRIES_AT_A_VANISHING_FILE = 5

# Each step's part of the task's progress, in percent.
TEXTS_SPAN = (0, 15)
VECTORS_SPAN = (15, 99)
VECTORS_SPAN_BEFORE_PICTURES = (15, 60)
PICTURES_SPAN = (60, 95)
VECTORS_SPAN_AFTER_PICTURES = (95, 99)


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
        self._times_vanished = Counter[int]()
        self._pictures_done = self._picture_count = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type | None, _: object, __: TracebackType | None) -> None:
        if self.progress.quick and error is None:
            self.pool.stop_if_swollen()  # the next upload should find a reader waiting
        else:
            self.pool.stop()

    def read_texts(self) -> None:
        """Read all that needs no OCR, and leave the pictures for `read_pictures`."""
        task_id = self.progress.task_id
        total = claims.document_count(task_id)
        # A file can change, move or be put back while it is read, so look again until none is left.
        while unread := claims.unread(task_id):
            self._read(unread, total)
        if claims.awaiting_pictures(task_id):
            self.span_of_vectors = VECTORS_SPAN_BEFORE_PICTURES

    def read_pictures(self) -> None:
        """Finish the documents that have pictures, and read any that change meanwhile."""
        while waiting := claims.awaiting_pictures(self.progress.task_id):
            self._pictures_done = 0
            self._picture_count = pictures.count([document.id for document in waiting])
            for document in waiting:
                try:
                    self._read_with_pictures(document)
                except RagqError as error:
                    self._fail(document, error)
                self.indexer.index_terms(self.progress)
            self.read_texts()
            self.span_of_vectors = VECTORS_SPAN_AFTER_PICTURES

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

    def _read_with_pictures(self, document: Known) -> None:
        """Recognise the pictures that have not been yet, and then read the file with their text."""
        file = self.folders.file(document.location)
        recognised = pictures.texts(document.id)
        for key, text in recognised.items():
            if text is None:
                text = recognised[key] = self._recognise(document, key)
            if text is not None:
                pictures.save_text(document.id, key, text)
            self._pictures_done += 1
        whole = self.pool.submit(readers.parse, file, self.pool.limits, recognised).result()
        self._save(document, whole)

    def _recognise(self, document: Known, key: str) -> str | None:
        self.progress.take_time()
        stage, done, total = message("ingest_recognising"), self._pictures_done, self._picture_count
        self.progress.report(stage, done, total, document.path, PICTURES_SPAN)
        file = self.folders.file(document.location)
        try:
            # A picture is never dropped half-read, or urgent work could starve a scan for ever.
            return self.pool.submit(readers.recognise, file, self.pool.limits, key).result()
        except RagqError:
            if not document.chunk_count or not file.exists():
                raise
            return None  # one picture that hangs or crashes OCR does not fail the document's text

    def _save(self, document: Known, parsed: Parsed) -> None:
        awaits_pictures = bool(parsed.unread_pictures)
        if parsed.pictures or document.digest:
            pictures.expect(document.id, parsed.pictures, parsed.reader_version)
        # If this very content is searched already, its chunks may have the text of its pictures.
        is_searched = parsed.digest == document.digest
        if awaits_pictures and (is_searched or not parsed.passages):
            readings.await_pictures(document)
            return
        how = HowRead(parsed.reader_version, list(parsed.notes), awaits_pictures)
        with self.progress.in_hand(document.location):
            readings.save_reading(document, parsed.digest, parsed.passages, how)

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
        version = readers.reader_version(location)
        if document.chunk_count and not (document.unread or document.failed):
            note = message("unread_again", cause=str(error))
            readings.keep_older_reading(document, HowRead(version, [note]))
            return
        is_current = readings.save_failure(document, str(error), version)
        # A file that is still being written is left alone: the watcher will bring it back.
        is_being_written = bool(change.modified or change.touched)
        if is_current and not is_being_written and self.files.put_back_standby(location):
            mirror.apply(self.folders, mirror.compare(self.folders, [location]))
