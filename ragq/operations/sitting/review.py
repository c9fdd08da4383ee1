"""The trainer's part in marking: reviewing a question's answers, and correcting the question."""

import threading

from pydantic import BaseModel, Field

from ragq.errors import BadRequest, Conflict
from ragq.language import message
from ragq.operations.access import Caller
from ragq.operations.corrections import Correction, Corrections
from ragq.operations.gradings import Gradings, NewScore
from ragq.operations.searching import SearchedPage
from ragq.operations.sitting import papers
from ragq.operations.sitting.attempts import managed_attempt
from ragq.pipelines.grading.records import Mark, Result
from ragq.questions import (
    MAX_TEXT,
    GivenContent,
    ObjectiveContent,
    Question,
    QuestionChange,
    StudentAnswer,
)
from ragq.store import assignments, attempts, gradings, results
from ragq.store.assignments import QuestionRow
from ragq.store.batches import batches
from ragq.store.database import db
from ragq.store.results import MarkPlace

_GRADINGS_PER_TRANSACTION = 25


class QuestionCorrection(Correction):
    explanation: str | None = Field(None, max_length=MAX_TEXT)
    """Left out, the old one is dropped if the key changes."""


class ReviewQuery(SearchedPage):
    """`q` is looked for in the name, username and department of whoever answered."""

    all: bool = False
    """Whether to list every answer, and not only those that wait for review."""


class AnswerToReview(BaseModel):
    attempt_id: str
    username: str
    name: str
    department: str
    answer: StudentAnswer
    """In the assignment's own option keys."""
    mark: Result


class QuestionReview(BaseModel):
    question: Question
    void: bool
    answers: list[AnswerToReview]
    total: int


class Review:
    def __init__(self, gradings_: Gradings, corrections: Corrections) -> None:
        self._gradings = gradings_
        self._corrections = corrections
        self._correcting = threading.Lock()

    def answers_to(
        self, caller: Caller, assignment_id: str, question_id: str, query: ReviewQuery
    ) -> QuestionReview:
        """List the answers to one question, so that like is marked with like."""
        assignments.get(assignment_id, caller.collections)
        row = assignments.question(assignment_id, question_id)
        places = results.marks_of_question(assignment_id, row.number, only_waiting=not query.all)
        places = [place for place in places if query.matches(place.sitter)]
        return QuestionReview(
            question=Question.model_validate_json(row.data),
            void=row.void,
            answers=[_to_review(caller, place) for place in places[query.span]],
            total=len(places),
        )

    def set_mark(self, caller: Caller, attempt_id: str, question_id: str, new: NewScore) -> Result:
        attempt = managed_attempt(caller, attempt_id)
        slots = papers.slots_of(attempt, [question_id])
        if not slots:
            raise BadRequest(message("paper_has_no_question", question_id=question_id))
        if attempt.grading_id is None:
            raise Conflict(message("attempt_not_handed_in"))
        return self._gradings.override(caller, attempt.grading_id, str(slots[0].position), new)

    def correct(
        self, caller: Caller, assignment_id: str, question_id: str, correction: QuestionCorrection
    ) -> str:
        """Correct the assignment's copy of a question, and give the task that marks it again."""
        with self._correcting:
            with db.atomic():
                assignments.get(assignment_id, caller.collections)
                row = assignments.question(assignment_id, question_id)
                if not correction.model_fields_set:
                    raise BadRequest(message("correction_empty"))
                question = _corrected(Question.model_validate_json(row.data), correction)
                void = row.void if correction.void is None else correction.void
                assignments.correct_question(
                    assignment_id, row.number, void, question.model_dump_json()
                )
                if not assignments.question_count(assignment_id):
                    raise Conflict(message("last_question_void"))
            return self._mark_again(assignment_id)

    def finish_corrections(self) -> None:
        """Finish the corrections that a kill or a fault interrupted."""
        if not self._correcting.acquire(blocking=False):
            return
        try:
            for assignment_id in assignments.with_stale_questions():
                self._mark_again(assignment_id)
        finally:
            self._correcting.release()

    def _mark_again(self, assignment_id: str) -> str:
        """Bring every stored mark into line with the stale questions. It is safe to repeat."""
        stale = [row for row in assignments.questions(assignment_id) if row.is_stale]
        corrections: dict[str | None, Correction] = {
            row.question_id: _as_correction(row) for row in stale
        }
        graded = [
            each.grading_id for each in attempts.of_assignment(assignment_id) if each.grading_id
        ]
        earlier_scores: dict[str, dict[int, float]] = {}
        for batch in batches(graded, _GRADINGS_PER_TRANSACTION):
            earlier_scores |= self._corrections.replace_marks(batch, corrections)
        with db.atomic():
            assignments.marks_replaced(assignment_id)
            collections = assignments.get(assignment_id).collections
            return self._corrections.start_task(earlier_scores, collections)


def _corrected(question: Question, correction: QuestionCorrection) -> Question:
    """Apply a correction with the same checks as an edit of an exam."""
    content = correction.applied_to(question.question_type, question.content.as_given())
    if correction.explanation is not None:
        content.explanation = correction.explanation
    change = GivenContent.model_construct(
        answer=content.answer, data=content.data, explanation=content.explanation
    )
    return question.edited(QuestionChange(content=change))


def _as_correction(row: QuestionRow) -> Correction:
    """Describe a question as it now is, whatever an earlier mark's copy of it says."""
    content = Question.model_validate_json(row.data).content
    points = content.data.scoring_points if content.data else []
    is_written = not isinstance(content, ObjectiveContent)
    return Correction(
        answer=content.as_given().answer,
        scoring_points=points if is_written else None,
        void=row.void,
    )


def _to_review(caller: Caller, place: MarkPlace) -> AnswerToReview:
    sitter = managed_attempt(caller, place.attempt_id).sitter
    mark = Mark.model_validate_json(gradings.mark(place.grading_id, str(place.position)).data)
    return AnswerToReview(
        attempt_id=place.attempt_id,
        username=sitter.username,
        name=sitter.name,
        department=sitter.department,
        answer=mark.answer.student_answer,
        mark=mark.result,
    )
