"""Read a task's unread documents into chunk rows."""

import time
from collections import deque
from concurrent.futures import FIRST_COMPLETED, Future, wait
from types import TracebackType
from typing import Any

from ragq import readers
from ragq.errors import RagqError
from ragq.pipelines.ingest import mirror
from ragq.pipelines.ingest.indexing import Indexer
from ragq.pipelines.progress import Progress
from ragq.readers import Parsed
from ragq.readers.isolation import Readers
from ragq.store import documents
from ragq.store.documents import Known
from ragq.store.files import Files

QUICK_SECONDS = 1.5
INDEX_EVERY_SECONDS = 2
READING_PERCENT, SCANS_FROM_PERCENT = 15, 60


class Reading:
    def __init__(self, files: Files, pool: Readers, indexer: Indexer, progress: Progress) -> None:
        self.files = files
        self.folders = files.folders
        self.pool = pool
        self.indexer = indexer
        self.progress = progress
        self.span_of_vectors = (READING_PERCENT, 99)
        self._scans: dict[int, tuple[Known, Parsed]] = {}

    def __enter__(self) -> "Reading":
        return self

    def __exit__(self, error: type | None, _: object, __: TracebackType | None) -> None:
        if self.progress.quick and error is None:
            self.pool.stop_if_swollen()
        else:
            self.pool.stop()

    def read_texts(self) -> None:
        total = documents.claimed_count(self.progress.task_id)
        # A file can change, or be put back, while it is read; so look again until none is left.
        while unread := self._unread():
            self._read(unread, total)
        if self._scans:
            self.span_of_vectors = (READING_PERCENT, SCANS_FROM_PERCENT)

    def read_scans(self) -> None:
        if not self._scans:
            return
        self.progress.take_time()
        done = 0
        total = sum(len(parsed.unrecognised_pages) for _, parsed in self._scans.values())
        for document, parsed in self._scans.values():
            file = self.folders.file(document.location)
            recognised = documents.scanned_pages(parsed.digest)
            try:
                for page in parsed.unrecognised_pages:
                    message = f"{document.path}: 第 {page} 页"
                    self.progress.report(
                        "识别扫描页", done, total, message, (SCANS_FROM_PERCENT, 95)
                    )
                    if page not in recognised:
                        recognised[page] = self._await(readers.recognise, file, page)
                        documents.save_scanned_page(parsed.digest, page, recognised[page])
                    done += 1
                self._save(document, self._await(readers.parse, file, self.pool.limits, recognised))
            except RagqError as error:
                self._fail(document, error)
            self.indexer.index_terms(self.progress)
        self._scans.clear()
        self.read_texts()
        self.read_scans()
        self.span_of_vectors = (95, 99)

    def _unread(self) -> list[Known]:
        unread = documents.unread(self.progress.task_id)
        return [document for document in unread if document.id not in self._scans]

    def _read(self, unread: list[Known], total: int) -> None:
        waiting, done = deque(unread), total - len(unread)
        in_flight: dict[Future[Parsed], Known] = {}
        started = indexed = time.monotonic()
        while waiting or in_flight:
            while waiting and len(in_flight) < 2 * self.pool.size:
                document = waiting.popleft()
                file = self.folders.file(document.location)
                in_flight[self.pool.submit(readers.parse, file, self.pool.limits, {})] = document
            for future in wait(in_flight, 0.1, FIRST_COMPLETED).done:
                document, done = in_flight.pop(future), done + 1
                try:
                    self._save(document, future.result())
                except RagqError as error:
                    self._fail(document, error)
            if not (waiting or in_flight):
                break
            current = next(iter(in_flight.values()), document)
            self.progress.report("处理文件", done, total, current.path, (0, READING_PERCENT))
            if time.monotonic() > started + QUICK_SECONDS:
                self.progress.take_time()
            if time.monotonic() > indexed + INDEX_EVERY_SECONDS:
                self.indexer.index_terms(self.progress)
                indexed = time.monotonic()

    def _await(self, *call: Any) -> Any:
        """A page is never dropped half-read, or urgent work could starve a scan for ever."""
        return self.pool.submit(*call).result()

    def _save(self, document: Known, parsed: Parsed) -> None:
        if parsed.unrecognised_pages:
            self._scans[document.id] = document, parsed
            return
        with self.progress.in_hand(document.location):
            documents.save_reading(document, parsed.digest, parsed.passages)

    def _fail(self, document: Known, error: RagqError) -> None:
        folders, files, location = self.folders, self.files, document.location
        change = mirror.compare(folders, [location])
        if change.gone or change.missing:
            mirror.apply(folders, change)
            return
        is_current = documents.save_failure(document, str(error))
        # A file that is still being written is left alone: the watcher will bring it back.
        if is_current and not change.changed and files.put_back_standby(location):
            mirror.apply(folders, mirror.compare(folders, [location]))
