"""Collections, and bringing the index into line with their folders."""

from pydantic import BaseModel

from ragq.access import Role
from ragq.errors import Conflict
from ragq.pipelines.ingest.job import IngestJob
from ragq.routes.base import Call, Started, Submission, route
from ragq.shapes import Input, Name
from ragq.store import documents


class Collection(BaseModel):
    name: str
    document_count: int
    read_only: bool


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
    folders = call.services.folders
    counts = documents.counts()
    allowed = call.caller.collections
    found = [
        Collection(name=name, document_count=counts.get(name, 0), read_only=name in folders.mapped)
        for name in sorted({*folders.collections(), *counts})
        if allowed is None or name in allowed
    ]
    return CollectionList(collections=found, total=len(found))


@route("POST /collections", Role.EDITOR, 2001, "知识库已创建")
def create_collection(call: Call, body: NewCollection) -> Collection:
    """Make a collection's folder, if it is not there."""
    call.caller.require_collections([body.name])
    folders = call.services.folders
    folders.file(folders.writable(body.name)).mkdir(parents=True, exist_ok=True)
    count = documents.counts().get(body.name, 0)
    return Collection(name=body.name, document_count=count, read_only=False)


@route("DELETE /collections/<name>", Role.EDITOR, 2004, "知识库已删除")
def delete_collection(call: Call, query: Removal, name: str) -> None:
    """Remove a collection. If it holds documents this needs `force`, and they go to the trash."""
    call.collections([name])
    folders, files = call.services.folders, call.services.files
    scope, scopes = folders.writable(name), folders.scopes_of(name)
    held = list(folders.walk(scopes))
    if held and not (query.force or Removal.model_validate_json(call.body() or b"{}").force):
        raise Conflict(
            f"{name} holds {len(held)} documents. Add ?force=true to move them to the trash."
        )
    for entry in held:
        files.delete(entry.location)
    files.delete_folder(scope)
    documents.remove(each.id for each in documents.known(scopes))


def _start(call: Call, type_: str, description: str, job: IngestJob, body: SyncRequest) -> str:
    among = call.collections([body.collection] if body.collection else None)
    if among is not None:
        folders = call.services.folders
        job.scopes = [scope for name in among for scope in folders.scopes_of(name)]
    return str(call.submit(type_, description, job, among, body.request_id).id)


@route("POST /sync", Role.EDITOR, 2010, "同步任务已启动")
def sync(call: Call, body: SyncRequest) -> Started:
    """Compare the folders with the index now. 409 while another sync is pending or running."""
    job = IngestJob(scopes=[""], confirm_removal=body.confirm_removal)
    task_id = _start(call, "sync", "文档同步", job, body)
    return Started(task_id=task_id, message=f"同步任务已启动，通过 GET /tasks/{task_id} 查询进度")


@route("POST /documents/sync", Role.EDITOR, 2010)
def sync_documents(call: Call, body: SyncRequest) -> Started:
    """The same as /sync, with `task_id` and `message` at the top level too."""
    return _also_at_top_level(call, sync(call, body))


@route("POST /collections/<name>/reindex", Role.EDITOR, 2010)
def reindex(call: Call, body: Submission, name: str) -> Started:
    """Read a collection's files again and rebuild the index. 409 while another reindex is under way."""
    job = IngestJob(scopes=[], reread="all", rebuild=True)
    request = SyncRequest(collection=name, request_id=body.request_id)
    task_id = _start(call, "reindex", f"重建索引: {name}", job, request)
    message = f"重建索引任务已启动: {name}，通过 GET /tasks/{task_id} 查询进度"
    return _also_at_top_level(call, Started(task_id=task_id, message=message))


def _also_at_top_level(call: Call, started: Started) -> Started:
    call.message, call.beside_data["task_id"] = started.message, started.task_id
    return started
