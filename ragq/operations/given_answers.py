"""Joining answers, as they were sent, to the questions that they answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from ragq.errors import BadRequest
from ragq.language import message
from ragq.pipelines.grading.records import Answer, GivenAnswer
from ragq.questions import CONTENT_TYPES, Question
from ragq.store import exams
from ragq.store.tables import Allowed


@dataclass(frozen=True)
class AnswerSet:
    answers: list[Answer]
    exam_id: str | None
    """Set when every answer is to a question of one stored exam."""
    collections: list[str] | None
    """The collections that decide who may see the grading."""


def with_their_questions(given: Sequence[GivenAnswer], allowed: Allowed) -> AnswerSet:
    """Copy stored questions into their answers, so that a later edit cannot change what was asked."""
    exam_ids: set[str] = set()

    @cache
    def stored(question_id: str) -> Question:
        row = exams.question(question_id, allowed)
        exam_ids.add(row.exam_id)
        return Question.model_validate(row.data)

    answers, any_sent_whole = [], False
    for each in given:
        type_, content, max_score = each.question_type, each.question_content, each.max_score
        if content and type_:
            any_sent_whole = True
            default_score = CONTENT_TYPES[type_].default_marks
        elif each.question_id:
            question = stored(each.question_id)
            type_, content = question.question_type, content or question.content.as_given()
            default_score = question.max_score
        else:
            raise BadRequest(message("answer_needs_question"))
        answers.append(
            Answer(
                question_id=each.question_id,
                question_type=type_,
                question_content=content,
                student_answer=each.student_answer,
                max_score=default_score if max_score is None else max_score,
                student=each.student,
                student_details=each.student_details,
            )
        )
    if any_sent_whole:
        # Such a question is in no collection, so it counts as being in all the caller's.
        return AnswerSet(answers, None, None if allowed is None else sorted(allowed))
    collections = {name for id_ in exam_ids for name in exams.get(id_, allowed).collections}
    return AnswerSet(answers, exam_ids.pop() if len(exam_ids) == 1 else None, sorted(collections))
