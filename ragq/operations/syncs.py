"""Bringing the database into line with the folders, and starting the tasks that index the change."""

from collections.abc import Container, Iterable
from pathlib import Path

from ragq import task_types
from ragq.language import message
from ragq.operations.access import Caller
from ragq.operations.collections import Collections
from ragq.pipelines.ingest import mirror
from ragq.pipelines.ingest.job import SMALL_FILE_COUNT, IngestJob, IngestResult
from ragq.queue import Queue, RequestKey
from ragq.store import claims, documents
from ragq.store.database import db
from ragq.store.folders import Folders, identity
from ragq.task_types import TaskType

IngestType = TaskType[IngestJob, IngestResult]
EVERYTHING = ""
"""The scope that holds every folder."""


class Syncs:
    def __init__(self, folders: Folders, collections: Collections, queue: Queue) -> None:
        self._folders = folders
        self._collections = collections
        self._queue = queue

    def sync(
        self,
        caller: Caller,
        collection: str | None,
        confirm_removal: bool,
        request: RequestKey | None,
    ) -> str:
        """Start comparing one collection, or all the caller's. Gives the task's id."""
        among = self._collections.covered(caller, [collection] if collection else None)
        scopes = [EVERYTHING] if among is None else self._scopes_of(among)
        job = IngestJob(scopes=scopes, confirm_removal=confirm_removal)
        return self._queue.submit(task_types.SYNC, job, message("sync_task"), among, request).id

    def reindex(self, caller: Caller, collection: str, request: RequestKey | None) -> str:
        """Start reading a collection's files again and rebuilding the index."""
        among = self._collections.covered(caller, [collection])
        job = IngestJob(scopes=self._scopes_of([collection]), reread="all", rebuild=True)
        description = message("reindex_task", name=collection)
        return self._queue.submit(task_types.REINDEX, job, description, among, request).id

    def follow_own_change(
        self,
        task_type: IngestType,
        job: IngestJob,
        description: str,
        collection: str,
        request: RequestKey | None = None,
    ) -> str:
        """Start indexing files that ragq itself has just changed. The listing is right at once."""
        # Comparing reads the disk, so it is done before the write lock is taken.
        scopes = self._folders.widen(job.scopes)
        difference = mirror.compare(
            self._folders, job.scopes, job.reread, confirm_removal=job.confirm_removal
        )
        # A long document is deleted in several short transactions, so that is done first too.
        documents.forget(difference.gone)
        with db.atomic():
            changes = mirror.apply(self._folders, difference)
            task = self._queue.submit(task_type, job, description, [collection], request)
            mirror.hand_over(task.id, scopes, changes)
        return task.id

    def watched_folders(self) -> dict[Path, str | None]:
        """Give each folder to watch, with a text that changes when it is replaced or remounted."""
        roots = (self._folders.documents, *self._folders.mapped.values())
        return {root: identity(root) for root in roots}

    def scopes_changed_by(self, paths: Iterable[str]) -> list[str]:
        """Give the scopes to compare after a change at these paths on disk."""
        return [scope for path in paths for scope in self._folders.scopes_at(path)]

    def follow_outside_change(self, scopes: list[str], still_changing: Container[str]) -> None:
        """Start indexing whatever differs from the database in these scopes, if anything does."""
        difference = mirror.compare(self._folders, scopes, skipping=still_changing)
        if locations := difference.locations():
            # Recording the change now keeps the next scan from finding, and queueing, it again.
            self._start_watch_task(locations, mirror.apply(self._folders, difference))

    def resume_unclaimed(self) -> None:
        """Start a task for the unfinished documents that no task is seeing to."""
        if locations := claims.unclaimed():
            self._start_watch_task(locations, mirror.Changes(documents_processed=len(locations)))

    def _start_watch_task(self, locations: list[str], changes: mirror.Changes) -> None:
        job = IngestJob(scopes=locations)
        description = message("watch_task", count=len(locations))
        collections = {self._folders.collection_at(location) for location in locations}
        bulk = len(locations) > SMALL_FILE_COUNT
        with db.atomic():
            task = self._queue.submit(task_types.WATCH, job, description, collections, bulk=bulk)
            mirror.hand_over(task.id, locations, changes)

    def _scopes_of(self, collections: Iterable[str]) -> list[str]:
        return [scope for name in collections for scope in self._folders.scopes_of(name)]
