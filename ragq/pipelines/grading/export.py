"""A grading as an Excel workbook."""

from collections.abc import Sequence

from ragq.pipelines.grading.records import Mark
from ragq.pipelines.grading.statistics import question_statistics, student_totals
from ragq.questions.exports.excel import Cell, Worksheet, workbook
from ragq.store.gradings import MarkOutline


def score_sheet(marks: Sequence[Mark], outlines: Sequence[MarkOutline]) -> bytes:
    """Write a sheet each for the students' totals, the questions' statistics and the answers."""
    columns = ["student", "score", "max_score", "provisional", "name", "number", "department"]
    students = Worksheet(
        "Students",
        columns,
        ([getattr(total, column) for column in columns] for total in student_totals(outlines)),
    )
    questions = Worksheet(
        "Questions",
        ["id", "stem", "answers", "difficulty", "discrimination"],
        (list(dict(statistics).values()) for statistics in question_statistics(outlines)),
    )
    answers = Worksheet(
        "Answers",
        ["student", "question", "answer", "score", "max_score", "status", "reason"],
        map(_answer_row, marks),
    )
    return workbook(students, questions, answers)


def _answer_row(mark: Mark) -> list[Cell]:
    answer, result = mark.answer, mark.result
    return [
        answer.student,
        answer.question_id,
        _as_text(answer.student_answer),
        result.score,
        result.max_score,
        result.grading_status,
        result.reason,
    ]


def _as_text(said: object) -> str:
    if isinstance(said, list):
        return "; ".join(map(_as_text, said))
    return "" if said is None else str(said)
