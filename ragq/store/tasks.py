"""Task rows, and the values that belong to a task: its input, finished items and result."""

import json
import time
from collections import Counter
from typing import Any

from peewee import fn

from ragq.errors import NotFound
from ragq.store.database import db, rows
from ragq.store.tables import Allowed, Job, Task, within

ACTIVE = ("pending", "running")
INPUT, RESULT = "input", "result"
SURVEY = "survey"
"""What a task found when it began. Unlike its finished items, a retry does not keep this."""


def get(task_id: str, allowed: Allowed = None) -> Task:
    task: Task | None = Task.get_or_none(Task.id == task_id, within(allowed))
    if task is None:
        raise NotFound(f"任务不存在: {task_id} (no such task; finished tasks expire)")
    return task


def by_request_key(key: str | None) -> Task | None:
    return Task.get_or_none(Task.request_key == key) if key else None


def active(type_: str) -> Task | None:
    return Task.get_or_none(Task.status.in_(ACTIVE), Task.type == type_)


def state(task_id: str) -> object:
    """Something cheap that changes whenever the task does."""
    return rows("SELECT status, progress, current, stage, message FROM task WHERE id = ?", task_id)


def listing(
    allowed: Allowed, status: str | None, type_: str | None, limit: int, offset: int
) -> tuple[list[Task], int]:
    query = Task.select().where(within(allowed))
    if status:
        query = query.where(Task.status == status)
    if type_:
        query = query.where(Task.type == type_)
    return list(query.order_by(Task.created_at.desc()).limit(limit).offset(offset)), query.count()


def counts(allowed: Allowed = None) -> tuple[Counter[str], Counter[str]]:
    """Tasks by status, and by type."""
    by_status, by_type = Counter[str](), Counter[str]()
    query: Any = Task.select(Task.status, Task.type, fn.COUNT(1)).where(within(allowed))
    for status, type_, count in query.group_by(Task.status, Task.type).tuples():
        by_status[status] += count
        by_type[type_] += count
    return by_status, by_type


def update(task_id: str, **fields: Any) -> bool:
    """Change a task, unless it has finished or been cancelled meanwhile."""
    return bool(Task.update(**fields).where(Task.id == task_id, Task.status.in_(ACTIVE)).execute())


def complete(task_id: str, result: str, message: str) -> None:
    fields = {"stage": "完成", "message": message, "progress": 100.0, "current": Task.total}
    with db.atomic():
        if _finish(task_id, status="completed", **fields):
            rows("DELETE FROM claim WHERE task_id = ?", task_id)
            rows("DELETE FROM task_value WHERE task_id = ?", task_id)
            save(task_id, RESULT, result)


def fail(task_id: str, error: str, stage: str = "失败") -> bool:
    with db.atomic():
        return _finish(task_id, status="failed", stage=stage, message=error, error=error)


def _finish(task_id: str, **fields: Any) -> bool:
    Job.delete().where(Job.task_id == task_id).execute()
    return update(task_id, completed_at=time.time(), **fields)


def reopen(task_id: str) -> None:
    rows("DELETE FROM task_value WHERE task_id = ? AND key = ?", task_id, SURVEY)
    cleared = dict.fromkeys(("error", "completed_at", "item", "waiting_since"))
    Task.update(status="pending", stage="排队中", message="", deaths=0, **cleared).where(
        Task.id == task_id
    ).execute()


def expire(seconds: float) -> None:
    old = "FROM task WHERE completed_at < ?"
    if rows(f"SELECT 1 {old} LIMIT 1", before := time.time() - seconds):
        rows(f"DELETE {old}", before)


def save(task_id: str, key: str, value: str) -> None:
    rows("REPLACE INTO task_value VALUES (?, ?, ?)", task_id, key, value)


def saved(task_id: str, key: str) -> str | None:
    found = rows("SELECT value FROM task_value WHERE task_id = ? AND key = ?", task_id, key)
    return found[0][0] if found else None


def result(task_id: str) -> Any:
    return json.loads(saved(task_id, RESULT) or "null")
