"""Documents: the listing, their chunks and files, and deleting them."""

from collections import defaultdict
from pathlib import PurePosixPath
from typing import IO, Annotated

from pydantic import BaseModel, BeforeValidator, Field

from ragq import task_types
from ragq.errors import BadRequest, NoSuchFile
from ragq.language import message
from ragq.language.translatable import Translatable
from ragq.operations.access import Caller
from ragq.operations.collections import Collections
from ragq.operations.syncs import Syncs
from ragq.pipelines.ingest import mirror
from ragq.pipelines.ingest.job import IngestJob
from ragq.queue import Queue
from ragq.shapes import Limit, Name, Page, is_none
from ragq.store import chunks, documents, readings
from ragq.store.documents import Document, Status
from ragq.store.files import Files
from ragq.store.folders import Folders, location_of

DocumentKey = str | int
"""A document's path, or its id."""
Paths = Annotated[
    list[Annotated[str, Field(min_length=1, max_length=5000)]],
    BeforeValidator(lambda paths: [paths] if isinstance(paths, str) else paths),
    Field(min_length=1, max_length=1000),
]
"""One path of a document or a folder, or a list of them."""


class DocumentQuery(Page):
    collection: Name | None = None
    status: Status | None = None
    limit: Limit = 1000


class DocumentView(BaseModel):
    id: int = Field(exclude=True)
    collection: str
    path: str
    filename: str
    size: int
    status: Status
    error: Translatable | None
    notes: list[Translatable]
    """What the file holds that was not read."""
    chunk_count: int
    failed_replacement: Translatable | None = Field(None, exclude_if=is_none)
    """Why the file that was last uploaded in its place could not be read."""


class DocumentList(BaseModel):
    documents: list[DocumentView]
    total: int


class ChunkView(BaseModel):
    id: str
    text: str
    page: int | None
    section: str


class ChunkList(BaseModel):
    chunks: list[ChunkView]
    total: int


class Deleted(BaseModel):
    path: str
    task_id: str


class DeletedMany(BaseModel):
    count: int
    task_ids: list[str]
    """One for each collection."""


def view_of(document: Document) -> DocumentView:
    return DocumentView(**vars(document), filename=PurePosixPath(document.path).name)


class Documents:
    def __init__(
        self, folders: Folders, files: Files, collections: Collections, syncs: Syncs, queue: Queue
    ) -> None:
        self._folders = folders
        self._files = files
        self._collections = collections
        self._syncs = syncs
        self._queue = queue

    def listing(self, caller: Caller, query: DocumentQuery) -> DocumentList:
        among = self._collections.covered(caller, [query.collection] if query.collection else None)
        found, total = documents.listing(among, query.limit, query.offset, query.status)
        return DocumentList(documents=[view_of(document) for document in found], total=total)

    def get(self, caller: Caller, key: DocumentKey) -> DocumentView:
        return view_of(documents.find(key, caller.collections))

    def chunks(self, caller: Caller, key: DocumentKey) -> ChunkList:
        views = [
            ChunkView(id=chunk.public_id, text=chunk.text, page=chunk.page, section=chunk.section)
            for chunk in chunks.of_document(documents.find(key, caller.collections).id)
        ]
        return ChunkList(chunks=views, total=len(views))

    def open(self, caller: Caller, key: DocumentKey) -> IO[bytes]:
        """Open the document's file, for the caller to close."""
        document = documents.find(key, caller.collections)
        if not self._folders.stays_inside(document.location):
            raise NoSuchFile(message("document_not_a_file", path=document.path))
        return self._folders.file(document.location).open("rb")

    def delete(self, caller: Caller, key: DocumentKey) -> Deleted:
        """Move a file to the trash, and drop it from search at once."""
        document = documents.find(key, caller.collections)
        task_id = self._move_to_trash([document], message("delete_task", path=document.path))
        return Deleted(path=document.path, task_id=task_id)

    def delete_many(self, caller: Caller, paths: list[str]) -> DeletedMany:
        """Do the same for these documents, and for all that are in these folders."""
        found = _at_or_below(caller, paths)
        by_collection = defaultdict[str, list[Document]](list)
        for document in found:
            self._folders.writable(document.collection)  # refuse before any file is touched
            by_collection[document.collection].append(document)
        task_ids = [
            self._move_to_trash(each, message("delete_many_task", count=len(each)))
            for each in by_collection.values()
        ]
        return DeletedMany(count=len(found), task_ids=task_ids)

    def dismiss_failed_replacements(self, caller: Caller, paths: list[str]) -> None:
        readings.forget_failed_replacements(each.location for each in _at_or_below(caller, paths))

    def _move_to_trash(self, doomed: list[Document], description: str) -> str:
        """Delete documents of one collection, and give the id of the task that tidies the index."""
        collection = doomed[0].collection
        self._folders.writable(collection)
        self._queue.check_room(task_types.WATCH)
        for document in doomed:
            self._files.delete(document.location)
        job = IngestJob(scopes=[document.location for document in doomed], confirm_removal=True)
        return self._syncs.follow_own_change(task_types.WATCH, job, description, collection)

    def named(self, caller: Caller, name: str, among: list[str] | None) -> DocumentView:
        """Find a document by its path, or by the end of its path where only one has that."""
        name = name.replace("\\", "/").removeprefix("./").strip("/")
        allowed = self._collections.covered(caller, among)
        found = documents.ending_with(name, allowed)
        if not found:
            self._look_on_disk(name, among)
            found = documents.ending_with(name, allowed)
        found = [document for document in found if document.path == name] or found
        if not found:
            raise NoSuchFile(message("document_name_unknown", name=name))
        if len(found) > 1:
            paths = ", ".join(document.path for document in found[:5])
            raise BadRequest(message("document_name_ambiguous", name=name, paths=paths))
        return view_of(found[0])

    def _look_on_disk(self, name: str, among: list[str] | None) -> None:
        """Record a file that was copied in a moment ago, before the watcher has noticed it."""
        folders = self._folders
        if "\0" in name or any(not step or folders.is_ignored(step) for step in name.split("/")):
            return
        places = [name, *(f"{collection}/{name}" for collection in among or folders.collections())]
        mirror.apply(folders, mirror.compare(folders, map(location_of, places)))


def _at_or_below(caller: Caller, paths: list[str]) -> list[Document]:
    """Find the caller's documents at these paths and in these folders. There must be some."""
    found = documents.with_ids([each.id for each in documents.outlines(paths, caller.collections)])
    if not found:
        raise NoSuchFile(message("file_not_listed", path=paths[0]))
    return found
