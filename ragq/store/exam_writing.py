"""Storing an exam while it is being written, a question at a time."""

from typing import Any

from ragq.errors import NotFound
from ragq.language import message
from ragq.store.tables import Exam, Question


def create(
    exam_id: str, title: str, collections: list[str], mode: str, request: dict[str, Any]
) -> None:
    Exam.create(id=exam_id, title=title, collections=collections, mode=mode, request=request)


def add_question(exam_id: str, position: int, data: dict[str, Any]) -> None:
    """Questions may arrive in any order. Raises NotFound if the exam was deleted meanwhile."""
    if not Exam.select().where(Exam.id == exam_id).exists():
        raise NotFound(message("exam_deleted_meanwhile"))
    Question.create(id=data["question_id"], exam_id=exam_id, position=position, data=data)
