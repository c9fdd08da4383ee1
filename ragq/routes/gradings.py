"""Grading answers, handing in a paper, and the trainer's review of marks."""

import bottle

from ragq.language import message
from ragq.operations.access import Role
from ragq.operations.corrections import RemarkRequest
from ragq.operations.gradings import (
    Accepted,
    GradeRequest,
    GradingList,
    GradingParts,
    GradingQuery,
    GradingView,
    MarkList,
    MarkQuery,
    NewScore,
    Scores,
    Sitting,
)
from ragq.pipelines.grading.records import Result
from ragq.routing.call import Call
from ragq.routing.forms import form_schema, read_form
from ragq.routing.replies import XLSX, Started, attachment
from ragq.routing.route import route
from ragq.shapes import Submission

_SHEET_FORM = form_schema("file", "request_id")


class SheetStarted(Started):
    skipped_rows: list[str]
    """The labels of the rows that are no students, such as "Total"."""


@route("POST /exam/grade", Role.EDITOR, 2021, "grading_started")
def grade(call: Call, body: GradeRequest) -> Started:
    """Store answers and start grading them. The result shows keys."""
    return _started(call.app.gradings.grade(call.caller, body.answers, call.request_key(body)))


@route(
    "POST /exams/<exam_id>/grade-sheet", Role.EDITOR, 2021, "grading_started", accepts=_SHEET_FORM
)
def grade_sheet(call: Call, exam_id: str) -> SheetStarted:
    """Grade a class from a CSV or XLSX sheet: a row for each student, a column for each question."""
    with read_form(call) as form:
        request = call.request_key(Submission.model_validate(form.fields), form.files)
        accepted = call.app.gradings.grade_sheet(call.caller, exam_id, form.files[0], request)
    return SheetStarted(**dict(_started(accepted)), skipped_rows=accepted.skipped_rows)


@route("POST /exams/<exam_id>/submissions", Role.EDITOR, 2021, "grading_started")
def submit_paper(call: Call, body: Sitting, exam_id: str) -> Started:
    """Hand in a paper. Follow it at /submissions/<task_id>. A question left out earns nothing."""
    task_id = call.app.gradings.hand_in(call.caller, exam_id, body, call.request_key(body)).task_id
    return Started(task_id=task_id, message=message("follow_submission", task_id=task_id))


@route("GET /submissions/<task_id>", Role.EDITOR)
def get_submission(call: Call, task_id: str) -> Scores:
    """The scores of a paper that the caller handed in."""
    return call.app.gradings.own_scores(call.caller, task_id)


@route("GET /gradings", Role.EDITOR)
def list_gradings(call: Call, query: GradingQuery) -> GradingList:
    """Gradings, newest first, each with the number of its marks in each status."""
    return call.app.gradings.listing(call.caller, query)


@route("GET /gradings/<grading_id>", Role.EDITOR)
def get_grading(call: Call, query: GradingParts, grading_id: str) -> GradingView:
    """Every mark, each student's total, and each question's difficulty and discrimination."""
    return call.app.gradings.get(call.caller, grading_id, query)


@route("GET /gradings/<grading_id>/marks", Role.EDITOR)
def list_marks(call: Call, query: MarkQuery, grading_id: str) -> MarkList:
    """A page of a grading's marks, each with its position."""
    return call.app.gradings.list_marks(call.caller, grading_id, query)


@route("DELETE /gradings/<grading_id>", Role.EDITOR, 2004)
def delete_grading(call: Call, grading_id: str) -> None:
    """Delete a grading, and what its overrides taught."""
    call.app.gradings.delete(call.caller, grading_id)


@route("POST /gradings/<grading_id>/resume", Role.EDITOR, 2021, "grading_started")
def resume_grading(call: Call, grading_id: str) -> Started:
    """Start marking the answers that a failed or cancelled task left pending."""
    return Started(task_id=call.app.gradings.resume(call.caller, grading_id), message=call.message)


@route("POST /gradings/<grading_id>/remark", Role.EDITOR, 2021, "grading_started")
def remark_grading(call: Call, body: RemarkRequest, grading_id: str) -> Started:
    """Mark again, with corrected keys. Overrides stay, and the task reports whose totals moved."""
    task_id = call.app.corrections.remark(call.caller, grading_id, body)
    return Started(task_id=task_id, message=call.message)


@route("PUT /gradings/<grading_id>/marks/<position>", Role.EDITOR, 2005)
def override_mark(call: Call, body: NewScore, grading_id: str, position: str) -> Result:
    """Set a mark, counted from 0. Later answers to the same question are graded in its light."""
    return call.app.gradings.override(call.caller, grading_id, position, body)


@route("GET /gradings/<grading_id>/export", Role.EDITOR, produces=[XLSX])
def export_grading(call: Call, grading_id: str) -> bottle.HTTPResponse:
    """The scores as a spreadsheet."""
    return attachment(call.app.gradings.export(call.caller, grading_id))


def _started(accepted: Accepted) -> Started:
    how_to_follow = message("follow_grading", count=accepted.answer_count, task_id=accepted.task_id)
    return Started(task_id=accepted.task_id, message=how_to_follow)
