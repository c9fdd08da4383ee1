"""What a grading's marks add up to, for each student and for each question."""

import statistics
from collections import defaultdict
from collections.abc import Sequence

from pydantic import BaseModel

from ragq.pipelines.grading.records import StudentDetails
from ragq.store.gradings import MarkOutline


class StudentTotal(BaseModel):
    student: str
    name: str
    number: str
    department: str
    score: float
    max_score: float
    provisional: bool


class QuestionStatistics(BaseModel):
    question_id: str
    stem: str
    answers: int
    difficulty: float
    """The mean share of the marks: higher is easier."""
    discrimination: float | None
    """Correlation with the students' marks on the other questions."""


def student_totals(marks: Sequence[MarkOutline]) -> list[StudentTotal]:
    by_student = defaultdict(list)
    for mark in marks:
        by_student[mark.student].append(mark)
    return [
        StudentTotal(
            student=student,
            **dict(StudentDetails.model_validate(own[0].student_details or {})),
            score=round(sum(each.score or 0 for each in own), 2),
            max_score=round(sum(each.max_score for each in own), 2),
            provisional=any(each.grading_status != "success" for each in own),
        )
        for student, own in by_student.items()
    ]


def question_statistics(marks: Sequence[MarkOutline]) -> list[QuestionStatistics]:
    """Describe each question that has marks and is not void."""
    overall = {total.student: total.score for total in student_totals(marks)}
    by_question: dict[tuple[str, str], list[MarkOutline]] = defaultdict(list)
    for mark in marks:
        if mark.score is not None and mark.max_score:
            by_question[mark.question_id, mark.stem].append(mark)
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
