"""Files that were deleted or replaced through the API."""

from pydantic import BaseModel

from ragq.access import Role
from ragq.pipelines.ingest.job import IngestJob
from ragq.routes.base import Call, Started, route
from ragq.routes.tasks import timestamp
from ragq.routes.uploads import start_ingest
from ragq.store.files import in_trash


class TrashItem(BaseModel):
    id: str
    path: str
    size: int
    deleted_at: str


@route("GET /trash", Role.EDITOR)
def list_trash(call: Call) -> list[TrashItem]:
    """Newest first."""
    return [
        TrashItem(id=item.id, path=item.path, size=item.size, deleted_at=timestamp(item.deleted_at))
        for item in in_trash(call.caller.collections)
    ]


@route("POST /trash/<item_id>/restore", Role.EDITOR, 2005, "文件已恢复")
def restore(call: Call, item_id: str) -> Started:
    """Put a file back. One that has taken its place goes to the trash."""
    (item,) = in_trash(call.caller.collections, item_id)
    call.services.folders.writable(item.collection)
    call.services.files.restore(item)
    job = IngestJob(scopes=[item.location], is_upload=True)
    task = start_ingest(call, "upload", f"恢复文件: {item.path}", job, item.collection)
    return Started(task_id=task.id, message=call.message)


@route("DELETE /trash", Role.EDITOR, 2004, "清除任务已启动")
@route("DELETE /trash/<item_id>", Role.EDITOR, 2004, "清除任务已启动")
def purge(call: Call, item_id: str | None = None) -> Started:
    """Destroy one item, or all. The task clears deleted text from the index and the database."""
    allowed = call.caller.collections
    call.services.files.purge(in_trash(allowed, item_id))
    task = call.submit("watch", "清除已删除的内容", IngestJob(scopes=[], rebuild=True), allowed)
    return Started(task_id=task.id, message=call.message)
