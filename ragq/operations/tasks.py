"""Tasks: listing, following, cancelling and retrying them."""

import time
from collections.abc import Iterator
from typing import Literal

from pydantic import BaseModel, Field

from ragq.errors import NotFound
from ragq.language import Message
from ragq.language.translatable import Translatable, TranslatableData
from ragq.operations.access import Caller
from ragq.queue import Queue
from ragq.shapes import Limit, Page, is_none, timestamp
from ragq.store import tasks
from ragq.store.tables import Task

Status = Literal["pending", "running", "completed", "failed"]
FOLLOW_SECONDS = 0.2


class TaskView(BaseModel):
    """The fields for what has not happened yet are left out."""

    task_id: str
    type: str
    description: Translatable
    status: Status
    progress: float
    current: int
    total: int
    stage: Translatable
    message: Translatable
    created_at: str
    started_at: str | None = Field(None, exclude_if=is_none)
    completed_at: str | None = Field(None, exclude_if=is_none)
    duration_ms: int | None = Field(None, exclude_if=is_none)
    result: TranslatableData | None = Field(None, exclude_if=is_none)
    error: Translatable | None = Field(None, exclude_if=is_none)
    reason: str | None = Field(None, exclude_if=is_none)
    """A code for the error's cause, such as `task_was_cancelled`."""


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


class Tasks:
    def __init__(self, queue: Queue) -> None:
        self._queue = queue

    def listing(self, caller: Caller, query: TaskQuery) -> TaskList:
        """List tasks, newest first, without their results."""
        found, total = tasks.listing(
            caller.collections, query.status, query.type, query.limit, query.offset
        )
        return TaskList(tasks=[_view(task) for task in found], total=total)

    def stats(self, caller: Caller) -> TaskStats:
        by_status, by_type = tasks.counts(caller.collections)
        return TaskStats(total=by_status.total(), by_status=by_status, by_type=by_type)

    def get(self, caller: Caller, task_id: str) -> TaskView:
        view = _view(tasks.get(task_id, caller.collections))
        if view.status == "completed":
            view.result = tasks.result(task_id)
        return view

    def follow(self, caller: Caller, task_id: str) -> Iterator[TaskView | None]:
        """Give the task at each change until it ends, and None at each look in between."""
        tasks.get(task_id, caller.collections)  # refuse now, not at the first step of the iterator
        return self._changes(caller, task_id)

    def cancel(self, caller: Caller, task_id: str) -> TaskView:
        self._queue.cancel(tasks.get(task_id, caller.collections).id)
        return self.get(caller, task_id)

    def retry(self, caller: Caller, task_id: str) -> TaskView:
        self._queue.retry(tasks.get(task_id, caller.collections).id)
        return self.get(caller, task_id)

    def _changes(self, caller: Caller, task_id: str) -> Iterator[TaskView | None]:
        shown = None
        while True:
            if (state := tasks.state(task_id)) != shown:
                shown = state
                try:
                    view = self.get(caller, task_id)
                except NotFound:  # it has expired
                    return
                yield view
                if view.status not in tasks.ACTIVE:
                    return
            yield None
            time.sleep(FOLLOW_SECONDS)


def _view(task: Task) -> TaskView:
    view = TaskView(
        task_id=task.id,
        type=task.type,
        description=task.description,
        status=task.status,
        progress=task.progress,
        current=task.current,
        total=task.total,
        stage=task.stage,
        message=task.message,
        created_at=timestamp(task.created_at),
        error=task.error,
        reason=task.error.key if isinstance(task.error, Message) else None,
    )
    if task.started_at:
        view.started_at = timestamp(task.started_at)
    if task.completed_at:
        view.completed_at = timestamp(task.completed_at)
        seconds = task.completed_at - (task.started_at or task.completed_at)
        view.duration_ms = round(1000 * seconds)
    return view
