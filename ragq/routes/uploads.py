"""Uploading files. Each is on disk, whole and synced, before the reply."""

import re
from typing import Literal

from multipart import MultipartPart
from pydantic import AliasChoices, BaseModel, Field

from ragq.access import Role
from ragq.config import DEFAULT_COLLECTION
from ragq.errors import BadRequest, RagqError
from ragq.pipelines.ingest import mirror
from ragq.pipelines.ingest.job import IngestJob
from ragq.readers import check_file
from ragq.routes.base import Call, Submission, route
from ragq.routes.forms import form_schema, read_form
from ragq.shapes import Name
from ragq.store import tasks
from ragq.store.database import db
from ragq.store.folders import location_of
from ragq.store.tables import Task


class Destination(Submission):
    collection: Name = Field(
        DEFAULT_COLLECTION, validation_alias=AliasChoices("collection", "kb_name")
    )


class SavedFile(BaseModel):
    filename: str
    collection: str
    path: str
    size: int
    replaced: bool


class Uploaded(BaseModel):
    file: SavedFile
    sync_status: str = "已保存，向量化任务已启动"
    task_id: str


class Outcome(BaseModel):
    filename: str
    status: Literal["success", "error"]
    path: str | None = Field(None, exclude_if=lambda path: path is None)
    message: str | None = Field(None, exclude_if=lambda message: message is None)


class BatchUploaded(BaseModel):
    results: list[Outcome]
    success_count: int
    total: int
    task_id: str | None = Field(None, exclude_if=lambda task_id: task_id is None)


class _Upload:
    """One request's files. A repeated request writes nothing, and is given the first task."""

    def __init__(self, call: Call, type_: str, to: Destination) -> None:
        call.caller.require_collections([to.collection])
        self.call, self.type, self.to = call, type_, to
        self.scope = call.services.folders.writable(to.collection)
        self.first = tasks.by_request_key(call.request_key(to.request_id))
        self.locations: dict[str, str] = {}
        if not self.first:
            call.server.queue.check_room(type_)

    def save(self, part: MultipartPart) -> SavedFile:
        services = self.call.services
        name = services.folders.check_name(re.split(r"[/\\]", part.filename or "")[-1].strip())
        check_file(name, part.size, services.limits)
        if name in self.locations:
            raise BadRequest("Another file in this request has the same name. Rename one.")
        location = f"{self.scope}/{location_of(name)}"
        replaced = not self.first and services.files.write(location, part.file)
        self.locations[name] = location
        collection = self.to.collection
        return SavedFile(
            filename=name,
            collection=collection,
            path=f"{collection}/{name}",
            size=part.size,
            replaced=replaced,
        )

    def start(self, description: str) -> Task:
        if self.first:
            return self.first
        job = IngestJob(scopes=list(self.locations.values()), reread="failed", is_upload=True)
        return start_ingest(
            self.call, self.type, description, job, self.to.collection, self.to.request_id
        )


def start_ingest(
    call: Call, type_: str, description: str, job: IngestJob, collection: str, request_id: str = ""
) -> Task:
    """Record files that this request changed, so that the listing is right at once."""
    folders = call.services.folders
    with db.atomic():
        difference = mirror.compare(
            folders, job.scopes, job.reread, confirm_removal=job.confirm_removal
        )
        changes = mirror.apply(folders, difference)
        task = call.submit(type_, description, job, [collection], request_id)
        mirror.hand_over(task.id, folders.widen(job.scopes), changes)
    return task


def upload_one(call: Call, collection: str | None = None) -> Uploaded:
    with read_form(call, "file") as form:
        fields = form.fields | ({"collection": collection} if collection else {})
        upload = _Upload(call, "upload", Destination.model_validate(fields))
        saved = upload.save(form.files[0])
    return Uploaded(file=saved, task_id=upload.start(f"上传文件: {saved.filename}").id)


@route(
    "POST /documents/upload",
    Role.EDITOR,
    2002,
    "文件上传成功，已保存，向量化任务已启动",
    accepts=form_schema("file", "collection", "request_id"),
)
def upload(call: Call) -> Uploaded:
    """Save a file and start indexing it. The task fails if the file cannot be read."""
    return upload_one(call)


@route(
    "POST /documents/batch-upload",
    Role.EDITOR,
    2003,
    "批量上传完成",
    accepts=form_schema("files", "collection", "request_id"),
)
def batch_upload(call: Call) -> BatchUploaded:
    """Save several files. One task indexes those that were accepted."""
    results = []
    with read_form(call, "files") as form:
        batch = _Upload(call, "batch_upload", Destination.model_validate(form.fields))
        for part in form.files:
            try:
                saved = batch.save(part)
                results.append(Outcome(filename=saved.filename, status="success", path=saved.path))
            except RagqError as error:
                results.append(
                    Outcome(filename=part.filename or "", status="error", message=str(error))
                )
    count = len(batch.locations)
    task_id = batch.start(f"批量上传 ({count} 个文件)").id if count else None
    return BatchUploaded(results=results, success_count=count, total=len(results), task_id=task_id)
