"""Uploading files. Each is on disk, whole and synced, before its task is submitted."""

import re
import threading
from dataclasses import dataclass
from typing import IO, Literal
from weakref import WeakValueDictionary

from pydantic import BaseModel, Field

from ragq import task_types
from ragq.errors import BadRequest, Conflict, RagqError
from ragq.language import message
from ragq.language.translatable import Translatable
from ragq.operations.access import Caller
from ragq.operations.collections import Collections
from ragq.operations.documents import DocumentView, view_of
from ragq.operations.syncs import IngestType, Syncs
from ragq.pipelines.ingest.job import IngestJob
from ragq.queue import Queue, RequestKey
from ragq.readers import check_file
from ragq.readers.blocks import Limits
from ragq.shapes import Input, is_none
from ragq.store import documents, readings
from ragq.store.files import Files
from ragq.store.folders import Folders, location_of


@dataclass(frozen=True)
class IncomingFile:
    name: str
    """As the sender gave it, perhaps with the folders before it."""
    size: int
    content: IO[bytes]


class Placement(Input):
    """Where in a collection the files of a batch go."""

    folder: str = Field("", max_length=800)
    """Its steps are joined by slashes. It is made if it is not there."""
    replace: bool = True
    """If false, a file whose place is taken is refused."""


class SavedFile(BaseModel):
    filename: str
    collection: str
    path: str
    size: int
    replaced: bool


class Uploaded(BaseModel):
    file: SavedFile
    sync_status: Translatable
    task_id: str


class Outcome(BaseModel):
    filename: str
    status: Literal["success", "error"]
    path: str | None = Field(None, exclude_if=is_none)
    message: Translatable | None = Field(None, exclude_if=is_none)
    reason: str | None = Field(None, exclude_if=is_none)
    """A code for why the file was refused."""


class BatchUploaded(BaseModel):
    results: list[Outcome]
    success_count: int
    total: int
    task_id: str | None = Field(None, exclude_if=is_none)


@dataclass
class _Upload:
    """One request's files, as they are saved."""

    task_type: IngestType
    collection: str
    folder: str
    """The path of the folder that the files go to, which starts with the collection."""
    scope: str
    may_replace: bool
    request: RequestKey | None
    first_task_id: str | None
    """Set when the request repeats an earlier one. Nothing is written then."""
    locations: list[str]


class Uploads:
    def __init__(
        self,
        folders: Folders,
        files: Files,
        collections: Collections,
        syncs: Syncs,
        queue: Queue,
        limits: Limits,
    ) -> None:
        self._folders = folders
        self._files = files
        self._collections = collections
        self._syncs = syncs
        self._queue = queue
        self._limits = limits
        self._locks = WeakValueDictionary[str, threading.Lock]()
        self._locks_guard = threading.Lock()

    def one(
        self, caller: Caller, collection: str, file: IncomingFile, request: RequestKey | None
    ) -> Uploaded:
        """Save a file and start indexing it."""
        with self._lock_for(request):
            upload = self._begin(caller, task_types.UPLOAD, collection, request, Placement())
            saved = self._save(upload, file)
            task_id = self._start_task(upload, message("upload_task", name=saved.filename))
        return Uploaded(file=saved, sync_status=message("upload_saved"), task_id=task_id)

    def into_existing(
        self, caller: Caller, collection: str, file: IncomingFile, request: RequestKey | None
    ) -> DocumentView:
        """Do the same for a collection that must exist already, and give the new document."""
        self._collections.covered(caller, [collection])
        uploaded = self.one(caller, collection, file, request)
        return view_of(documents.find(uploaded.file.path))

    def batch(
        self,
        caller: Caller,
        collection: str,
        files: list[IncomingFile],
        request: RequestKey | None,
        placement: Placement | None = None,
    ) -> BatchUploaded:
        """Save the files that are acceptable, and start one task that indexes them."""
        with self._lock_for(request):
            upload = self._begin(
                caller, task_types.BATCH_UPLOAD, collection, request, placement or Placement()
            )
            results = [self._try_to_save(upload, file) for file in files]
            count = len(upload.locations)
            description = message("batch_upload_task", count=count)
            task_id = self._start_task(upload, description) if count else None
        return BatchUploaded(
            results=results, success_count=count, total=len(files), task_id=task_id
        )

    def _lock_for(self, request: RequestKey | None) -> threading.Lock:
        """Requests with one key take turns, so that the second is refused before it writes."""
        if request is None:
            return threading.Lock()
        with self._locks_guard:
            return self._locks.setdefault(request.key, threading.Lock())

    def _begin(
        self,
        caller: Caller,
        task_type: IngestType,
        collection: str,
        request: RequestKey | None,
        placement: Placement,
    ) -> _Upload:
        caller.require_collections([collection])
        folder, scope = collection, self._folders.writable(collection)
        for step in filter(None, placement.folder.split("/")):
            folder, scope = (
                f"{folder}/{step}",
                f"{scope}/{location_of(self._folders.check_name(step))}",
            )
            on_disk = self._folders.file(scope)
            if on_disk.is_symlink() or on_disk.is_file():  # a link could lead out of the collection
                raise BadRequest(message("upload_folder_unusable", path=folder))
        first = self._queue.first_task_of(request)
        if first is None:
            self._queue.check_room(task_type)
        first_task_id = first.id if first else None
        return _Upload(
            task_type, collection, folder, scope, placement.replace, request, first_task_id, []
        )

    def _try_to_save(self, upload: _Upload, file: IncomingFile) -> Outcome:
        try:
            saved = self._save(upload, file)
        except RagqError as error:
            return Outcome(
                filename=file.name, status="error", message=str(error), reason=error.reason
            )
        return Outcome(filename=saved.filename, status="success", path=saved.path)

    def _save(self, upload: _Upload, file: IncomingFile) -> SavedFile:
        without_folders = re.split(r"[/\\]", file.name)[-1].strip()
        name = self._folders.check_name(without_folders)
        check_file(name, file.size, self._limits)
        location = f"{upload.scope}/{location_of(name)}"
        if location in upload.locations:
            raise BadRequest(message("upload_name_repeated"))
        path = f"{upload.folder}/{name}"
        replaced = upload.first_task_id is None and self._write(upload, path, location, file)
        upload.locations.append(location)
        return SavedFile(
            filename=name,
            collection=upload.collection,
            path=path,
            size=file.size,
            replaced=replaced,
        )

    def _write(self, upload: _Upload, path: str, location: str, file: IncomingFile) -> bool:
        """Put a file in its place, and say whether it replaced one."""
        if not upload.may_replace and self._folders.file(location).exists():
            raise Conflict(message("upload_would_replace", path=path))
        replaced = self._files.write(location, file.content)
        if replaced:
            readings.forget_failed_replacements([location])
        return replaced

    def _start_task(self, upload: _Upload, description: str) -> str:
        job = IngestJob(scopes=upload.locations, reread="failed", is_upload=True)
        return upload.first_task_id or self._syncs.follow_own_change(
            upload.task_type, job, description, upload.collection, upload.request
        )
