"""Jobs carry their input, repeated requests are compared, and gradings are stored when accepted."""

import json
from typing import Any

SCHEMA = (
    "ALTER TABLE task ADD COLUMN request_digest TEXT",
    "ALTER TABLE grading ADD COLUMN task_id TEXT",
    "UPDATE grading SET task_id = id",
    "CREATE INDEX mark_pending ON mark (grading_id) WHERE status = 'pending'",
    # With these columns in the index, polling never reads a job's message, which can be large.
    "DROP INDEX job_order",
    "CREATE INDEX job_order ON job (lane, priority DESC, id, not_before, leased_by)",
)


def up(migrator: Any, db: Any) -> None:
    for statement in SCHEMA:
        db.execute_sql(statement)
    unfinished = db.execute_sql(
        "SELECT id, type, priority, value FROM task JOIN task_value ON task_id = id AND key = 'input'"
    )
    for task_id, type_, priority, job in unfinished.fetchall():
        if type_ == "exam_grade":
            _store_grading(db, task_id, json.loads(job))
            job = json.dumps({"grading_id": task_id})
        _put_job_in_message(db, task_id, type_, priority, job)
    db.execute_sql("DELETE FROM task_value WHERE key = 'input'")


def _store_grading(db: Any, task_id: str, job: dict[str, Any]) -> None:
    collections = None if job["collections"] is None else json.dumps(job["collections"])
    db.execute_sql(
        "INSERT OR IGNORE INTO grading (id, exam_id, collections, owner, created_at, task_id) "
        "SELECT id, ?, ?, ?, created_at, id FROM task WHERE id = ?",
        (job["exam_id"], collections, job["owner"], task_id),
    )
    for position, answer in enumerate(job["answers"]):
        result = {
            name: answer[name] for name in ("question_id", "question_type", "student", "max_score")
        }
        result |= {"score": None, "grading_status": "pending", "details": {}}
        db.execute_sql(
            "INSERT OR IGNORE INTO mark VALUES (?, ?, '', 'pending', NULL, ?)",
            (task_id, position, json.dumps({"answer": answer, "result": result})),
        )


def _put_job_in_message(db: Any, task_id: str, type_: str, priority: int, job: str) -> None:
    """A failed task has no job row, and is given a parked one so that it can be retried."""
    fields = {"id": task_id, "name": f"ragq.queue.{type_}", "priority": priority}
    message = {"__huey__": "message", "value": fields | {"args": [job], "kwargs": {}}}
    db.execute_sql(
        "INSERT INTO job (task_id, lane, priority, message, not_before) VALUES (?, 'parked', ?, ?, 0) "
        "ON CONFLICT (task_id) DO UPDATE SET message = excluded.message",
        (task_id, priority, json.dumps(message).encode()),
    )
