"""A class's answers from a spreadsheet, and what its marks say about the questions."""

import re
import statistics
from collections import defaultdict
from collections.abc import Sequence

from pydantic import BaseModel

from ragq.errors import BadRequest
from ragq.language import fold
from ragq.pipelines.grading.records import GivenAnswer, Mark
from ragq.readers.sheets import Sheet

_STUDENT = re.compile("student|name|candidate|姓名|学生|学员|考生|工号|学号|员工|^id$")
_NUMBERED = re.compile(
    r"(?:q|question|no|第|题目?|问题)?[ .#]*(\d{1,4})\s*(?:题|[.、:].*)?", re.DOTALL
)


class QuestionStatistics(BaseModel):
    question_id: str
    stem: str
    answers: int
    difficulty: float
    """The mean share of the marks: higher is easier."""
    discrimination: float | None
    """Correlation with the students' marks on the other questions."""


class StudentTotal(BaseModel):
    student: str
    score: float
    max_score: float
    provisional: bool


def answers_in(sheet: Sheet, question_ids: Sequence[str]) -> list[GivenAnswer]:
    """A row for each student; a column for each question, headed by its number or its id."""
    columns: dict[str, int] = {}
    for column, name in enumerate(sheet.header):
        numbered = _NUMBERED.fullmatch(fold(name))
        if numbered and not 1 <= int(numbered[1]) <= len(question_ids):
            raise BadRequest(
                f"The column {name!r} names no question: the exam has {len(question_ids)}."
            )
        id_ = question_ids[int(numbered[1]) - 1] if numbered else name
        if id_ in question_ids and columns.setdefault(id_, column) != column:
            raise BadRequest(f"The column {name!r} repeats a question. Keep one column for each.")
    if missing := [str(number) for number, id_ in enumerate(question_ids, 1) if id_ not in columns]:
        raise BadRequest(
            f"The sheet has no column for question {', '.join(missing)}. Head them 1, 2, 3…"
        )
    others = [column for column in range(len(sheet.header)) if column not in columns.values()]
    named = [column for column in others if _STUDENT.search(fold(sheet.header[column]))]
    naming = named or others[:1]
    answers, seen = list[GivenAnswer](), set[str]()
    for number, row in enumerate(sheet.rows, 1):
        student = " ".join(filter(None, (row[column] for column in naming))) or f"#{number}"
        if student in seen:
            raise BadRequest(f"{student} has two rows. Remove one, or add a column of student ids.")
        seen.add(student)
        answers += (
            GivenAnswer(question_id=id_, student_answer=row[columns[id_]], student=student)
            for id_ in question_ids
        )
    if not answers:
        raise BadRequest("The sheet has a header and no students.")
    return answers


def student_totals(marks: Sequence[Mark]) -> list[StudentTotal]:
    totals: dict[str, StudentTotal] = {}
    for result in (mark.result for mark in marks):
        if result.student not in totals:
            totals[result.student] = StudentTotal(
                student=result.student, score=0, max_score=0, provisional=False
            )
        total = totals[result.student]
        total.score = round(total.score + (result.score or 0), 2)
        total.max_score += result.max_score
        total.provisional |= result.grading_status != "success"
    return list(totals.values())


def question_statistics(marks: Sequence[Mark]) -> list[QuestionStatistics]:
    overall = {total.student: total.score for total in student_totals(marks)}
    groups = defaultdict(list)
    for mark in marks:
        if mark.result.score is not None and mark.result.max_score:
            groups[mark.answer.question_id, mark.answer.question_content.stem].append(mark.result)
    found = []
    for (question_id, stem), results in groups.items():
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
