"""Stored gradings and their marks, and the model's remembered judgements."""

import json
import time
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from peewee import SQL

from ragq.errors import NotFound
from ragq.language import message
from ragq.store.database import array, db, rows, run_many
from ragq.store.tables import Allowed, Grading, Mark, Task, within
from ragq.store.tasks import ACTIVE


class MarkRow(NamedTuple):
    question_key: str
    status: str
    data: str
    """The answer and its result, as JSON."""


class MarkOutline(NamedTuple):
    """Enough of a mark to add up by student and by question."""

    student: str
    student_details: dict[str, str] | None
    question_id: str
    stem: str
    score: float | None
    max_score: float
    grading_status: str


class ScoreRow(NamedTuple):
    student: str
    score: float


def create(
    grading_id: str, exam_id: str | None, collections: Allowed, owner: str, marks: Iterable[MarkRow]
) -> None:
    """Store a grading whose first task has the same id."""
    with db.atomic():
        Grading.create(
            id=grading_id, exam_id=exam_id, collections=collections, owner=owner, task_id=grading_id
        )
        run_many(
            "INSERT INTO mark (grading_id, position, question_key, status, data) VALUES (?, ?, ?, ?, ?)",
            ((grading_id, position, *mark) for position, mark in enumerate(marks)),
        )


def exists(grading_id: str) -> bool:
    return bool(Grading.select().where(Grading.id == grading_id).exists())


def get(grading_id: str, allowed: Allowed) -> Grading:
    grading: Grading | None = Grading.get_or_none(Grading.id == grading_id, within(allowed))
    if grading is None:
        raise NotFound(message("grading_missing", grading_id=grading_id))
    return grading


def listing(
    allowed: Allowed,
    exam_ids: Sequence[str] | None,
    *,
    with_attempts: bool,
    limit: int,
    offset: int,
) -> tuple[list[Grading], int]:
    """Give a page of the gradings of these exams, or of all, and how many there are."""
    query = Grading.select().where(within(allowed))
    if exam_ids is not None:
        query = query.where(SQL("exam_id IN (SELECT value FROM json_each(?))", [array(exam_ids)]))
    if not with_attempts:
        query = query.where(
            SQL("id NOT IN (SELECT grading_id FROM attempt WHERE grading_id NOTNULL)")
        )
    page = query.order_by(Grading.created_at.desc()).limit(limit).offset(offset)
    return list(page), query.count()


def stalled(grading_id: str | None = None) -> list[Grading]:
    """List the gradings, or the one named, that have pending marks and no task at work on them."""
    pending = Mark.select(Mark.grading_id).where(Mark.status == "pending")
    if grading_id:
        pending = pending.where(Mark.grading_id == grading_id)
    at_work = Task.select(Task.id).where(Task.status.in_(ACTIVE))
    query = Grading.select().where(Grading.id.in_(pending), Grading.task_id.not_in(at_work))
    return list(query.order_by(Grading.created_at))


def set_task(grading_id: str, task_id: str) -> None:
    Grading.update(task_id=task_id).where(Grading.id == grading_id).execute()


def status_counts(grading_id: str) -> dict[str, int]:
    query = "SELECT status, count(*) FROM mark WHERE grading_id = ? GROUP BY status"
    return dict(rows(query, grading_id))


def marks(grading_id: str) -> list[str]:
    query = "SELECT data FROM mark WHERE grading_id = ? ORDER BY position"
    return [data for (data,) in rows(query, grading_id)]


def mark_outlines(grading_id: str) -> list[MarkOutline]:
    """Give only what is added up of each mark, which is many times quicker than reading it whole."""
    query = """SELECT json_extract(data, '$.answer.student', '$.answer.student_details',
        '$.answer.question_id', '$.answer.question_content.stem',
        '$.result.score', '$.result.max_score', '$.result.grading_status')
        FROM mark WHERE grading_id = ? ORDER BY position"""
    return [MarkOutline(*json.loads(fields)) for (fields,) in rows(query, grading_id)]


