"""Documents: the listing, their chunks, their files, and deleting them."""

import os
from pathlib import PurePosixPath

import bottle
from pydantic import BaseModel

from ragq.access import Role
from ragq.errors import NoSuchFile
from ragq.pipelines.ingest.job import IngestJob
from ragq.routes.base import Call, Page, download, route
from ragq.routes.uploads import start_ingest
from ragq.shapes import Limit, Name
from ragq.store import chunks, documents
from ragq.store.documents import Document, Status

# Anything else, HTML above all, is only ever a download: it must not run on our origin.
_SHOWN_IN_PLACE = {
    ".pdf": "application/pdf",
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
}
_BYTES = "application/octet-stream"


class DocumentQuery(Page):
    collection: Name | None = None
    status: Status | None = None
    limit: Limit = 1000


class DocumentView(BaseModel):
    collection: str
    path: str
    filename: str
    size: int
    status: Status
    error: str | None
    chunk_count: int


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


@route("GET /documents/list", Role.READER)
def list_documents(call: Call, query: DocumentQuery) -> DocumentList:
    """Every file in the folders, with its status or the reason that it is not searchable."""
    among = call.collections([query.collection] if query.collection else None)
    found, total = documents.listing(among, query.limit, query.offset, query.status)
    views = [DocumentView(**vars(each), filename=PurePosixPath(each.path).name) for each in found]
    return DocumentList(documents=views, total=total)


@route("GET /documents/<path:path>/chunks", Role.READER)
def list_chunks(call: Call, path: str) -> ChunkList:
    """All of a document's chunks, in order."""
    found = chunks.of_document(documents.find(path, call.caller.collections).id)
    views = [ChunkView(id=c.public_id, text=c.text, page=c.page, section=c.section) for c in found]
    return ChunkList(chunks=views, total=len(views))


@route("GET /documents/<path:path>", Role.READER, produces=[_BYTES, *_SHOWN_IN_PLACE.values()])
def get_file(call: Call, path: str) -> bottle.HTTPResponse:
    """The file itself."""
    location = documents.find(path, call.caller.collections).location
    folders = call.services.folders
    if not folders.stays_inside(location):
        raise NoSuchFile(f"{path} is not a file in its collection's folder now.")
    name, file = PurePosixPath(path), folders.file(location).open("rb")
    if media_type := _SHOWN_IN_PLACE.get(name.suffix.lower()):
        response = download(file, name.name, media_type, "inline")
        # No PDF opens in a sandbox.
        response.set_header("Content-Security-Policy", "frame-ancestors 'self'")
    else:
        response = download(file, name.name, _BYTES)
    response.content_length = os.fstat(file.fileno()).st_size
    return response


@route("DELETE /documents/<path:path>", Role.EDITOR, 2004, "文件已删除")
def delete_document(call: Call, path: str) -> Deleted:
    """Move a file to the trash. No search finds it from this moment."""
    return remove(call, documents.find(path, call.caller.collections))


def remove(call: Call, document: Document) -> Deleted:
    call.services.folders.writable(document.collection)
    call.server.queue.check_room("watch")
    call.services.files.delete(document.location)
    job = IngestJob(scopes=[document.location], confirm_removal=True)
    task = start_ingest(call, "watch", f"删除文件: {document.path}", job, document.collection)
    return Deleted(path=document.path, task_id=task.id)
