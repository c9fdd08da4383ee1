"""Documents: the listing, their chunks, their files, and deleting them."""

import os
from pathlib import PurePosixPath

import bottle

from ragq.operations.access import Role
from ragq.operations.documents import ChunkList, Deleted, DocumentList, DocumentQuery
from ragq.routing.call import Call
from ragq.routing.replies import download
from ragq.routing.route import route

# Anything else, HTML above all, is only ever a download: it must not run on our origin.
_SHOWN_IN_PLACE = {
    ".pdf": "application/pdf",
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
}
_BYTES = "application/octet-stream"


@route("GET /documents/list", Role.READER)
def list_documents(call: Call, query: DocumentQuery) -> DocumentList:
    """Every file in the folders, with its status or the reason that it is not searchable."""
    return call.app.documents.listing(call.caller, query)


@route("GET /documents/<path:path>/chunks", Role.READER)
def list_chunks(call: Call, path: str) -> ChunkList:
    """All of a document's chunks, in order."""
    return call.app.documents.chunks(call.caller, path)


@route("GET /documents/<path:path>", Role.READER, produces=[_BYTES, *_SHOWN_IN_PLACE.values()])
def get_file(call: Call, path: str) -> bottle.HTTPResponse:
    """The file itself."""
    file = call.app.documents.open(call.caller, path)
    name = PurePosixPath(path)
    if media_type := _SHOWN_IN_PLACE.get(name.suffix.lower()):
        response = download(file, name.name, media_type, "inline")
        # Browsers open no PDF under the usual policy, which has a sandbox.
        response.set_header("Content-Security-Policy", "frame-ancestors 'self'")
    else:
        response = download(file, name.name, _BYTES)
    response.content_length = os.fstat(file.fileno()).st_size
    return response


@route("DELETE /documents/<path:path>", Role.EDITOR, 2004, "document_deleted")
def delete_document(call: Call, path: str) -> Deleted:
    """Move a file to the trash. No search finds it from this moment."""
    return call.app.documents.delete(call.caller, path)
