"""The ingest task: compare, read, index keywords, then vectors. Any step can be done again."""

from pydantic import BaseModel

from ragq.errors import Unreadable
from ragq.pipelines.ingest import mirror
from ragq.pipelines.ingest.mirror import Changes, Reread
from ragq.pipelines.progress import Progress
from ragq.services import Services
from ragq.store import documents, tasks

SMALL_FILE_COUNT = 20
SMALL_BYTES = 8 << 20


class IngestJob(BaseModel):
    scopes: list[str]
    reread: Reread = "changed"
    confirm_removal: bool = False
    is_upload: bool = False
    """An upload of which nothing can be read has failed."""
    rebuild: bool = False


class IngestResult(Changes):
    errors: list[str]


def run(services: Services, job: IngestJob, progress: Progress) -> IngestResult:
    from ragq.pipelines.ingest.care import scrub
    from ragq.pipelines.ingest.indexing import index_terms, index_vectors
    from ragq.pipelines.ingest.reading import Reading

    def survey() -> Changes:
        progress.report("扫描文件", 0, 0)
        folders = services.folders
        found = mirror.compare(folders, job.scopes, job.reread, confirm_removal=job.confirm_removal)
        changes = mirror.apply(folders, found)
        documents.claim(progress.task_id, folders.widen(job.scopes))
        return changes

    changes = progress.once(tasks.SURVEY, Changes, survey)
    unread = documents.unread(progress.task_id)
    if len(unread) > SMALL_FILE_COUNT or sum(each.size for each in unread) > SMALL_BYTES:
        progress.take_time()
    services.writer.check()
    with Reading(services, progress) as reading:
        # Scans come last: a page of OCR takes as long as a hundred ordinary files.
        for read in (reading.read_texts, reading.read_scans):
            read()
            index_terms(services, progress)
            services.writer.collect_dead()
            index_vectors(services, progress, reading.span_of_vectors)
    if job.rebuild:
        progress.take_time()
        progress.report("重建索引", 0, 1, span=(99, 99))
        scrub(services)
    if job.is_upload:
        documents.end_standby(job.scopes)
    errors = documents.failures(progress.task_id)
    if job.is_upload and len(errors) >= len(job.scopes):
        raise Unreadable("\n".join(errors))
    return IngestResult(**changes.model_dump(), errors=errors)
