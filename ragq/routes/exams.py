"""Making exams, and the trainer's control of them."""

import secrets
from pathlib import PurePosixPath
from typing import Annotated, Literal, Self

import bottle
from pydantic import BaseModel, Field, model_validator

from ragq.access import Role
from ragq.errors import BadRequest, NoCollection, NoSuchFile, NotFound
from ragq.pipelines.exam.job import ExamJob
from ragq.pipelines.ingest import mirror
from ragq.questions import PaperQuestion, Question, QuestionChange, QuestionType, exports
from ragq.routes.base import Call, Page, Started, Submission, download, route
from ragq.routes.tasks import timestamp
from ragq.shapes import Input, Names, QuestionText
from ragq.store import documents, exams
from ragq.store.documents import Document
from ragq.store.folders import location_of
from ragq.store.tables import Exam

MAX_QUESTIONS = 200
DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


class Material(Submission):
    file_path: str = Field("", max_length=4096)
    collection: Names | None = None
    topic: QuestionText | Literal[""] = ""
    difficulty: int = Field(3, ge=1, le=5)
    seed: int = Field(default_factory=lambda: secrets.randbits(31))


class GenerateRequest(Material):
    question_types: dict[QuestionType, Annotated[int, Field(ge=0, le=MAX_QUESTIONS)]]

    @model_validator(mode="after")
    def _has_a_sensible_count(self) -> Self:
        if not 0 < sum(self.question_types.values()) <= MAX_QUESTIONS:
            raise ValueError(f"question_types: ask for 1 to {MAX_QUESTIONS} questions in all")
        return self


class SmartRequest(Material):
    total: int | None = Field(None, ge=1, le=MAX_QUESTIONS)


class ExamSummary(BaseModel):
    exam_id: str
    title: str
    collections: list[str]
    mode: str
    created_at: str
    total: int


class ExamList(BaseModel):
    exams: list[ExamSummary]
    total: int


class ExamView(ExamSummary):
    questions: list[Question]


class Paper(ExamSummary):
    questions: list[PaperQuestion]


class Export(Input):
    format: Literal["paper", "key", "moodle", "xlsx"] = "paper"


def _document(call: Call, name: str, among: list[str] | None) -> Document:
    """By its path, or by the end of its path where that is unambiguous."""
    name = name.replace("\\", "/").removeprefix("./").strip("/")
    allowed = call.collections(among)
    found = documents.ending_with(name, allowed)
    if not found:  # perhaps copied in a moment ago, and not yet noticed
        _notice(call, name, among)
        found = documents.ending_with(name, allowed)
    found = [each for each in found if each.path == name] or found
    if not found:
        raise NoSuchFile(f"There is no document {name}. GET /documents/list shows the paths.")
    if len(found) > 1:
        raise BadRequest(
            f"{name} could be {' or '.join(each.path for each in found[:5])}. Give the whole path."
        )
    return found[0]


def _notice(call: Call, name: str, among: list[str] | None) -> None:
    folders = call.services.folders
    if "\0" not in name and not any(
        not part or folders.is_ignored(part) for part in name.split("/")
    ):
        places = [name, *(f"{collection}/{name}" for collection in among or folders.collections())]
        mirror.apply(folders, mirror.compare(folders, map(location_of, places)))


def _start(call: Call, body: Material, **plan: object) -> str:
    if body.file_path:
        document = _document(call, body.file_path, body.collection)
        path = document.path
        collections = [document.collection]
        title = PurePosixPath(document.path).stem
    elif body.collection is None:
        raise NoCollection("Say what to ask about: give file_path or collection.")
    else:
        call.collections(body.collection)
        path = None
        collections = body.collection
        title = ", ".join(body.collection)
    job = ExamJob.model_validate(
        {
            "title": body.topic or title,
            "collections": collections,
            "path": path,
            "topic": body.topic or None,
        }
        | {"difficulty": body.difficulty, "seed": body.seed, **plan}
    )
    return str(
        call.submit("exam_generate", f"出题: {job.title}", job, collections, body.request_id).id
    )


@route("POST /exam/generate", Role.EDITOR, 2020, "出题任务已启动")
def generate(call: Call, body: GenerateRequest) -> Started:
    """Start writing an exam from a file, a topic or whole collections."""
    task_id = _start(call, body, question_types=body.question_types)
    count = sum(body.question_types.values())
    return Started(
        task_id=task_id, message=f"出题任务已启动 ({count}题)，通过 GET /tasks/{task_id} 查询结果"
    )


