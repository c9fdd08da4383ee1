"""One person's paper: which questions it has, in what order, and under which option keys."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ragq.pipelines.grading.records import Answer, StudentDetails
from ragq.questions import Question, StudentAnswer
from ragq.store import attempts
from ragq.store.assignments import Assignment, QuestionRow
from ragq.store.attempts import Attempt, Place

_RANDOM = random.SystemRandom()


@dataclass(frozen=True)
class Slot:
    """One question of an attempt."""

    position: int
    question: Question
    """As the assignment has it. Marks are made against this, so that one correction fits all."""
    shown: Question
    """As this attempt shows it, with its key in the shuffled letters."""
    void: bool
    answer: StudentAnswer
    """As it was given, in the shuffled letters."""

    def for_marking(self, attempt: Attempt) -> Answer:
        sitter = attempt.sitter
        return Answer(
            question_id=self.question.question_id,
            question_type=self.question.question_type,
            question_content=self.question.content.as_given(),
            student_answer=self.question.content.unshuffled(self.answer, self.shown.content),
            max_score=self.question.max_score,
            student=sitter.username or sitter.name,
            student_details=StudentDetails(
                name=sitter.name, number=sitter.username, department=sitter.department
            ),
            is_void=self.void,
        )


def deal(assignment: Assignment, questions: Sequence[QuestionRow]) -> list[Place]:
    """Draw and shuffle a new paper, as the assignment's settings ask."""
    dealt = [row for row in questions if not row.void]
    if assignment.draw:
        dealt = sorted(_RANDOM.sample(dealt, min(assignment.draw, len(dealt))))
    if not assignment.shuffle:
        return [Place(row.number, None) for row in dealt]
    _RANDOM.shuffle(dealt)
    return [Place(row.number, _option_order(row)) for row in dealt]


def slots_of(attempt: Attempt, question_ids: Iterable[str] | None = None) -> list[Slot]:
    """Load an attempt's questions with their saved answers: all of them, or those named."""
    slots = []
    for row in attempts.slots(attempt, question_ids):
        question = shown = Question.model_validate_json(row.question)
        if row.option_order:
            content = question.content.shuffled(row.option_order)
            shown = question.model_copy(update={"content": content})
        slots.append(Slot(row.position, question, shown, row.void, row.answer))
    return slots


def _option_order(row: QuestionRow) -> list[int] | None:
    content = Question.model_validate_json(row.data).content
    if not content.may_shuffle:
        return None
    return _RANDOM.sample(range(len(content.options)), len(content.options))
