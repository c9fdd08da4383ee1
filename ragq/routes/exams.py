"""Making exams, and the trainer's control of them."""

import bottle

from ragq.language import message
from ragq.operations.access import Role
from ragq.operations.exams import (
    ExamList,
    ExamView,
    ExportFormat,
    GenerateRequest,
    Paper,
    SmartRequest,
)
from ragq.questions import Question, QuestionChange
from ragq.routing.call import Call
from ragq.routing.replies import DOCX, XLSX, XML, Started, attachment
from ragq.routing.route import route
from ragq.shapes import Input, Page


class Export(Input):
    format: ExportFormat = "paper"


@route("POST /exam/generate", Role.EDITOR, 2020, "exam_started")
def generate(call: Call, body: GenerateRequest) -> Started:
    """Start writing an exam from a file, a topic or whole collections."""
    task_id = call.app.exams.generate(call.caller, body, call.request_key(body))
    count = sum(body.question_types.values())
    return Started(task_id=task_id, message=message("follow_exam", count=count, task_id=task_id))


@route("POST /exam/generate-smart", Role.EDITOR, 2020, "smart_exam_started")
def generate_smart(call: Call, body: SmartRequest) -> Started:
    """The same, with the count and the mix of types chosen to suit the material."""
    task_id = call.app.exams.generate(call.caller, body, call.request_key(body))
    return Started(task_id=task_id, message=message("follow_smart_exam", task_id=task_id))


@route("GET /exams", Role.READER)
def list_exams(call: Call, query: Page) -> ExamList:
    """Stored exams, newest first."""
    return call.app.exams.listing(call.caller, query)


@route("GET /exams/<exam_id>", Role.EDITOR)
def get_exam(call: Call, exam_id: str) -> ExamView:
    """An exam with its keys. `source_changed` flags a question whose snippet has left its document."""
    return call.app.exams.get_checked(call.caller, exam_id)


@route("GET /exams/<exam_id>/paper", Role.READER)
def get_paper(call: Call, exam_id: str) -> Paper:
    """What a student sees: no keys, explanations or sources."""
    return call.app.exams.paper(call.caller, exam_id)


@route("DELETE /exams/<exam_id>", Role.EDITOR, 2004)
def delete_exam(call: Call, exam_id: str) -> None:
    """Delete an exam. Its gradings stay."""
    call.app.exams.delete(call.caller, exam_id)


@route("PUT /exams/<exam_id>/questions/<question_id>", Role.EDITOR, 2005)
def edit_question(call: Call, body: QuestionChange, exam_id: str, question_id: str) -> Question:
    """Change the marks, or the fields of `content` that are given."""
    return call.app.exams.edit_question(call.caller, exam_id, question_id, body)


@route("DELETE /exams/<exam_id>/questions/<question_id>", Role.EDITOR, 2004)
def drop_question(call: Call, exam_id: str, question_id: str) -> None:
    """Take a question out of its exam."""
    call.app.exams.drop_question(call.caller, exam_id, question_id)


@route(
    "POST /exams/<exam_id>/questions/<question_id>/regenerate", Role.EDITOR, 2020, "exam_started"
)
def regenerate_question(call: Call, exam_id: str, question_id: str) -> Started:
    """Start writing another question of the same type in its place."""
    task_id = call.app.exams.regenerate_question(call.caller, exam_id, question_id)
    return Started(task_id=task_id, message=call.message)


@route("GET /exams/<exam_id>/export", Role.EDITOR, produces=[DOCX, XLSX, XML])
def export_exam(call: Call, query: Export, exam_id: str) -> bottle.HTTPResponse:
    """The Word paper, its separate key, Moodle XML, or a spreadsheet."""
    return attachment(call.app.exams.export(call.caller, exam_id, query.format))
