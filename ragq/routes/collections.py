"""Collections, and bringing the index into line with their folders."""

from pydantic import BaseModel

from ragq.language import message
from ragq.operations.access import Role
from ragq.operations.collections import Collection
from ragq.routing.call import Call
from ragq.routing.replies import Started
from ragq.routing.route import route
from ragq.shapes import Input, Name, Submission


class CollectionList(BaseModel):
    collections: list[Collection]
    total: int


class NewCollection(Input):
    name: Name


class Removal(Input):
    force: bool = False


class SyncRequest(Submission):
    collection: Name | None = None
    confirm_removal: bool = False


@route("GET /collections", Role.READER)
def list_collections(call: Call) -> CollectionList:
    """The collections that the caller may read."""
    found = call.app.collections.listing(call.caller)
    return CollectionList(collections=found, total=len(found))


@route("POST /collections", Role.EDITOR, 2001, "collection_created")
def create_collection(call: Call, body: NewCollection) -> Collection:
    """Make a collection's folder, if it is not there."""
    return call.app.collections.create(call.caller, body.name)


@route("DELETE /knowledge-base/<name>", Role.EDITOR, 2004)
@route("DELETE /collections/<name>", Role.EDITOR, 2004, "collection_deleted")
def delete_collection(call: Call, query: Removal, name: str) -> None:
    """Remove a collection. If it holds documents this needs `force`, and they go to the trash."""
    force = query.force or Removal.model_validate_json(call.body().strip() or b"{}").force
    call.app.collections.delete(call.caller, name, force=force)


@route("POST /sync", Role.EDITOR, 2010, "sync_started")
def sync(call: Call, body: SyncRequest) -> Started:
    """Compare the folders with the index now. 409 while another sync is pending or running."""
    task_id = call.app.syncs.sync(
        call.caller, body.collection, body.confirm_removal, call.request_key(body)
    )
    return Started(task_id=task_id, message=message("follow_sync", task_id=task_id))


@route("POST /documents/sync", Role.EDITOR, 2010)
def sync_documents(call: Call, body: SyncRequest) -> Started:
    """The same as /sync, with `task_id` and `message` at the top level too."""
    return _also_at_top_level(call, sync(call, body))


@route("POST /collections/<name>/reindex", Role.EDITOR, 2010)
def reindex(call: Call, body: Submission, name: str) -> Started:
    """Read a collection's files again and rebuild the index. 409 while another reindex is under way."""
    task_id = call.app.syncs.reindex(call.caller, name, call.request_key(body))
    started = Started(
        task_id=task_id, message=message("follow_reindex", name=name, task_id=task_id)
    )
    return _also_at_top_level(call, started)


def _also_at_top_level(call: Call, started: Started) -> Started:
    call.message = started.message
    call.beside_data["task_id"] = started.task_id
    return started
