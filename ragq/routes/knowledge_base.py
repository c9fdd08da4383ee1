"""Collections and documents as the chat protocol's set-up scripts see them."""

from pathlib import PurePosixPath
from typing import Literal

from pydantic import BaseModel, Field

from ragq.access import Role
from ragq.routes import collections
from ragq.routes.base import Call, route
from ragq.routes.documents import remove
from ragq.routes.forms import form_schema
from ragq.routes.uploads import upload_one
from ragq.shapes import Camel, Input, Limit, Name
from ragq.store import documents, facts
from ragq.store.documents import Document

Status = Literal["pending", "running", "success", "failed"]
_STATUS: dict[str, Status] = {
    "pending": "pending",
    "indexing": "running",
    "ready": "success",
    "failed": "failed",
}


class NewBase(Input, Camel):
    name: Name
    collection_name: Name | None = None


class Paging(Input):
    current: int = Field(1, ge=1, le=10**6)
    size: Limit = 10

    @property
    def offset(self) -> int:
        return (self.current - 1) * self.size


class Base(Camel):
    id: str
    name: str
    collection_name: str
    document_count: int


class Bases(BaseModel):
    records: list[Base]
    total: int


class Doc(Camel):
    id: str
    kb_id: str
    doc_name: str
    status: Status
    chunk_count: int
    error: str | None


class Docs(BaseModel):
    records: list[Doc]
    total: int


def _doc(document: Document) -> Doc:
    return Doc(
        id=str(document.id),
        kb_id=document.collection,
        doc_name=PurePosixPath(document.path).name,
        status=_STATUS[document.status],
        chunk_count=document.chunk_count,
        error=document.error,
    )


def _find(call: Call, doc_id: str) -> Document:
    is_number = doc_id.isascii() and doc_id.isdecimal() and len(doc_id) < 18
    return documents.find(int(doc_id) if is_number else doc_id, call.caller.collections)


@route("POST /knowledge-base", Role.EDITOR, 2001)
def create_base(call: Call, body: NewBase) -> str:
    """Make a collection. Its id is its name."""
    name = body.collection_name or body.name
    collections.create_collection(call, collections.NewCollection(name=name))
    facts.collection_label(name).set(body.name)
    return name


@route("GET /knowledge-base", Role.READER)
def list_bases(call: Call, query: Paging) -> Bases:
    """The collections, a page at a time."""
    found = collections.list_collections(call).collections
    records = [
        Base(
            id=each.name,
            name=facts.collection_label(each.name).get(),
            collection_name=each.name,
            document_count=each.document_count,
        )
        for each in found[query.offset :][: query.size]
    ]
    return Bases(records=records, total=len(found))


@route("DELETE /knowledge-base/<name>", Role.EDITOR, 2004)
def delete_base(call: Call, query: collections.Removal, name: str) -> None:
    """Remove a collection. If it holds documents this needs `force`."""
    collections.delete_collection(call, query, name)


@route("POST /knowledge-base/<name>/docs/upload", Role.EDITOR, 2002, accepts=form_schema("file"))
def upload_doc(call: Call, name: str) -> Doc:
    """Save a file and start indexing it."""
    call.collections([name])
    return _doc(documents.find(upload_one(call, name).file.path))


@route("GET /knowledge-base/<name>/docs", Role.READER)
def list_docs(call: Call, query: Paging, name: str) -> Docs:
    """A collection's documents, a page at a time."""
    found, total = documents.listing(call.collections([name]), query.size, query.offset)
    return Docs(records=list(map(_doc, found)), total=total)


@route("POST /knowledge-base/docs/<doc_id>/chunk", Role.EDITOR)
def chunk_doc(call: Call, doc_id: str) -> None:
    """Confirm that the document exists. Its upload has already queued its indexing."""
    _find(call, doc_id)


@route("DELETE /knowledge-base/docs/<doc_id>", Role.EDITOR, 2004)
def delete_doc(call: Call, doc_id: str) -> None:
    """Move a file to the trash."""
    remove(call, _find(call, doc_id))
