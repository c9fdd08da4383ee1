"""Attempts: each one's paper, its saved answers, and its clock. Saving is hot, so this is plain SQL."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from ragq.store.database import array, db, rows, run_many
from ragq.store.people import Identity

_COLUMNS = """id, assignment_id, person_id, username, name, department, on_paper, started_at,
    ends_at, handed_in_at, grading_id"""


class Attempt(NamedTuple):
    id: str
    assignment_id: str
    sitter: Identity
    """As they were at the start. A student on a class sheet who has no account has a made-up id."""
    on_paper: bool
    started_at: float
    ends_at: float | None = None
    handed_in_at: float | None = None
    grading_id: str | None = None
    """Set soon after it is handed in."""

    def is_open_at(self, moment: float) -> bool:
        return self.handed_in_at is None and (self.ends_at is None or moment < self.ends_at)


class Place(NamedTuple):
    """A question's place on a paper."""

    number: int
    """The question's number in its assignment."""
    option_order: list[int] | None
    """Which of the question's options is shown first, second and so on, if they are shuffled."""


class SlotRow(NamedTuple):
    """One question of an attempt, with what has been saved and marked for it."""

    position: int
    """Its place on the paper, from 0, which is also its mark's place in the grading."""
    option_order: list[int] | None
    question: str
    """As JSON."""
    void: bool
    answer: Any


def create(attempt: Attempt, paper: Sequence[Place], answers: Sequence[object] = ()) -> None:
    """Store an attempt. One that was sat on paper comes with its answers, in the paper's order."""
    id_, assignment_id, sitter, *rest = attempt
    places = [
        (id_, position, place.number, array(place.option_order))
        for position, place in enumerate(paper)
    ]
    with db.atomic():
        values = (id_, assignment_id, *sitter, *rest)
        rows(f"INSERT INTO attempt ({_COLUMNS}) VALUES ({', '.join('?' * len(values))})", *values)
        run_many(
            "INSERT INTO attempt_question (attempt_id, position, number, option_order) "
            "VALUES (?, ?, ?, ?)",
            places,
        )
        run_many(
            "INSERT INTO attempt_answer VALUES (?, ?, ?)",
            ((id_, position, json.dumps(answer)) for position, answer in enumerate(answers)),
        )


def find(attempt_id: str) -> Attempt | None:
    return next(iter(_select("id = ?", attempt_id)), None)


def graded_by(grading_id: str) -> Attempt | None:
    return next(iter(_select("grading_id = ?", grading_id)), None)


def of_person(assignment_id: str, person_id: str) -> list[Attempt]:
    """List a person's attempts at an assignment, oldest first."""
    condition = "assignment_id = ? AND person_id = ? ORDER BY started_at"
    return _select(condition, assignment_id, person_id)


def of_assignment(assignment_id: str) -> list[Attempt]:
    return _select("assignment_id = ? ORDER BY started_at", assignment_id)


def remove(attempt_id: str) -> None:
    """Delete an attempt. A trigger deletes its grading."""
    rows("DELETE FROM attempt WHERE id = ?", attempt_id)


def _select(condition: str, *parameters: object) -> list[Attempt]:
    found = rows(f"SELECT {_COLUMNS} FROM attempt WHERE {condition}", *parameters)
    return [Attempt(row[0], row[1], Identity(*row[2:6]), *row[6:]) for row in found]


# Answers


def slots(attempt: Attempt, question_ids: Iterable[str] | None = None) -> list[SlotRow]:
    """Give the paper's questions in its order: all of them, or those named."""
    query = """SELECT position, option_order, data, void, answer FROM attempt_question
        JOIN assignment_question USING (number) LEFT JOIN attempt_answer USING (attempt_id, position)
        WHERE attempt_id = ?1 AND assignment_id = ?2
            AND (?3 IS NULL OR question_id IN (SELECT value FROM json_each(?3)))
        ORDER BY position"""
    found = rows(query, attempt.id, attempt.assignment_id, array(question_ids))
    return [
        SlotRow(
            position, json.loads(order or "null"), data, bool(void), json.loads(answer or "null")
        )
        for position, order, data, void, answer in found
    ]


def is_practice(attempt: Attempt) -> bool:
    return bool(rows("SELECT 1 FROM assignment WHERE id = ? AND practice", attempt.assignment_id))


def save_answers(attempt_id: str, by_position: Mapping[int, object]) -> bool:
    """Store answers, unless the attempt has been handed in. Gives whether they were stored.

    It is one statement, so the write lock is never held while Python runs.
    """
    query = """REPLACE INTO attempt_answer
        SELECT attempt.id, json_extract(value, '$[0]'), json_extract(value, '$[1]')
        FROM attempt, json_each(?2) WHERE attempt.id = ?1 AND handed_in_at IS NULL"""
    pairs = [(position, json.dumps(answer)) for position, answer in by_position.items()]
    return bool(db.execute_sql(query, (attempt_id, array(pairs))).rowcount)


# The clock


def close(attempt_id: str, now: float) -> None:
    """End an attempt, if it is open. One whose time ran out is dated by that."""
    query = """UPDATE attempt SET handed_in_at = min(?1, coalesce(ends_at, ?1))
        WHERE id = ?2 AND handed_in_at IS NULL"""
    rows(query, now, attempt_id)


def close_overdue(now: float) -> None:
    overdue = "handed_in_at IS NULL AND ends_at <= ?"
    # This runs every second, so look before taking the write lock.
    if rows(f"SELECT 1 FROM attempt WHERE {overdue} LIMIT 1", now):
        rows(f"UPDATE attempt SET handed_in_at = ends_at WHERE {overdue}", now)


def set_end(attempt_id: str, ends_at: float | None) -> None:
    rows("UPDATE attempt SET ends_at = ? WHERE id = ?", ends_at, attempt_id)


def ungraded() -> list[Attempt]:
    """List the attempts that have been handed in and have no grading yet."""
    return _select("grading_id IS NULL AND handed_in_at IS NOT NULL")


def set_grading(attempt_id: str, grading_id: str) -> None:
    """Link a stored grading, and copy its scores. A trigger copies each later change to them."""
    copy = """UPDATE attempt_question SET (status, score) = (
            SELECT status, json_extract(data, '$.result.score') FROM mark
            WHERE grading_id = ? AND position = attempt_question.position)
        WHERE attempt_id = ?"""
    with db.atomic():
        rows(copy, grading_id, attempt_id)  # first, since linking adds up the attempt's scores
        rows("UPDATE attempt SET grading_id = ? WHERE id = ?", grading_id, attempt_id)
