"""Assignments, their results, and the trainer's review."""

from typing import Literal

import bottle

from ragq.operations.access import Role
from ragq.operations.exams import ExportFormat
from ragq.operations.sitting.assignments import (
    AssignmentList,
    AssignmentQuery,
    Removal,
)
from ragq.operations.sitting.class_sheets import ClassReport
from ragq.operations.sitting.results import ResultsQuery, ResultsView
from ragq.operations.sitting.review import QuestionCorrection, QuestionReview, ReviewQuery
from ragq.operations.sitting.settings import AssignmentChange, NewAssignment
from ragq.operations.sitting.views import AssignmentView
from ragq.routing.call import Call
from ragq.routing.forms import form_schema, read_form
from ragq.routing.replies import DOCX, XLSX, XML, Started, attachment
from ragq.routing.route import route
from ragq.shapes import Input


class AssignmentExport(Input):
    format: Literal["results"] | ExportFormat = "results"


@route("POST /assignments", Role.EDITOR)
def assign(call: Call, body: NewAssignment) -> AssignmentView:
    """Freeze an exam as it stands, and give it to people or departments."""
    return call.app.assignments.create(call.caller, body)


@route("GET /assignments", Role.READER)
def list_assignments(call: Call, query: AssignmentQuery) -> AssignmentList:
    """Assignments, newest first. A reader gets their own, each with where they stand."""
    return call.app.assignments.listing(call.caller, query)


@route("GET /assignments/<assignment_id>", Role.READER)
def get_assignment(call: Call, assignment_id: str) -> AssignmentView:
    """One assignment. Its editors also get its questions, with their keys."""
    return call.app.assignments.get(call.caller, assignment_id)


@route("PUT /assignments/<assignment_id>", Role.EDITOR, 2005)
def change_assignment(call: Call, body: AssignmentChange, assignment_id: str) -> AssignmentView:
    """Change who it is for, or its terms. Open attempts get the new time."""
    return call.app.assignments.change(call.caller, assignment_id, body)


@route("POST /assignments/<assignment_id>/close", Role.EDITOR, 2005)
def close_assignment(call: Call, assignment_id: str) -> AssignmentView:
    """Close it now, and hand in its open attempts."""
    return call.app.assignments.close(call.caller, assignment_id)


@route("DELETE /assignments/<assignment_id>", Role.EDITOR, 2004)
def delete_assignment(call: Call, query: Removal, assignment_id: str) -> None:
    """Delete an assignment. With attempts, which go too, that needs `force`."""
    call.app.assignments.delete(call.caller, assignment_id, query)


@route("GET /assignments/<assignment_id>/results", Role.EDITOR)
def get_results(call: Call, query: ResultsQuery, assignment_id: str) -> ResultsView:
    """Results by person, department and question."""
    return call.app.results.get(call.caller, assignment_id, query)


@route("GET /assignments/<assignment_id>/export", Role.EDITOR, produces=[XLSX, DOCX, XML])
def export_assignment(
    call: Call, query: AssignmentExport, assignment_id: str
) -> bottle.HTTPResponse:
    """The results as a workbook, or the assignment's questions in any of an exam's formats."""
    if query.format == "results":
        return attachment(call.app.results.export(call.caller, assignment_id))
    return attachment(call.app.assignments.export(call.caller, assignment_id, query.format))


@route("GET /assignments/<assignment_id>/questions/<question_id>", Role.EDITOR)
def review_question(
    call: Call, query: ReviewQuery, assignment_id: str, question_id: str
) -> QuestionReview:
    """A question with the answers to it that wait for review, or with `all` of them."""
    return call.app.review.answers_to(call.caller, assignment_id, question_id, query)


@route(
    "PUT /assignments/<assignment_id>/questions/<question_id>", Role.EDITOR, 2021, "grading_started"
)
def correct_question(
    call: Call, body: QuestionCorrection, assignment_id: str, question_id: str
) -> Started:
    """Correct the key or scoring points of the assignment's copy, or void it. Everyone is marked again."""
    task_id = call.app.review.correct(call.caller, assignment_id, question_id, body)
    return Started(task_id=task_id, message=call.message)


@route("POST /assignments/<assignment_id>/grade-sheet", Role.EDITOR, accepts=form_schema("file"))
def take_in_class_sheet(call: Call, assignment_id: str) -> ClassReport:
    """Add the papers of a class sheet to the results: a row for each student, a column for each question."""
    with read_form(call) as form:
        return call.app.class_sheets.take_in(call.caller, assignment_id, form.files[0])
