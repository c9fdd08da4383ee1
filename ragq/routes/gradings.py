"""Grading answers, sitting a paper, and the trainer's review of marks."""

from collections.abc import Sequence
from typing import Literal

import bottle
from pydantic import BaseModel, Field

from ragq.access import Role
from ragq.errors import BadRequest, NotFound, TooLarge
from ragq.pipelines.grading import job, sheets
from ragq.pipelines.grading.export import score_sheet
from ragq.pipelines.grading.records import (
    MAX_ANSWERS,
    GivenAnswer,
    Mark,
    Result,
    Status,
    Totals,
    totals,
)
from ragq.questions import Marks, StudentAnswer
from ragq.readers.sheets import read_sheet
from ragq.routes.base import Call, Page, Started, Submission, download, route
from ragq.routes.exams import XLSX, stored_exam
from ragq.routes.forms import form_schema, read_upload
from ragq.routes.tasks import timestamp
from ragq.shapes import Input
from ragq.store import gradings, tasks


class GradeRequest(Submission):
    answers: list[GivenAnswer] = Field(min_length=1, max_length=MAX_ANSWERS)


class Sitting(Submission):
    student: str = Field("", max_length=200)
    answers: dict[str, StudentAnswer]
    """By question id."""


class Score(BaseModel):
    question_id: str
    score: float | None
    max_score: float
    grading_status: Status


class Scores(BaseModel):
    status: Literal["pending", "completed", "failed"]
    totals: Totals | None = None
    results: list[Score] = []


class GradingQuery(Page):
    exam_id: str | None = None


class GradingSummary(BaseModel):
    grading_id: str
    exam_id: str | None
    created_at: str
    counts: dict[str, int]


class GradingList(BaseModel):
    gradings: list[GradingSummary]
    total: int


class GradingView(Totals):
    exam_id: str | None
    marks: list[Mark]
    students: list[sheets.StudentTotal]
    questions: list[sheets.QuestionStatistics]


class NewScore(Input):
    score: Marks
    comment: str = Field("", max_length=2000)


def _start(call: Call, answers: Sequence[GivenAnswer], request_id: str = "") -> Started:
    if not 0 < len(answers) <= MAX_ANSWERS:
        raise (TooLarge if answers else BadRequest)(
            f"Grade 1 to {MAX_ANSWERS} answers at once, not {len(answers)}."
        )
    prepared = job.prepare(answers, call.caller.collections, call.caller.name)
    task = call.submit(
        "exam_grade", f"批阅 ({len(answers)}题)", prepared, prepared.collections, request_id
    )
    return Started(
        task_id=task.id,
        message=f"批阅任务已启动 ({len(answers)}题)，通过 GET /tasks/{task.id} 查询结果",
    )


@route("POST /exam/grade", Role.EDITOR, 2021, "批阅任务已启动")
def grade(call: Call, body: GradeRequest) -> Started:
    """Start grading. The result shows keys."""
    return _start(call, body.answers, body.request_id)


@route(
    "POST /exams/<exam_id>/grade-sheet",
    Role.EDITOR,
    2021,
    "批阅任务已启动",
    accepts=form_schema("file"),
)
def grade_sheet(call: Call, exam_id: str) -> Started:
    """Grade a class from a CSV or XLSX sheet: a row for each student, a column for each question."""
    ids = [question.question_id for question in stored_exam(call, exam_id).questions]
    sheet, _ = read_upload(call, read_sheet)
    return _start(call, sheets.answers_in(sheet, ids))


@route("POST /exams/<exam_id>/submissions", Role.READER, 2021, "批阅任务已启动")
def submit_paper(call: Call, body: Sitting, exam_id: str) -> Started:
    """Hand in a paper. Follow it at /submissions/<task_id>. A question left out earns nothing."""
    ids = [question.question_id for question in stored_exam(call, exam_id).questions]
    if strays := body.answers.keys() - set(ids):
        raise NotFound(f"Exam {exam_id} has no question {min(strays)}.")
    answers = [
        GivenAnswer(question_id=id_, student_answer=body.answers.get(id_), student=body.student)
        for id_ in ids
    ]
    task_id = _start(call, answers, body.request_id).task_id
    return Started(
        task_id=task_id, message=f"批阅任务已启动，通过 GET /submissions/{task_id} 查询结果"
    )


@route("GET /submissions/<task_id>", Role.READER)
def get_submission(call: Call, task_id: str) -> Scores:
    """The total of a paper that the caller handed in. Editors also get each question's score."""
    if task_input := tasks.saved(task_id, tasks.INPUT):  # kept until the task completes
        task = tasks.get(task_id)
        if (
            task.type == "exam_grade"
            and job.GradingJob.model_validate_json(task_input).owner == call.caller.name
        ):
            return Scores(status="failed" if task.status == "failed" else "pending")
    elif gradings.get(task_id, call.caller.collections).owner == call.caller.name:
        results = [mark.result for mark in job.marks_of(task_id)]
        # The score of a true-or-false question is its key.
        shown = results if call.caller.role >= Role.EDITOR else []
        scores = [Score.model_validate(result, from_attributes=True) for result in shown]
        return Scores(status="completed", totals=totals(task_id, results), results=scores)
    raise NotFound(f"You have handed in no paper {task_id}.")


@route("GET /gradings", Role.EDITOR)
def list_gradings(call: Call, query: GradingQuery) -> GradingList:
    """Newest first, each with the number of its marks in each status."""
    found, total = gradings.listing(
        call.caller.collections, query.exam_id, query.limit, query.offset
    )
    summaries = [
        GradingSummary(
            grading_id=each.id,
            exam_id=each.exam_id,
            created_at=timestamp(each.created_at),
            counts=gradings.status_counts(each.id),
        )
        for each in found
    ]
    return GradingList(gradings=summaries, total=total)


@route("GET /gradings/<grading_id>", Role.EDITOR)
def get_grading(call: Call, grading_id: str) -> GradingView:
    """Every mark, each student's total, and each question's difficulty and discrimination."""
    grading = gradings.get(grading_id, call.caller.collections)
    marks = job.marks_of(grading_id)
    return GradingView(
        **dict(totals(grading_id, [mark.result for mark in marks])),
        exam_id=grading.exam_id,
        marks=marks,
        students=sheets.student_totals(marks),
        questions=sheets.question_statistics(marks),
    )


@route("DELETE /gradings/<grading_id>", Role.EDITOR, 2004)
def delete_grading(call: Call, grading_id: str) -> None:
    """With what its overrides taught."""
    gradings.get(grading_id, call.caller.collections).delete_instance()


@route("PUT /gradings/<grading_id>/marks/<position>", Role.EDITOR, 2005)
def override_mark(call: Call, body: NewScore, grading_id: str, position: str) -> Result:
    """Set a mark, counted from 0. Later answers to the same question are graded in its light."""
    gradings.get(grading_id, call.caller.collections)
    return job.override(grading_id, position, body.score, body.comment, call.caller.name)


@route("GET /gradings/<grading_id>/export", Role.EDITOR, produces=[XLSX])
def export_grading(call: Call, grading_id: str) -> bottle.HTTPResponse:
    """The scores as a spreadsheet."""
    gradings.get(grading_id, call.caller.collections)
    return download(score_sheet(job.marks_of(grading_id)), f"scores-{grading_id}.xlsx", XLSX)
