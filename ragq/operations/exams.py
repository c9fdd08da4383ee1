"""Starting to write an exam, and the trainer's control of stored ones."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, model_validator

from ragq import task_types
from ragq.errors import BadRequest, Conflict, NoCollection, NotFound
from ragq.language import message
from ragq.operations.access import Caller
from ragq.operations.collections import Collections
from ragq.operations.documents import Documents
from ragq.operations.searching import SearchedPage
from ragq.pipelines.exam.job import ExamJob
from ragq.questions import PaperQuestion, Question, QuestionChange, QuestionType, exports
from ragq.queue import Queue, RequestKey
from ragq.shapes import ExportedFile, Names, QuestionText, Submission, timestamp
from ragq.store import exams, tasks
from ragq.store.database import db
from ragq.store.tables import Exam

MAX_QUESTIONS = 200
"""The most that can be generated at once."""
MAX_STORED_QUESTIONS = 2000
"""The most in one exam, which may be a whole question bank to draw from."""
ExportFormat = Literal["paper", "key", "moodle", "xlsx"]


class Material(Submission):
    """What to write an exam from."""

    file_path: str = Field("", max_length=4096)
    collection: Names | None = None
    topic: QuestionText | Literal[""] = ""
    difficulty: int = Field(3, ge=1, le=5)
    seed: int | None = None


class GenerateRequest(Material):
    question_types: dict[QuestionType, Annotated[int, Field(ge=0, le=MAX_QUESTIONS)]]

    @model_validator(mode="after")
    def _has_a_sensible_count(self) -> Self:
        if not 0 < sum(self.question_types.values()) <= MAX_QUESTIONS:
            raise ValueError(message("question_count_out_of_range", most=MAX_QUESTIONS))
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
    task_status: str | None
    """That of the task which writes it, or null if it had none or the task has expired."""
    questions: list[Question]


class Paper(ExamSummary):
    questions: list[PaperQuestion]


class Exams:
    def __init__(self, collections: Collections, documents: Documents, queue: Queue) -> None:
        self._collections = collections
        self._documents = documents
        self._queue = queue

    def generate(
        self, caller: Caller, wanted: GenerateRequest | SmartRequest, request: RequestKey | None
    ) -> str:
        """Start writing an exam. Gives the task's id, which is also the exam's."""
        if wanted.file_path:
            document = self._documents.named(caller, wanted.file_path, wanted.collection)
            path, collections = document.path, [document.collection]
            title = PurePosixPath(document.path).stem
        elif wanted.collection is not None:
            self._collections.covered(caller, wanted.collection)
            path, collections = None, wanted.collection
            title = ", ".join(collections)
        else:
            raise NoCollection(message("exam_material_needed"))
        job = ExamJob(
            title=wanted.topic or title,
            collections=collections,
            path=path,
            topic=wanted.topic or None,
            question_types=wanted.question_types if isinstance(wanted, GenerateRequest) else None,
            total=wanted.total if isinstance(wanted, SmartRequest) else None,
            difficulty=wanted.difficulty,
            seed=_new_seed() if wanted.seed is None else wanted.seed,
        )
        description = message("exam_task", title=job.title)
        return self._queue.submit(task_types.WRITE_EXAM, job, description, collections, request).id

    def regenerate_question(self, caller: Caller, exam_id: str, question_id: str) -> str:
        """Start writing another question of the same type in this one's place."""
        question = self._question(caller, exam_id, question_id)
        request = exams.get(exam_id, caller.collections).request
        if not request:
            raise BadRequest(message("exam_has_no_material"))
        job = ExamJob.model_validate(request)
        job.question_types = {question.question_type: 1}
        job.seed = _new_seed()
        job.replaces = question_id
        description = message("regenerate_task", title=job.title)
        return self._queue.submit(task_types.WRITE_EXAM, job, description, job.collections).id

    def listing(self, caller: Caller, query: SearchedPage) -> ExamList:
        """List the exams whose title or collections match, newest first."""
        visible = exams.listing(caller.collections)
        found = [exam for exam in visible if query.matches(exam.title, *exam.collections)]
        page = [_summary(exam, len(exams.question_ids(exam.id))) for exam in found[query.span]]
        return ExamList(exams=page, total=len(found))

    def get(self, caller: Caller, exam_id: str) -> ExamView:
        exam = exams.get(exam_id, caller.collections)
        questions = [Question.model_validate(row.data) for row in exams.questions(exam_id)]
        summary = _summary(exam, len(questions))
        return ExamView(**dict(summary), task_status=_task_status(exam_id), questions=questions)

    def require_finished(self, caller: Caller, exam_id: str) -> None:
        """Refuse an exam that its task is still adding questions to."""
        exams.get(exam_id, caller.collections)
        if _task_status(exam_id) in tasks.ACTIVE:
            raise Conflict(message("exam_still_being_written", exam_id=exam_id))

    def get_checked(self, caller: Caller, exam_id: str) -> ExamView:
        """Give an exam, flagging each question whose snippet its document no longer has."""
        exam = self.get(caller, exam_id)
        for question in exam.questions:
            question.source_changed = not all(
                exams.still_says(source.path, [source.snippet])
                for source in question.source_trace.sources
            )
        return exam

    def paper(self, caller: Caller, exam_id: str) -> Paper:
        exam = self.get(caller, exam_id)
        questions = [question.for_student() for question in exam.questions]
        return Paper.model_validate(dict(exam) | {"questions": questions})

    def delete(self, caller: Caller, exam_id: str) -> None:
        exams.get(exam_id, caller.collections).delete_instance()

    def edit_question(
        self, caller: Caller, exam_id: str, question_id: str, change: QuestionChange
    ) -> Question:
        with db.atomic():
            question = self._question(caller, exam_id, question_id).edited(change)
            exams.update_question(question_id, question.model_dump())
        return question

    def drop_question(self, caller: Caller, exam_id: str, question_id: str) -> None:
        with db.atomic():
            self._question(caller, exam_id, question_id)
            exams.question(question_id).delete_instance()

    def export(self, caller: Caller, exam_id: str, format_: ExportFormat) -> ExportedFile:
        exam = self.get(caller, exam_id)
        return exported(exam.title, exam.questions, format_)

    def _question(self, caller: Caller, exam_id: str, question_id: str) -> Question:
        exams.get(exam_id, caller.collections)
        for row in exams.questions(exam_id):
            if row.id == question_id:
                return Question.model_validate(row.data)
        raise NotFound(message("exam_has_no_question", exam_id=exam_id, question_id=question_id))


def exported(title: str, questions: Sequence[Question], format_: ExportFormat) -> ExportedFile:
    if format_ == "moodle":
        return ExportedFile(f"{title}.xml", exports.moodle_quiz(questions))
    if format_ == "xlsx":
        return ExportedFile(f"{title}.xlsx", exports.question_sheet(questions))
    write = exports.word_key if format_ == "key" else exports.word_paper
    return ExportedFile(f"{title}-{format_}.docx", write(title, questions))


def _task_status(exam_id: str) -> str | None:
    with suppress(NotFound):
        return str(tasks.get(exam_id).status)
    return None


def _new_seed() -> int:
    return secrets.randbits(31)


def _summary(exam: Exam, total: int) -> ExamSummary:
    return ExamSummary(
        exam_id=exam.id,
        title=exam.title,
        collections=exam.collections,
        mode=exam.mode,
        created_at=timestamp(exam.created_at),
        total=total,
    )
