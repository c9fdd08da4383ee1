"""Files that were deleted or replaced through the API."""

import os
from typing import NamedTuple

from pydantic import BaseModel, Field

from ragq import task_types
from ragq.language import message
from ragq.operations.access import Caller
from ragq.operations.searching import SearchedPage
from ragq.operations.syncs import Syncs
from ragq.pipelines.ingest.job import IngestJob
from ragq.queue import Queue
from ragq.shapes import timestamp
from ragq.store.files import Files, in_trash
from ragq.store.folders import Folders


class TrashItem(BaseModel):
    id: str
    path: str
    size: int
    deleted_at: str
    is_place_taken: bool
    """Whether restoring it would send another file to the trash."""


class TrashQuery(SearchedPage):
    limit: int = Field(10**9, ge=1, le=10**9)
    """Left out, everything is listed."""


class TrashPage(NamedTuple):
    items: list[TrashItem]
    total: int


class Trash:
    def __init__(self, folders: Folders, files: Files, syncs: Syncs, queue: Queue) -> None:
        self._folders = folders
        self._files = files
        self._syncs = syncs
        self._queue = queue

    def listing(self, caller: Caller, query: TrashQuery) -> TrashPage:
        found = [item for item in in_trash(caller.collections) if query.matches(item.path)]
        items = [
            TrashItem(
                id=item.id,
                path=item.path,
                size=item.size,
                deleted_at=timestamp(item.deleted_at),
                is_place_taken=os.path.lexists(self._folders.file(item.location)),
            )
            for item in found[query.span]
        ]
        return TrashPage(items, len(found))

    def restore(self, caller: Caller, item_id: str) -> str:
        """Put a file back, and give the id of the task that indexes it."""
        (item,) = in_trash(caller.collections, item_id)
        self._folders.writable(item.collection)
        self._files.restore(item)
        job = IngestJob(scopes=[item.location], is_upload=True)
        description = message("restore_task", path=item.path)
        return self._syncs.follow_own_change(task_types.UPLOAD, job, description, item.collection)

    def purge(self, caller: Caller, item_id: str | None) -> str:
        """Destroy one item, or all. Gives the id of the task that clears their text away."""
        self._files.purge(in_trash(caller.collections, item_id))
        job = IngestJob(scopes=[], rebuild=True)
        return self._queue.submit(
            task_types.WATCH, job, message("purge_task"), caller.collections
        ).id
