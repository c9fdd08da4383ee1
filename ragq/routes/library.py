"""The library as people use it: browsing folders, reading a document, and acting on several."""

from ragq.operations import browsing, viewing
from ragq.operations.access import Role
from ragq.operations.browsing import BrowseQuery, FolderPage
from ragq.operations.documents import DeletedMany, Paths
from ragq.operations.viewing import View, ViewRequest
from ragq.routing.call import Call
from ragq.routing.route import route
from ragq.shapes import Input


class Selection(Input):
    paths: Paths


@route("GET /library", Role.READER)
def browse_library(call: Call, query: BrowseQuery) -> FolderPage:
    """A page of a folder's folders and documents, or of the documents below it that match."""
    return browsing.browse(call.app.collections, call.caller, query)


@route("POST /library/view", Role.READER)
def view_document(call: Call, body: ViewRequest) -> View:
    """A page of what was read of a document, as HTML, with a cited passage marked."""
    return viewing.view(call.caller, body)


@route("POST /library/delete", Role.EDITOR, 2004, "document_deleted")
def delete_documents(call: Call, body: Selection) -> DeletedMany:
    """Move these documents, and all that are in these folders, to the trash."""
    return call.app.documents.delete_many(call.caller, body.paths)


@route("POST /library/dismiss", Role.EDITOR, 2005)
def dismiss_failed_replacements(call: Call, body: Selection) -> None:
    """Keep these documents as they are, and stop saying that their replacements failed."""
    call.app.documents.dismiss_failed_replacements(call.caller, body.paths)
