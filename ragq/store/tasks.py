"""Task rows, and the values that belong to a task: its finished items and its result."""

import json
import time
from collections import Counter
from typing import Any, NamedTuple

from peewee import fn

from ragq.errors import NotFound
from ragq.language import message
from ragq.language.catalog import unpack
from ragq.language.translatable import with_each_text
from ragq.store import jobs
from ragq.store.database import db, rows
from ragq.store.tables import Allowed, Task, within

ACTIVE = ("pending", "running")
RESULT = "result"
SURVEY = "survey"
"""The key of what a task found when it began. A retry keeps finished items, but not this."""


class Counts(NamedTuple):
    by_status: Counter[str]
    by_type: Counter[str]


def get(task_id: str, allowed: Allowed = None) -> Task:
    task: Task | None = Task.get_or_none(Task.id == task_id, within(allowed))
    if task is None:
        raise NotFound(message("task_missing", task_id=task_id))
    return task


def by_request_key(key: str) -> Task | None:
    return Task.get_or_none(Task.request_key == key)


def active(type_: str) -> Task | None:
    """Find an unfinished task of this type."""
    return Task.get_or_none(Task.status.in_(ACTIVE), Task.type == type_)


def state(task_id: str) -> object:
    """Give a value that is cheap to read, and that changes whenever the task does."""
    return rows("SELECT status, progress, current, stage, message FROM task WHERE id = ?", task_id)


def listing(
    allowed: Allowed, status: str | None, type_: str | None, limit: int, offset: int
) -> tuple[list[Task], int]:
    """Give a page of tasks, newest first, and how many there are in all."""
    query = Task.select().where(within(allowed))
    if status:
        query = query.where(Task.status == status)
    if type_:
        query = query.where(Task.type == type_)
    page = query.order_by(Task.created_at.desc()).limit(limit).offset(offset)
    return list(page), query.count()


def counts(allowed: Allowed = None) -> Counts:
    found = Counts(Counter(), Counter())
    query: Any = Task.select(Task.status, Task.type, fn.COUNT(1)).where(within(allowed))
    for status, type_, count in query.group_by(Task.status, Task.type).tuples():
        found.by_status[status] += count
        found.by_type[type_] += count
    return found


def update(task_id: str, **fields: Any) -> bool:
    """Change a task. Gives False if it has finished or been cancelled meanwhile."""
    return bool(Task.update(**fields).where(Task.id == task_id, Task.status.in_(ACTIVE)).execute())


def complete(task_id: str, result: str, closing_message: str) -> None:
    """Store a task's result, and drop all that it kept in order to resume."""
    with db.atomic():
        was_active = update(
            task_id,
            status="completed",
            stage=message("stage_completed"),
            message=closing_message,
            progress=100.0,
            current=Task.total,
            completed_at=time.time(),
        )
        if was_active:
            jobs.remove(task_id)
            rows("DELETE FROM claim WHERE task_id = ?", task_id)
            rows("DELETE FROM task_value WHERE task_id = ?", task_id)
            save(task_id, RESULT, result)


def fail(task_id: str, error: str, stage: str | None = None) -> bool:
    """End a task with an error. Gives False if it had already ended."""
    with db.atomic():
        jobs.park(task_id)
        return update(
            task_id,
            status="failed",
            stage=stage or message("stage_failed"),
            message=error,
            error=error,
            completed_at=time.time(),
        )


def reopen(task: Task) -> None:
    """Make a failed task pending again, with the items that it had finished."""
    rows("DELETE FROM task_value WHERE task_id = ? AND key = ?", task.id, SURVEY)
    Task.update(
        status="pending",
        stage=message("stage_queued"),
        message="",
        error=None,
        deaths=0,
        item=None,
        waiting_since=None,
        completed_at=None,
    ).where(Task.id == task.id).execute()
    jobs.unpark(task.id, task.lane)


def expire(seconds: float) -> None:
    """Remove the tasks that ended longer ago than this."""
    before = time.time() - seconds
    # This runs every second, so look before taking the write lock.
    if rows("SELECT 1 FROM task WHERE completed_at < ? LIMIT 1", before):
        rows("DELETE FROM task WHERE completed_at < ?", before)


def save(task_id: str, key: str, value: str) -> None:
    rows("REPLACE INTO task_value VALUES (?, ?, ?)", task_id, key, value)


def saved(task_id: str, key: str) -> str | None:
    found = rows("SELECT value FROM task_value WHERE task_id = ? AND key = ?", task_id, key)
    return found[0][0] if found else None


def result(task_id: str) -> Any:
    """Give a completed task's result as plain data, whose messages can still be translated."""
    return with_each_text(unpack, json.loads(saved(task_id, RESULT) or "null"))