@route("POST /exam/generate-smart", Role.EDITOR, 2020, "AI 智能出题任务已启动")
def generate_smart(call: Call, body: SmartRequest) -> Started:
    """The same, with the count and the mix of types chosen to suit the material."""
    task_id = _start(call, body, total=body.total)
    return Started(
        task_id=task_id, message=f"AI 智能出题任务已启动，通过 GET /tasks/{task_id} 查询结果"
    )


def _summary(exam: Exam, total: int) -> ExamSummary:
    return ExamSummary(
        exam_id=exam.id,
        title=exam.title,
        collections=exam.collections,
        mode=exam.mode,
        created_at=timestamp(exam.created_at),
        total=total,
    )


def stored_exam(call: Call, exam_id: str) -> ExamView:
    exam = exams.get(exam_id, call.caller.collections)
    questions = [Question.model_validate(row.data) for row in exams.questions(exam_id)]
    return ExamView(**dict(_summary(exam, len(questions))), questions=questions)


def _question(call: Call, exam_id: str, question_id: str) -> Question:
    for question in stored_exam(call, exam_id).questions:
        if question.question_id == question_id:
            return question
    raise NotFound(f"Exam {exam_id} has no question {question_id}.")


@route("GET /exams", Role.READER)
def list_exams(call: Call, query: Page) -> ExamList:
    """Stored exams, newest first."""
    found, total = exams.listing(call.caller.collections, query.limit, query.offset)
    return ExamList(exams=[_summary(*each) for each in found], total=total)


@route("GET /exams/<exam_id>", Role.EDITOR)
def get_exam(call: Call, exam_id: str) -> ExamView:
    """With keys. `source_changed` flags a question whose snippet its document no longer has."""
    exam = stored_exam(call, exam_id)
    for question in exam.questions:
        sources = question.source_trace.sources
        question.source_changed = not exams.still_says(
            sources[0].path, [each.snippet for each in sources]
        )
    return exam


@route("GET /exams/<exam_id>/paper", Role.READER)
def get_paper(call: Call, exam_id: str) -> Paper:
    """What a student sees: no keys, explanations or sources."""
    exam = stored_exam(call, exam_id)
    questions = [question.for_student() for question in exam.questions]
    return Paper.model_validate(dict(exam) | {"questions": questions})


@route("DELETE /exams/<exam_id>", Role.EDITOR, 2004)
def delete_exam(call: Call, exam_id: str) -> None:
    """Its gradings stay."""
    exams.get(exam_id, call.caller.collections).delete_instance()


@route("PUT /exams/<exam_id>/questions/<question_id>", Role.EDITOR, 2005)
def edit_question(call: Call, body: QuestionChange, exam_id: str, question_id: str) -> Question:
    """Change the marks, or the fields of `content` that are given."""
    question = _question(call, exam_id, question_id).edited(body)
    exams.update_question(question_id, question.model_dump())
    return question


@route("DELETE /exams/<exam_id>/questions/<question_id>", Role.EDITOR, 2004)
def drop_question(call: Call, exam_id: str, question_id: str) -> None:
    """Take a question out of its exam."""
    exams.question(_question(call, exam_id, question_id).question_id).delete_instance()


@route(
    "POST /exams/<exam_id>/questions/<question_id>/regenerate", Role.EDITOR, 2020, "出题任务已启动"
)
def regenerate_question(call: Call, exam_id: str, question_id: str) -> Started:
    """Start writing another question of the same type in its place."""
    type_ = _question(call, exam_id, question_id).question_type
    anew = {"question_types": {type_: 1}, "seed": secrets.randbits(31), "replaces": question_id}
    job = ExamJob.model_validate(exams.get(exam_id, None).request | anew)
    task = call.submit("exam_generate", f"重新出题: {job.title}", job, job.collections)
    return Started(task_id=task.id, message=call.message)


@route("GET /exams/<exam_id>/export", Role.EDITOR, produces=[DOCX, XLSX, "application/xml"])
def export_exam(call: Call, query: Export, exam_id: str) -> bottle.HTTPResponse:
    """The Word paper, its separate key, Moodle XML, or a spreadsheet."""
    exam = stored_exam(call, exam_id)
    if query.format == "moodle":
        return download(exports.moodle_quiz(exam.questions), f"{exam.title}.xml", "application/xml")
    if query.format == "xlsx":
        return download(exports.question_sheet(exam.questions), f"{exam.title}.xlsx", XLSX)
    write = exports.word_key if query.format == "key" else exports.word_paper
    return download(write(exam.title, exam.questions), f"{exam.title}-{query.format}.docx", DOCX)
