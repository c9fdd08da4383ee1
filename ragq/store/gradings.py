"""Stored gradings and their marks, and the model's remembered judgements."""

import time
from collections.abc import Iterable

from ragq.errors import NotFound
from ragq.store.database import db, rows, run_many
from ragq.store.tables import Allowed, Grading, Mark, within


def save(
    grading_id: str,
    exam_id: str | None,
    collections: Allowed,
    owner: str,
    marks: Iterable[tuple[str, str, str]],
) -> None:
    """A mark is its question's key, its status, and its JSON."""
    with db.atomic():
        if Grading.get_or_none(Grading.id == grading_id) is None:
            Grading.create(id=grading_id, exam_id=exam_id, collections=collections, owner=owner)
            numbered = ((grading_id, position, *mark) for position, mark in enumerate(marks))
            run_many("INSERT INTO mark VALUES (?, ?, ?, ?, NULL, ?)", numbered)


def get(grading_id: str, allowed: Allowed) -> Grading:
    grading: Grading | None = Grading.get_or_none(Grading.id == grading_id, within(allowed))
    if grading is None:
        raise NotFound(f"There is no grading {grading_id}. See GET /gradings.")
    return grading


def listing(
    allowed: Allowed, exam_id: str | None, limit: int, offset: int
) -> tuple[list[Grading], int]:
    query = Grading.select().where(within(allowed))
    if exam_id:
        query = query.where(Grading.exam_id == exam_id)
    return list(
        query.order_by(Grading.created_at.desc()).limit(limit).offset(offset)
    ), query.count()


def status_counts(grading_id: str) -> dict[str, int]:
    return dict(
        rows("SELECT status, count(*) FROM mark WHERE grading_id = ? GROUP BY 1", grading_id)
    )


def marks(grading_id: str) -> list[str]:
    return [
        data
        for (data,) in rows(
            "SELECT data FROM mark WHERE grading_id = ? ORDER BY position", grading_id
        )
    ]


def mark(grading_id: str, position: str) -> Mark:
    is_number = position.isascii() and position.isdecimal() and len(position) < 10
    found = is_number and Mark.get_or_none(
        Mark.grading_id == grading_id, Mark.position == int(position)
    )
    if not found:
        raise NotFound(f"Grading {grading_id} has no mark {position}. They are numbered from 0.")
    return found


def override(row: Mark, data: str) -> None:
    row.data, row.status, row.overridden_at = data, "success", time.time()
    row.save()


def overrides(question_key: str, allowed: Allowed) -> list[str]:
    """The trainer's marks for a question, oldest first."""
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
