"""Putting an exam together by hand: from one's own questions, from other exams, or from a file."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from pydantic import BaseModel, Field

from ragq.errors import BadRequest, NotFound, TooLarge
from ragq.language import message
from ragq.operations.access import Caller
from ragq.operations.data_files import read_data_file
from ragq.operations.exams import MAX_STORED_QUESTIONS, Exams, ExamView
from ragq.operations.searching import SearchedPage
from ragq.operations.uploads import IncomingFile
from ragq.questions import NewQuestion, Question, QuestionType, SourceTrace
from ragq.questions.imports import Remark, read_questions
from ragq.readers.blocks import Limits
from ragq.shapes import Input, Name, Names
from ragq.store import exams
from ragq.store.database import db, new_id
from ragq.store.tables import Exam


class Additions(Input):
    questions: list[NewQuestion] = Field(default_factory=list, max_length=MAX_STORED_QUESTIONS)
    copy_of: list[Name] = Field(default_factory=list, max_length=MAX_STORED_QUESTIONS, alias="copy")
    """The ids of stored questions, whose copies come after `questions`."""


class NewExam(Additions):
    title: Name
    collections: Names | None = None
    """Its editors are those who have all of these. Left out, they are the caller's."""


class ExamChange(Input):
    title: Name | None = None
    order: list[str] | None = Field(None, max_length=MAX_STORED_QUESTIONS)
    """The ids of all its questions, in their new order."""


class ImportFields(Input):
    title: Name | None = None
    """Left out, it is the Moodle category's or the file's name."""
    collection: Names | None = None
    collections: Names | None = None


class ImportedExam(ExamView):
    skipped: list[Remark]
    notes: list[Remark]


class QuestionQuery(SearchedPage):
    """`q` is looked for in a question, its options, its key and its source."""

    exam_id: str | None = None
    question_type: QuestionType | None = None


class FoundQuestion(Question):
    exam_id: str
    exam_title: str


class QuestionList(BaseModel):
    questions: list[FoundQuestion]
    total: int


class ExamEditing:
    def __init__(self, exams_: Exams, limits: Limits) -> None:
        self._exams = exams_
        self._limits = limits

    def create(self, caller: Caller, new: NewExam) -> ExamView:
        collections = _collections(caller, new.collections)
        questions, borrowed = _gathered(caller, new)
        exam_id = new_id()
        with db.atomic():
            exam = exams.create(exam_id, new.title, collections, "hand")
            _append(exam, questions, borrowed, is_new=True)
        return self._exams.get(caller, exam_id)

    def add_questions(self, caller: Caller, exam_id: str, additions: Additions) -> ExamView:
        """Add questions at the end."""
        self._exams.require_finished(caller, exam_id)
        questions, borrowed = _gathered(caller, additions)
        if not questions:
            raise BadRequest(message("no_questions_given"))
        with db.atomic():
            _append(exams.get(exam_id, caller.collections), questions, borrowed, is_new=False)
        return self._exams.get(caller, exam_id)

    def change(self, caller: Caller, exam_id: str, change: ExamChange) -> ExamView:
        """Rename an exam, or reorder its questions."""
        with db.atomic():
            exam = exams.get(exam_id, caller.collections)
            if change.order is not None:
                self._exams.require_finished(caller, exam_id)
                ids = exams.question_ids(exam_id)
                if sorted(change.order) != sorted(ids):
                    raise BadRequest(message("order_incomplete", count=len(ids)))
                exams.reorder(change.order)
            exam.title = change.title or exam.title
            exam.save()
        return self._exams.get(caller, exam_id)

    def import_file(self, caller: Caller, file: IncomingFile, fields: ImportFields) -> ImportedExam:
        """Make an exam of the questions in Moodle XML or a spreadsheet, and say which were skipped."""
        collections = _collections(caller, fields.collections or fields.collection)
        found = read_data_file(file, read_questions, self._limits)
        if not found.questions and not found.skipped:
            raise BadRequest(message("import_nothing"))
        if not found.questions:
            first, count = found.skipped[0], len(found.skipped)
            raise BadRequest(
                message("import_all_skipped", count=count, number=first.number, reason=first.reason)
            )
        for question in found.questions:
            # Otherwise `source_changed` would tell whether a forbidden document has a given text.
            if not all(
                caller.covers(source.collection) for source in question.source_trace.sources
            ):
                question.source_trace = SourceTrace()
        quoted = {s.collection for each in found.questions for s in each.source_trace.sources}
        title = fields.title or found.title or PurePosixPath(file.name.replace("\\", "/")).stem
        exam_id = new_id()
        with db.atomic():
            created = exams.create(exam_id, title[:255], collections, "import")
            _append(created, found.questions, quoted, is_new=True)
        exam = self._exams.get(caller, exam_id)
        return ImportedExam(**dict(exam), skipped=found.skipped, notes=found.notes)

    def search(self, caller: Caller, query: QuestionQuery) -> QuestionList:
        """Search the questions of every exam that the caller may see, newest exam first."""
        visible = exams.titles(caller.collections)
        exam_ids = [id_ for id_ in visible if query.exam_id in (None, id_)]
        rows = exams.searchable(exam_ids, query.question_type)
        matching = [row for row in rows if query.matches(row.text)]
        page = []
        for row in matching[query.span]:
            question = Question.model_validate_json(row.data)
            page.append(
                FoundQuestion(**dict(question), exam_id=row.exam_id, exam_title=row.exam_title)
            )
        return QuestionList(questions=page, total=len(matching))


def _collections(caller: Caller, named: list[str] | None) -> list[str]:
    """Choose a new exam's collections. With none, it is only for editors who have them all."""
    collections = sorted(set(named or caller.collections or ()))
    caller.require_collections(collections)
    if caller.is_limited and not collections:
        raise BadRequest(message("exam_needs_collection"))
    return collections


def _gathered(caller: Caller, additions: Additions) -> tuple[list[Question], set[str]]:
    """Check the new questions and load those to copy. Also gives the copies' collections."""
    questions, borrowed = [], set()
    for number, new in enumerate(additions.questions, 1):
        try:
            questions.append(new.checked())
        except BadRequest as fault:
            if len(additions.questions) == 1:
                raise
            raise BadRequest(
                message("question_unfit", number=number, fault=fault.args[0])
            ) from fault
    for question_id in additions.copy_of:
        try:
            row = exams.question(question_id, caller.collections)
        except NotFound as error:
            raise NotFound(message("question_to_copy_missing", question_id=question_id)) from error
        questions.append(Question.model_validate(row.data))
        borrowed.update(exams.get(row.exam_id, caller.collections).collections)
    return questions, borrowed


def _append(exam: Exam, questions: Sequence[Question], borrowed: set[str], *, is_new: bool) -> None:
    """Add questions to an exam, which then also belongs to the collections that they quote."""
    if (count := len(exams.question_ids(exam.id)) + len(questions)) > MAX_STORED_QUESTIONS:
        raise TooLarge(message("exam_too_long", most=MAX_STORED_QUESTIONS, count=count))
    stored = []
    for number, question in enumerate(questions, 1):
        # Counting on could reuse a dropped question's id, which its gradings still go by.
        suffix = f"{number:03}" if is_new else new_id()
        stored.append(question.model_dump() | {"question_id": f"{exam.id}-{suffix}"})
    exams.append_questions(exam.id, stored)
    if exam.collections:  # one in no collection is already closed to every limited editor
        exam.collections = sorted({*exam.collections, *borrowed})
        exam.save()
