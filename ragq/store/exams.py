"""Stored exams and their questions."""

from typing import Any

from peewee import fn

from ragq.errors import NotFound
from ragq.store.database import array, db, rows
from ragq.store.tables import Allowed, Exam, Question, within

Json = dict[str, Any]


def save(
    exam_id: str, title: str, collections: list[str], mode: str, request: Json, listed: list[Json]
) -> None:
    with db.atomic():
        Exam.delete().where(Exam.id == exam_id).execute()
        Exam.create(id=exam_id, title=title, collections=collections, mode=mode, request=request)
        for position, data in enumerate(listed):
            Question.create(id=data["question_id"], exam_id=exam_id, position=position, data=data)


def get(exam_id: str, allowed: Allowed) -> Exam:
    exam: Exam | None = Exam.get_or_none(Exam.id == exam_id, within(allowed))
    if exam is None:
        raise NotFound(f"There is no exam {exam_id}. See GET /exams.")
    return exam


def listing(allowed: Allowed, limit: int, offset: int) -> tuple[list[tuple[Exam, int]], int]:
    """Each with its number of questions."""
    count = Question.select(fn.COUNT(1)).where(Question.exam_id == Exam.id)
    query = Exam.select(Exam, count.alias("size")).where(within(allowed))
    page: Any = query.order_by(Exam.created_at.desc()).limit(limit).offset(offset)
    return [(exam, exam.size) for exam in page], query.count()


def questions(exam_id: str) -> list[Question]:
    return list(Question.select().where(Question.exam_id == exam_id).order_by(Question.position))


def question(question_id: str, allowed: Allowed = None) -> Question:
    visible = Question.exam_id.in_(Exam.select(Exam.id).where(within(allowed)))
    found: Question | None = Question.get_or_none(Question.id == question_id, visible)
    if found is None:
        raise NotFound(
            f"No question {question_id} is stored. Send its question_type and question_content."
        )
    return found


def update_question(question_id: str, data: Json) -> None:
    Question.update(data=data).where(Question.id == question_id).execute()


def still_says(path: str, snippets: list[str]) -> bool:
    """Whether the document still has each of these, word for word."""
    query = (
        "SELECT count(*) FROM json_each(?) j WHERE NOT EXISTS (SELECT 1 FROM document d "
        "JOIN chunk ON document_id = d.id WHERE d.path = ? AND instr(body, j.value))"
    )
    return not rows(query, array(snippets), path)[0][0]
