"""Assignments: their settings, who they are for, and their own copies of the questions."""

import time
from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

from peewee import SQL, BooleanField, FloatField, IntegerField, JSONField, TextField

from ragq.errors import NotFound
from ragq.language import message
from ragq.store.database import db, new_id, rows, run_many
from ragq.store.people import Identity
from ragq.store.tables import Allowed, Row, within

AssigneeKind = Literal["person", "department"]

_QUESTION_COLUMNS = "number, question_id, max_score, data, void, is_stale"
_IS_FOR_PERSON = "(kind = 'person' AND value = ?) OR (kind = 'department' AND value = ?)"
_IS_IN_AUDIENCE = """NOT disabled AND (
    id IN (SELECT value FROM assignee WHERE assignment_id = ?1 AND kind = 'person') OR
    department IN (SELECT value FROM assignee WHERE assignment_id = ?1 AND kind = 'department'))"""


class Assignment(Row):
    id = TextField(primary_key=True, default=new_id)
    exam_id = TextField()  # the exam may since have been changed or deleted
    title = TextField()
    collections = JSONField()
    opens_at = FloatField(null=True)
    closes_at = FloatField(null=True)
    minutes = FloatField(null=True)
    attempts = IntegerField()
    pass_mark = FloatField()
    shuffle = BooleanField()
    draw = IntegerField(null=True)
    practice = BooleanField()
    show_keys = TextField()
    revision = IntegerField(default=0)  # counts the corrections to its questions
    created_at = FloatField(default=time.time)


class Turnout(NamedTuple):
    people: int
    handed_in: int


class QuestionRow(NamedTuple):
    number: int
    """Its place in the assignment, from 1."""
    question_id: str
    max_score: float
    data: str
    """The question, as JSON."""
    void: bool = False
    is_stale: bool = False
    """Whether it has been corrected, and some of its marks may not have been replaced yet."""


def create(questions: Iterable[QuestionRow], **fields: Any) -> Assignment:
    with db.atomic():
        assignment: Assignment = Assignment.create(**fields)
        run_many(
            f"INSERT INTO assignment_question (assignment_id, {_QUESTION_COLUMNS}) "
            "VALUES (?, ?, ?, ?, ?, ?, ?)",
            ((assignment.id, *question) for question in questions),
        )
    return assignment


def find(assignment_id: str, allowed: Allowed = None) -> Assignment | None:
    return Assignment.get_or_none(Assignment.id == assignment_id, within(allowed))


def get(assignment_id: str, allowed: Allowed = None) -> Assignment:
    if assignment := find(assignment_id, allowed):
        return assignment
    raise NotFound(message("assignment_missing", assignment_id=assignment_id))


def listing(managed: Allowed, sitter: Identity | None, exam_id: str | None) -> list[Assignment]:
    """List those within some collections or meant for a person, newest first."""
    visible = within(managed)
    if sitter:
        visible |= SQL(
            f"id IN (SELECT assignment_id FROM assignee WHERE {_IS_FOR_PERSON} "
            "UNION SELECT assignment_id FROM attempt WHERE person_id = ?)",
            [sitter.id, sitter.department, sitter.id],
        )
    query = Assignment.select().where(visible)
    if exam_id:
        query = query.where(Assignment.exam_id == exam_id)
    return list(query.order_by(Assignment.created_at.desc()))


def of_exam(exam_id: str) -> list[Assignment]:
    return list(Assignment.select().where(Assignment.exam_id == exam_id))


def revision(assignment_id: str) -> int | None:
    found = rows("SELECT revision FROM assignment WHERE id = ?", assignment_id)
    return found[0][0] if found else None


# Who an assignment is for


def set_assignees(assignment_id: str, kind: AssigneeKind, values: Iterable[str]) -> None:
    """Replace the ids of the people, or the names of the departments."""
    rows("DELETE FROM assignee WHERE assignment_id = ? AND kind = ?", assignment_id, kind)
    run_many(
        "INSERT OR IGNORE INTO assignee VALUES (?, ?, ?)",
        ((assignment_id, kind, value) for value in values),
    )


def assignees(assignment_id: str, kind: AssigneeKind) -> list[str]:
    query = "SELECT value FROM assignee WHERE assignment_id = ? AND kind = ?"
    return [value for (value,) in rows(query, assignment_id, kind)]


def is_for(assignment_id: str, person: Identity) -> bool:
    query = f"SELECT 1 FROM assignee WHERE assignment_id = ? AND ({_IS_FOR_PERSON})"
    return bool(rows(query, assignment_id, person.id, person.department))


def audience(assignment_id: str) -> list[Identity]:
    """List the people who are named or are now in a named department, unless they are disabled."""
    query = f"SELECT id, username, name, department FROM person WHERE {_IS_IN_AUDIENCE}"
    return [Identity(*row) for row in rows(query, assignment_id)]


def turnout(assignment_id: str) -> Turnout:
    """Count the people who are to sit it or have started to, and those who have handed in."""
    query = f"""SELECT count(*), total(has_handed_in) FROM (
        SELECT max(has_handed_in) AS has_handed_in FROM (
            SELECT id, 0 AS has_handed_in FROM person WHERE {_IS_IN_AUDIENCE} UNION ALL
            SELECT person_id, handed_in_at IS NOT NULL FROM attempt WHERE assignment_id = ?1)
        GROUP BY id)"""
    people, handed_in = rows(query, assignment_id)[0]
    return Turnout(people, int(handed_in))


# Its questions


def questions(assignment_id: str) -> Sequence[QuestionRow]:
    query = (
        f"SELECT {_QUESTION_COLUMNS} FROM assignment_question WHERE assignment_id = ? ORDER BY 1"
    )
    return [QuestionRow(*row) for row in rows(query, assignment_id)]


def question(assignment_id: str, question_id: str) -> QuestionRow:
    for row in questions(assignment_id):
        if row.question_id == question_id:
            return row
    raise NotFound(message("assignment_has_no_question", question_id=question_id))


def question_count(assignment_id: str) -> int:
    """Count the questions that are not void."""
    query = "SELECT count(*) FROM assignment_question WHERE assignment_id = ? AND NOT void"
    return int(rows(query, assignment_id)[0][0])


def correct_question(assignment_id: str, number: int, void: bool, data: str) -> None:
    """Store a corrected question, as stale until `marks_replaced` is called."""
    query = """UPDATE assignment_question SET void = ?, data = ?, is_stale = 1
        WHERE assignment_id = ? AND number = ?"""
    with db.atomic():
        rows(query, void, data, assignment_id, number)
        rows("UPDATE assignment SET revision = revision + 1 WHERE id = ?", assignment_id)


def marks_replaced(assignment_id: str) -> None:
    rows("UPDATE assignment_question SET is_stale = 0 WHERE assignment_id = ?", assignment_id)


def with_stale_questions() -> list[str]:
    query = "SELECT DISTINCT assignment_id FROM assignment_question WHERE is_stale"
    return [assignment_id for (assignment_id,) in rows(query)]
