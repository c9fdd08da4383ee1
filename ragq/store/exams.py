"""Stored exams and their questions."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from ragq.errors import NotFound
from ragq.language import message
from ragq.store.database import array, rows, run_many
from ragq.store.tables import Allowed, Exam, Question, within

Json = dict[str, Any]


class Searchable(NamedTuple):
    exam_id: str
    exam_title: str
    text: str
    """Every text in the question that a search may match."""
    data: str


def create(exam_id: str, title: str, collections: list[str], mode: str) -> Exam:
    """Store an empty exam that is not generated, and so has no request."""
    exam: Exam = Exam.create(
        id=exam_id, title=title, collections=collections, mode=mode, request={}
    )
    return exam


def get(exam_id: str, allowed: Allowed) -> Exam:
    exam: Exam | None = Exam.get_or_none(Exam.id == exam_id, within(allowed))
    if exam is None:
        raise NotFound(message("exam_missing", exam_id=exam_id))
    return exam


def listing(allowed: Allowed) -> list[Exam]:
    """List the exams within some collections, newest first."""
    return list(Exam.select().where(within(allowed)).order_by(Exam.created_at.desc()))


def titles(allowed: Allowed) -> dict[str, str]:
    """Give the title of each of the same exams, by its id."""
    return {exam.id: exam.title for exam in listing(allowed)}


def questions(exam_id: str) -> list[Question]:
    return list(Question.select().where(Question.exam_id == exam_id).order_by(Question.position))


def question_ids(exam_id: str) -> list[str]:
    return [id_ for (id_,) in rows("SELECT id FROM question WHERE exam_id = ?", exam_id)]


def append_questions(exam_id: str, listed: Sequence[Json]) -> None:
    query = "SELECT coalesce(max(position) + 1, 0) FROM question WHERE exam_id = ?"
    placed = enumerate(listed, rows(query, exam_id)[0][0])
    run_many(
        "INSERT INTO question (id, exam_id, position, data) VALUES (?, ?, ?, ?)",
        ((data["question_id"], exam_id, position, json.dumps(data)) for position, data in placed),
    )


def reorder(ids: Sequence[str]) -> None:
    run_many("UPDATE question SET position = ? WHERE id = ?", enumerate(ids))


def searchable(exam_ids: Sequence[str], question_type: str | None) -> list[Searchable]:
    """List the questions of these exams, newest exam first."""
    query = """SELECT exam.id, title, title || ' ' || (
            SELECT group_concat(atom, ' ') FROM json_tree(data) WHERE type = 'text'
                AND key NOT IN ('question_id', 'question_type', 'key', 'chunk_id')
                AND path NOT LIKE '%chunk_ids%'), data
        FROM exam JOIN question ON exam_id = exam.id
        WHERE exam.id IN (SELECT value FROM json_each(?1))
            AND (?2 IS NULL OR json_extract(data, '$.question_type') = ?2)
        ORDER BY created_at DESC, position"""
    return [Searchable(*row) for row in rows(query, array(exam_ids), question_type)]


def question(question_id: str, allowed: Allowed = None) -> Question:
    visible = Question.exam_id.in_(Exam.select(Exam.id).where(within(allowed)))
    found: Question | None = Question.get_or_none(Question.id == question_id, visible)
    if found is None:
        raise NotFound(message("question_missing", question_id=question_id))
    return found


def update_question(question_id: str, data: Json) -> None:
    Question.update(data=data).where(Question.id == question_id).execute()


def still_says(path: str, snippets: list[str]) -> bool:
    """Say whether the document still has each of these snippets, word for word."""
    query = (
        "SELECT count(*) FROM json_each(?) j WHERE NOT EXISTS (SELECT 1 FROM document d "
        "JOIN chunk ON document_id = d.id WHERE d.path = ? AND instr(body, j.value))"
    )
    return not rows(query, array(snippets), path)[0][0]
