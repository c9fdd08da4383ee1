"""Collections, documents and the caller, as the clients of the chat protocol see them."""

import math
from typing import Literal

from pydantic import AliasChoices, BaseModel, Field

from ragq.language.translatable import Translatable
from ragq.operations.access import Role
from ragq.operations.documents import DocumentKey, DocumentQuery, DocumentView
from ragq.routing.call import Call
from ragq.routing.forms import form_schema, read_form
from ragq.routing.route import route
from ragq.shapes import Camel, Input, Limit, Name, Submission

Status = Literal["pending", "running", "success", "failed"]
_PROTOCOL_STATUS: dict[str, Status] = {
    "pending": "pending",
    "indexing": "running",
    "ready": "success",
    "failed": "failed",
}
_UPLOAD_FORM = form_schema("file", "request_id")


class NewBase(Input, Camel):
    name: Name
    collection_name: Name | None = None


class Paging(Input):
    current: int = Field(1, ge=1, le=10**6, validation_alias=AliasChoices("current", "pageNo"))
    size: Limit = Field(10, validation_alias=AliasChoices("size", "pageSize"))

    @property
    def offset(self) -> int:
        return (self.current - 1) * self.size

    def place_in(self, total: int) -> dict[str, int]:
        """Give the fields of `Paged`, for this page of a list of this length."""
        pages = math.ceil(total / self.size)
        return {"total": total, "current": self.current, "size": self.size, "pages": pages}


class Paged(BaseModel):
    total: int
    current: int
    size: int
    pages: int


class Base(Camel):
    id: str
    name: str
    collection_name: str
    document_count: int


class Bases(Paged):
    records: list[Base]


class Doc(Camel):
    id: str
    kb_id: str
    doc_name: str
    status: Status
    chunk_count: int
    file_size: int
    enabled: bool = True
    error: Translatable | None


class Docs(Paged):
    records: list[Doc]


class CurrentUser(Camel):
    user_id: str
    username: str
    role: str
    avatar: str | None = None


@route("GET /user/me", Role.READER)
def current_user(call: Call) -> CurrentUser:
    """The caller. /auth/me says more."""
    me = call.app.logins.me(call.caller)
    name = me.username or call.caller.name
    return CurrentUser(user_id=name, username=name, role=me.role)


@route("POST /knowledge-base", Role.EDITOR, 2001)
def create_base(call: Call, body: NewBase) -> str:
    """Make a collection. Its id is its name."""
    name = body.collection_name or body.name
    return call.app.collections.create(call.caller, name, label=body.name).name


@route("GET /knowledge-base", Role.READER)
def list_bases(call: Call, query: Paging) -> Bases:
    """The collections, a page at a time."""
    found = call.app.collections.listing(call.caller)
    records = [
        Base(
            id=each.name,
            name=each.label,
            collection_name=each.name,
            document_count=each.document_count,
        )
        for each in found[query.offset : query.offset + query.size]
    ]
    return Bases(records=records, **query.place_in(len(found)))


@route("POST /knowledge-base/<name>/docs/upload", Role.EDITOR, 2002, accepts=_UPLOAD_FORM)
def upload_doc(call: Call, name: str) -> Doc:
    """Save a file in a collection that exists, and start indexing it."""
    with read_form(call) as form:
        request = call.request_key(Submission.model_validate(form.fields), form.files)
        return _doc(call.app.uploads.into_existing(call.caller, name, form.files[0], request))


@route("GET /knowledge-base/<name>/docs", Role.READER)
def list_docs(call: Call, query: Paging, name: str) -> Docs:
    """A collection's documents, a page at a time."""
    wanted = DocumentQuery(collection=name, limit=query.size, offset=query.offset)
    found = call.app.documents.listing(call.caller, wanted)
    records = [_doc(document) for document in found.documents]
    return Docs(records=records, **query.place_in(found.total))


# It comes after the route above, which must also serve a collection that is named "docs".
@route("GET /knowledge-base/docs/<doc_id>", Role.READER)
def get_doc(call: Call, doc_id: str) -> Doc:
    """One document, with the status of its indexing."""
    return _doc(call.app.documents.get(call.caller, _document_key(doc_id)))


@route("POST /knowledge-base/docs/<doc_id>/chunk", Role.EDITOR)
def chunk_doc(call: Call, doc_id: str) -> None:
    """Confirm that the document exists. Its upload has already queued its indexing."""
    call.app.documents.get(call.caller, _document_key(doc_id))


@route("DELETE /knowledge-base/docs/<doc_id>", Role.EDITOR, 2004)
def delete_doc(call: Call, doc_id: str) -> None:
    """Move a file to the trash."""
    call.app.documents.delete(call.caller, _document_key(doc_id))


def _document_key(doc_id: str) -> DocumentKey:
    fits_sqlite_integer = doc_id.isascii() and doc_id.isdecimal() and len(doc_id) < 18
    return int(doc_id) if fits_sqlite_integer else doc_id


def _doc(document: DocumentView) -> Doc:
    return Doc(
        id=str(document.id),
        kb_id=document.collection,
        doc_name=document.filename,
        status=_PROTOCOL_STATUS[document.status],
        chunk_count=document.chunk_count,
        file_size=document.size,
        error=document.error,
    )
