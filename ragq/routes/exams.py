"""Making exams, and the trainer's control of them."""

import bottle

from ragq.language import message
from ragq.operations.access import Role
from ragq.operations.exam_editing import (
    Additions,
    ExamChange,
    ImportedExam,
    ImportFields,
    NewExam,
    QuestionList,
    QuestionQuery,
)
from ragq.operations.exams import (
    ExamList,
    ExamView,
    ExportFormat,
    GenerateRequest,
    Paper,
    SmartRequest,
)
from ragq.operations.searching import SearchedPage
from ragq.questions import Question, QuestionChange
from ragq.routing.call import Call
from ragq.routing.forms import form_schema, read_form
from ragq.routing.replies import DOCX, XLSX, XML, Started, attachment
from ragq.routing.route import route
from ragq.shapes import Input

_IMPORT_FORM = form_schema("file", "title", "collection", "collections")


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


@route("POST /exams", Role.EDITOR)
def create_exam(call: Call, body: NewExam) -> ExamView:
    """Make an exam of one's own questions, and of copies of stored ones."""
    return call.app.exam_editing.create(call.caller, body)


@route("POST /exams/import", Role.EDITOR, accepts=_IMPORT_FORM)
def import_exam(call: Call) -> ImportedExam:
    """Make an exam from Moodle XML or a spreadsheet. `skipped` says what could not be used."""
    with read_form(call) as form:
        fields = ImportFields.model_validate(form.fields)
        return call.app.exam_editing.import_file(call.caller, form.files[0], fields)


@route("GET /questions", Role.EDITOR)
def search_questions(call: Call, query: QuestionQuery) -> QuestionList:
    """Search the questions of all stored exams, as to find some to copy."""
    return call.app.exam_editing.search(call.caller, query)


@route("PUT /exams/<exam_id>", Role.EDITOR, 2005)
def change_exam(call: Call, body: ExamChange, exam_id: str) -> ExamView:
    """Rename an exam, or reorder its questions."""
    return call.app.exam_editing.change(call.caller, exam_id, body)


@route("POST /exams/<exam_id>/questions", Role.EDITOR, 2005)
def add_questions(call: Call, body: Additions, exam_id: str) -> ExamView:
    """Add one's own `questions` at the end, or a `copy` of stored ones."""
    return call.app.exam_editing.add_questions(call.caller, exam_id, body)


@route("GET /exams", Role.EDITOR)
def list_exams(call: Call, query: SearchedPage) -> ExamList:
    """Stored exams, newest first. `q` searches their titles and collections."""
    return call.app.exams.listing(call.caller, query)


@route("GET /exams/<exam_id>", Role.EDITOR)
def get_exam(call: Call, exam_id: str) -> ExamView:
    """An exam with its keys. `source_changed` flags a question whose snippet has left its document."""
    return call.app.exams.get_checked(call.caller, exam_id)


@route("GET /exams/<exam_id>/paper", Role.EDITOR)
def get_paper(call: Call, exam_id: str) -> Paper:
    """The exam as a student would see it, with no keys, explanations or sources."""
    return call.app.exams.paper(call.caller, exam_id)


@route("DELETE /exams/<exam_id>", Role.EDITOR, 2004)
def delete_exam(call: Call, exam_id: str) -> None:
    """Delete an exam. Its assignments and gradings stay."""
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
