"""Marks as they are stored."""

from ragq.pipelines.grading import objective
from ragq.pipelines.grading.records import Answer, Mark, result_of
from ragq.store import gradings
from ragq.store.gradings import MarkRow


def first_mark(answer: Answer, partial_credit: bool) -> Mark:
    """Mark an answer by code. One that needs a model is left pending, for the grading task."""
    if answer.is_void:
        result = result_of(answer, 0, {"void": True})
        result.max_score = 0
        return Mark(answer=answer, result=result)
    if objective.is_objective(answer) and not objective.needs_model(answer):
        return Mark(answer=answer, result=objective.grade(answer, partial_credit))
    result = result_of(answer, None, {})
    result.grading_status = "pending"
    return Mark(answer=answer, result=result)


def as_row(mark: Mark) -> MarkRow:
    # Only overrides of written answers teach later grading, so only those need to be found.
    question_key = "" if objective.is_objective(mark.answer) else mark.answer.question_key
    return MarkRow(question_key, mark.result.grading_status, mark.model_dump_json())


def of_grading(grading_id: str) -> list[Mark]:
    return [Mark.model_validate_json(each) for each in gradings.marks(grading_id)]
