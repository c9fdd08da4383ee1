"""The ingest task: compare, read, index keywords, then vectors. Any step can be done again."""

from functools import partial

from ragq.errors import Unreadable
from ragq.language import joined, message
from ragq.pipelines.ingest import mirror
from ragq.pipelines.ingest.indexing import Indexer
from ragq.pipelines.ingest.job import SMALL_BYTES, SMALL_FILE_COUNT, IngestJob, IngestResult
from ragq.pipelines.ingest.mirror import Changes
from ragq.pipelines.ingest.reading import Reading
from ragq.pipelines.progress import Progress
from ragq.readers.isolation import Readers
from ragq.store import claims, readings, tasks
from ragq.store.files import Files


class Ingest:
    """Makes the files in a job's scopes searchable, for an upload, a sync or the watcher."""

    def __init__(
        self, files: Files, indexer: Indexer, quick_readers: Readers, bulk_readers: Readers
    ) -> None:
        self._files = files
        self._indexer = indexer
        self._quick_readers = quick_readers
        self._bulk_readers = bulk_readers

    def run(self, job: IngestJob, progress: Progress) -> IngestResult:
        changes = progress.once(tasks.SURVEY, Changes, partial(self._survey, job, progress))
        unread = claims.unread(progress.task_id)
        if len(unread) > SMALL_FILE_COUNT or sum(each.size for each in unread) > SMALL_BYTES:
            progress.take_time()
        self._read_and_index(progress)
        if job.rebuild:
            progress.take_time()
            progress.report(message("ingest_rebuilding"), 0, 1, span=(99, 99))
            self._indexer.scrub()
        if job.is_upload:
            readings.end_standby(job.scopes)
        else:  # an upload is not kept waiting for other documents' moves
            self._indexer.writer.relabel()
        errors = claims.failures(progress.task_id)
        if job.is_upload and len(errors) >= len(job.scopes):
            raise Unreadable(joined("\n", errors))
        return IngestResult(**changes.model_dump(), errors=errors)

    def _survey(self, job: IngestJob, progress: Progress) -> Changes:
        """Record how the folders differ from the database, and claim the documents to work on."""
        progress.report(message("ingest_scanning"), 0, 0)
        folders = self._files.folders
        found = mirror.compare(folders, job.scopes, job.reread, confirm_removal=job.confirm_removal)
        changes = mirror.apply(folders, found)
        claims.add(progress.task_id, folders.widen(job.scopes))
        return changes

    def _read_and_index(self, progress: Progress) -> None:
        indexer = self._indexer
        indexer.writer.check()
        pool = self._quick_readers if progress.quick else self._bulk_readers
        with Reading(self._files, pool, indexer, progress) as reading:
            # Pictures come last: one of them takes as long as a hundred ordinary files.
            for read in (reading.read_texts, reading.read_pictures):
                read()
                indexer.index_terms(progress)
                indexer.writer.collect_dead()
                indexer.index_vectors(progress, reading.span_of_vectors)
