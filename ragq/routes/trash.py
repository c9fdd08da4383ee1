"""Files that were deleted or replaced through the API."""

from ragq.operations.access import Role
from ragq.operations.trash import TrashItem, TrashQuery
from ragq.routing.call import Call
from ragq.routing.replies import Started
from ragq.routing.route import route


@route("GET /trash", Role.EDITOR)
def list_trash(call: Call, query: TrashQuery) -> list[TrashItem]:
    """What is in the trash, newest first. `total` stands beside `data`."""
    items, call.beside_data["total"] = call.app.trash.listing(call.caller, query)
    return items


@route("POST /trash/<item_id>/restore", Role.EDITOR, 2005, "document_restored")
def restore(call: Call, item_id: str) -> Started:
    """Put a file back. One that has taken its place goes to the trash."""
    return Started(task_id=call.app.trash.restore(call.caller, item_id), message=call.message)


@route("DELETE /trash", Role.EDITOR, 2004, "purge_started")
@route("DELETE /trash/<item_id>", Role.EDITOR, 2004, "purge_started")
def purge(call: Call, item_id: str | None = None) -> Started:
    """Destroy one item, or all. The task clears deleted text from the index and the database."""
    return Started(task_id=call.app.trash.purge(call.caller, item_id), message=call.message)
