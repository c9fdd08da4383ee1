"""What a grading's marks add up to, for each student and for each question."""

import statistics
from collections import defaultdict
from collections.abc import Sequence

from pydantic import BaseModel

from ragq.pipelines.grading.records import Mark, Result, StudentDetails


class StudentTotal(BaseModel):
    student: str
    name: str
    number: str
    department: str
    score: float = 0
    max_score: float = 0
    provisional: bool = False


class QuestionStatistics(BaseModel):
    question_id: str
    stem: str
    answers: int
    difficulty: float
    """The mean share of the marks: higher is easier."""
    discrimination: float | None
    """Correlation with the students' marks on the other questions."""


def student_totals(marks: Sequence[Mark]) -> list[StudentTotal]:
    totals: dict[str, StudentTotal] = {}
    for result in (mark.result for mark in marks):
        if result.student not in totals:
            details = result.student_details or StudentDetails()
            totals[result.student] = StudentTotal(student=result.student, **dict(details))
        total = totals[result.student]
        total.score = round(total.score + (result.score or 0), 2)
        total.max_score = round(total.max_score + result.max_score, 2)
        total.provisional |= result.grading_status != "success"
    return list(totals.values())


def question_statistics(marks: Sequence[Mark]) -> list[QuestionStatistics]:
    """Describe each question that has marks and is not void."""
    overall = {total.student: total.score for total in student_totals(marks)}
    by_question: dict[tuple[str, str], list[Result]] = defaultdict(list)
    for mark in marks:
        if mark.result.score is not None and mark.result.max_score:
            question = mark.answer.question_id, mark.answer.question_content.stem
            by_question[question].append(mark.result)
    found = []
    for (question_id, stem), results in by_question.items():
        shares = [(each.score or 0) / each.max_score for each in results]
        rest = [round(overall[each.student] - (each.score or 0), 2) for each in results]
        varies = len(set(shares)) > 1 and len(set(rest)) > 1
        found.append(
            QuestionStatistics(
                question_id=question_id,
                stem=stem,
                answers=len(results),
                difficulty=round(statistics.fmean(shares), 3),
                discrimination=round(statistics.correlation(shares, rest), 3) if varies else None,
            )
        )
    return found
