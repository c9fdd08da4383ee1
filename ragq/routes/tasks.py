"""Tasks: list, poll, follow, cancel and retry."""

import time
from datetime import datetime
from typing import Any, Literal

import bottle
from pydantic import BaseModel, SerializerFunctionWrapHandler, model_serializer

from ragq.access import Role
from ragq.errors import NotFound
from ragq.routes.base import Call, Page, route
from ragq.routes.streams import EVENT_STREAM, Events, event, stream
from ragq.shapes import Limit
from ragq.store import tasks
from ragq.store.tables import Task

Status = Literal["pending", "running", "completed", "failed"]
FOLLOW_SECONDS = 0.2


class TaskView(BaseModel):
    task_id: str
    type: str
    description: str
    status: Status
    progress: float
    current: int
    total: int
    stage: str
    message: str
    created_at: str
    started_at: str | None = None
    completed_at: str | None = None
    duration_ms: int | None = None
    result: dict[str, Any] | None = None
    error: str | None = None

    @model_serializer(mode="wrap")
    def _without_what_has_not_happened(self, dump: SerializerFunctionWrapHandler):  # type: ignore[no-untyped-def]
        return {name: value for name, value in dump(self).items() if value is not None}


class TaskQuery(Page):
    status: Status | None = None
    type: str | None = None
    limit: Limit = 50


class TaskList(BaseModel):
    tasks: list[TaskView]
    total: int


class TaskStats(BaseModel):
    total: int
    by_status: dict[str, int]
    by_type: dict[str, int]


def timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds).isoformat(timespec="seconds")


def _view(task: Task, *, with_result: bool = True) -> TaskView:
    plain = ("type", "description", "status", "progress", "current", "total", "stage", "message")
    view = TaskView(
        task_id=task.id,
        created_at=timestamp(task.created_at),
        error=task.error,
        **{name: getattr(task, name) for name in plain},
    )
    if task.started_at:
        view.started_at = timestamp(task.started_at)
    if task.completed_at:
        view.completed_at = timestamp(task.completed_at)
        view.duration_ms = round(
            1000 * (task.completed_at - (task.started_at or task.completed_at))
        )
        view.result = tasks.result(task.id) if with_result else None
    return view


@route("GET /tasks", Role.EDITOR)
def list_tasks(call: Call, query: TaskQuery) -> TaskList:
    """Tasks, newest first, without their results."""
    allowed = call.caller.collections
    found, total = tasks.listing(allowed, query.status, query.type, query.limit, query.offset)
    return TaskList(tasks=[_view(task, with_result=False) for task in found], total=total)


@route("GET /tasks/stats", Role.EDITOR)
def task_stats(call: Call) -> TaskStats:
    """How many tasks there are of each status and type."""
    by_status, by_type = tasks.counts(call.caller.collections)
    return TaskStats(total=by_status.total(), by_status=by_status, by_type=by_type)


@route("GET /tasks/<task_id>", Role.EDITOR)
def get_task(call: Call, task_id: str) -> TaskView:
    """One task, with its result or error once it has finished."""
    return _view(tasks.get(task_id, call.caller.collections))


@route("GET /tasks/<task_id>/progress", Role.EDITOR, produces=[EVENT_STREAM])
def follow_task(call: Call, task_id: str) -> bottle.HTTPResponse:
    """The task as an event at each change, ending with the finished one."""
    tasks.get(task_id, call.caller.collections)

    def events() -> Events:
        shown = None
        while True:
            if (state := tasks.state(task_id)) != shown:
                try:
                    shown, view = state, get_task(call, task_id)
                except NotFound:
                    return
                yield event(view)
                if view.status not in tasks.ACTIVE:
                    return
            yield None
            time.sleep(FOLLOW_SECONDS)

    return stream(call, events())


@route("POST /tasks/<task_id>/cancel", Role.EDITOR, 2005, "任务已取消")
def cancel_task(call: Call, task_id: str) -> TaskView:
    """Fail a task that has not finished. What it has done stays."""
    call.server.queue.cancel(tasks.get(task_id, call.caller.collections))
    return get_task(call, task_id)


@route("POST /tasks/<task_id>/retry", Role.EDITOR, 2005, "任务已重新排队")
def retry_task(call: Call, task_id: str) -> TaskView:
    """Queue a failed task again, under the same id."""
    call.server.queue.retry(tasks.get(task_id, call.caller.collections))
    return get_task(call, task_id)