def mark_positions(grading_id: str, question_id: str | None, *, only_waiting: bool) -> list[int]:
    """List where a question's marks are, or all marks, or those of them that wait for review."""
    query = """SELECT position FROM mark WHERE grading_id = ?1
        AND (NOT ?3 OR status IN ('needs_review', 'failed'))
        AND (?2 IS NULL OR json_extract(data, '$.answer.question_id') = ?2) ORDER BY position"""
    return [position for (position,) in rows(query, grading_id, question_id, only_waiting)]


def students(grading_id: str) -> dict[int, str]:
    """Give all that each mark says of its student, for a search to match, by its position."""
    query = """SELECT position, json_extract(data, '$.answer.student', '$.answer.student_details.name',
        '$.answer.student_details.number', '$.answer.student_details.department')
        FROM mark WHERE grading_id = ?"""
    return {
        position: " ".join(filter(None, json.loads(texts)))
        for position, texts in rows(query, grading_id)
    }


def pending_marks(grading_id: str) -> dict[int, str]:
    query = "SELECT position, data FROM mark WHERE grading_id = ? AND status = 'pending'"
    return dict(sorted(rows(query, grading_id)))


def marks_of_question(grading_id: str, question_id: str | None) -> dict[int, str]:
    """Return the marks for one question, or for all, by their positions."""
    query = """SELECT position, data FROM mark WHERE grading_id = ?1
        AND (?2 IS NULL OR json_extract(data, '$.answer.question_id') = ?2)"""
    return dict(rows(query, grading_id, question_id))


def replace_marks(grading_id: str, by_position: Mapping[int, MarkRow]) -> None:
    run_many(
        "UPDATE mark SET question_key = ?, status = ?, data = ? WHERE grading_id = ? AND position = ?",
        ((*mark, grading_id, position) for position, mark in by_position.items()),
    )


def scores(grading_id: str) -> list[ScoreRow]:
    """Return each mark's score, in order, without the cost of reading whole marks."""
    query = """SELECT json_extract(data, '$.answer.student'), json_extract(data, '$.result.score')
        FROM mark WHERE grading_id = ? ORDER BY position"""
    return [ScoreRow(student, score or 0) for student, score in rows(query, grading_id)]


def mark(grading_id: str, position: str) -> Mark:
    found: Mark | None = None
    if position.isascii() and position.isdecimal() and len(position) < 10:
        found = Mark.get_or_none(Mark.grading_id == grading_id, Mark.position == int(position))
    if found is None:
        raise NotFound(message("mark_missing", grading_id=grading_id, position=position))
    return found


def save_if_unchanged(grading_id: str, position: int, old_data: str, mark: MarkRow) -> None:
    """Store a mark, unless a trainer has set it or corrected its question since it was read."""
    unchanged = (Mark.grading_id == grading_id, Mark.position == position, Mark.data == old_data)
    Mark.update(**mark._asdict()).where(*unchanged).execute()


def override(row: Mark, mark: MarkRow) -> None:
    row.question_key, row.status, row.data = mark
    row.overridden_at = time.time()
    row.save()


def overrides(question_key: str, allowed: Allowed) -> list[str]:
    """List the trainer's own marks for a question, oldest first."""
    visible = Mark.grading_id.in_(Grading.select(Grading.id).where(within(allowed)))
    query = Mark.select(Mark.data).where(
        Mark.question_key == question_key, Mark.overridden_at.is_null(False), visible
    )
    return [row.data for row in query.order_by(Mark.overridden_at)]


def judgement(key: str) -> float | None:
    found = rows("SELECT probability FROM judgement WHERE key = ?", key)
    return found[0][0] if found else None


def save_judgement(key: str, probability: float) -> None:
    rows("REPLACE INTO judgement VALUES (?, ?)", key, probability)
