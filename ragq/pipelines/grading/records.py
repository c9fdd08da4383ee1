"""An answer to be graded, and the mark that it gets."""

import hashlib
from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel, Field

from ragq.language import squeeze
from ragq.questions import GivenContent, Marks, QuestionType, StudentAnswer
from ragq.shapes import Input, is_none
from ragq.store.gradings import MarkOutline

MAX_ANSWERS = 50_000
Status = Literal["success", "needs_review", "failed", "pending"]


class StudentDetails(Input):
    """Who a student is, as a class sheet says it. What the sheet does not say is empty."""

    name: str = Field("", max_length=200)
    number: str = Field("", max_length=200)
    department: str = Field("", max_length=200)


class GivenAnswer(Input):
    """An answer as it was sent. A stored question supplies what is left out."""

    question_id: str = Field("", max_length=200)
    question_type: QuestionType | None = None
    question_content: GivenContent | None = None
    student_answer: StudentAnswer = None
    max_score: Marks | None = None
    student: str = Field("", max_length=200)
    student_details: StudentDetails | None = None


class Answer(BaseModel):
    """An answer with its own copy of the question, which editing the exam does not change."""

    question_id: str
    question_type: QuestionType
    question_content: GivenContent
    student_answer: StudentAnswer
    max_score: float
    student: str = ""
    """What tells this student from the others in the grading."""
    student_details: StudentDetails | None = Field(None, exclude_if=is_none)
    is_void: bool = Field(False, exclude_if=lambda is_void: not is_void)
    """Whether the question has been withdrawn, so that it counts for nothing."""

    @property
    def question_key(self) -> str:
        """What the question is known by. It comes from the content, since backends reuse ids."""
        content = self.question_content
        points = (
            [(each.point, float(each.weight)) for each in content.data.scoring_points]
            if content.data
            else []
        )
        said = repr((squeeze(content.stem), content.answer, points))
        return hashlib.blake2b(said.encode(), digest_size=12).hexdigest()


class Override(BaseModel):
    """A trainer's change to a mark."""

    score_before: float | None
    score: float
    comment: str
    by: str
    at: str


class Result(BaseModel):
    question_id: str
    question_type: QuestionType
    student: str = Field("", exclude_if=lambda name: not name)
    student_details: StudentDetails | None = Field(None, exclude_if=is_none)
    score: float | None
    max_score: float
    grading_status: Status
    reason: str | None = Field(None, exclude_if=is_none)
    """Why it needs review, or failed."""
    details: dict[str, Any]
    history: list[Override] = Field(default_factory=list, exclude_if=lambda history: not history)


class Mark(BaseModel):
    answer: Answer
    result: Result


class Totals(BaseModel):
    success: bool = True
    grading_id: str
    total_score: float
    total_max_score: float
    score_rate: float
    provisional: bool
    needs_review_count: int
    failed_count: int


def result_of(
    answer: Answer, share: float | None, details: dict[str, Any], reason: str | None = None
) -> Result:
    """Make the result for a share of the marks. No share is a failure, and a reason is doubt."""
    status: Status = "needs_review" if reason else "success"
    return Result(
        question_id=answer.question_id,
        question_type=answer.question_type,
        student=answer.student,
        student_details=answer.student_details,
        score=None if share is None else round(share * answer.max_score, 2),
        max_score=answer.max_score,
        grading_status="failed" if share is None else status,
        reason=reason,
        details=details,
    )


def totals(grading_id: str, results: Sequence[Result | MarkOutline]) -> Totals:
    score = sum(each.score or 0 for each in results)
    most = sum(each.max_score for each in results)
    statuses = [each.grading_status for each in results]
    return Totals(
        grading_id=grading_id,
        total_score=round(score, 2),
        total_max_score=round(most, 2),
        score_rate=round(100 * score / most, 1) if most else 0.0,
        provisional=set(statuses) != {"success"},
        needs_review_count=statuses.count("needs_review"),
        failed_count=statuses.count("failed"),
    )
