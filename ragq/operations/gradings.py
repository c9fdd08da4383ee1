"""Accepting answers to be graded, and the trainer's review of their marks.

A grading is stored as it is accepted. Objective answers are marked then, and written ones stay
`pending` until a task marks them, so no failure of that task can lose an answer.
"""

import time
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field

from ragq import task_types
from ragq.errors import BadRequest, Conflict, NotFound, TooLarge
from ragq.language import message
from ragq.operations.access import Caller
from ragq.operations.data_files import read_data_file
from ragq.operations.exams import Exams
from ragq.operations.given_answers import with_their_questions
from ragq.operations.searching import SearchedPage
from ragq.operations.uploads import IncomingFile
from ragq.pipelines.grading import marks, sheets, statistics
from ragq.pipelines.grading.export import score_sheet
from ragq.pipelines.grading.job import GradingJob
from ragq.pipelines.grading.records import (
    MAX_ANSWERS,
    GivenAnswer,
    Mark,
    Override,
    Result,
    Status,
    Totals,
    totals,
)
from ragq.questions import Marks, StudentAnswer
from ragq.queue import Queue, RequestKey
from ragq.readers.blocks import Limits
from ragq.readers.sheets import read_worksheets
from ragq.shapes import ExportedFile, Input, Submission, timestamp
from ragq.store import attempts, exams, gradings
from ragq.store.database import db, new_id
from ragq.store.tables import Grading


class GradeRequest(Submission):
    answers: list[GivenAnswer] = Field(min_length=1, max_length=MAX_ANSWERS)


class Sitting(Submission):
    student: str = Field("", max_length=200)
    answers: dict[str, StudentAnswer]
    """By question id."""


class Accepted(BaseModel):
    task_id: str
    """Also the id of the grading."""
    answer_count: int
    skipped_rows: list[str] = []
    """The labels of a class sheet's rows that are no students, such as "Total"."""


class Score(BaseModel):
    question_id: str
    score: float | None
    max_score: float
    grading_status: Status


class Scores(BaseModel):
    status: Literal["pending", "completed", "failed"]
    totals: Totals | None = None
    results: list[Score] = []


class GradingQuery(SearchedPage):
    """`q` is looked for in the title of each grading's exam."""

    exam_id: str | None = None
    attempts: bool = True
    """Whether to include the gradings of attempts, which an assignment's results also show."""


class GradingSummary(BaseModel):
    grading_id: str
    exam_id: str | None
    exam_title: str | None
    """Null if the answers were not to one stored exam, or it has been deleted."""
    created_at: str
    counts: dict[str, int]
    stalled: bool
    """Whether it has pending marks that no task is working on."""


class GradingList(BaseModel):
    gradings: list[GradingSummary]
    total: int


class MarkQuery(SearchedPage):
    """`q` is looked for in each student's name, number and department."""

    question_id: str | None = None
    waiting: bool = False
    """Whether to list only the marks that wait for review."""


class PlacedMark(Mark):
    position: int


class MarkList(GradingSummary):
    marks: list[PlacedMark]
    total: int


class GradingParts(Input):
    marks: bool = True
    """Whether to send every mark. `GET /gradings/<id>/marks` gives them in pages."""


class GradingView(Totals):
    exam_id: str | None
    marks: list[Mark]
    students: list[statistics.StudentTotal]
    questions: list[statistics.QuestionStatistics]


class NewScore(Input):
    score: Marks
    comment: str = Field("", max_length=2000)


class Gradings:
    def __init__(self, exams_: Exams, queue: Queue, limits: Limits, partial_credit: bool) -> None:
        self._exams = exams_
        self._queue = queue
        self._limits = limits
        self._partial_credit = partial_credit

    def grade(
        self, caller: Caller, given: Sequence[GivenAnswer], request: RequestKey | None
    ) -> Accepted:
        """Store the answers with their objective marks, and start marking the written ones."""
        if not 0 < len(given) <= MAX_ANSWERS:
            refusal = message("answer_count_out_of_range", most=MAX_ANSWERS, count=len(given))
            raise TooLarge(refusal) if given else BadRequest(refusal)
        found = with_their_questions(given, caller.collections)
        rows = [
            marks.as_row(marks.first_mark(each, self._partial_credit)) for each in found.answers
        ]
        grading_id = new_id()
        with db.atomic():
            task = self._queue.submit(
                task_types.GRADE,
                GradingJob(grading_id=grading_id),
                message("grading_task", count=len(rows)),
                found.collections,
                request,
                task_id=grading_id,
            )
            if task.id == grading_id:  # otherwise the request is a repeat
                gradings.create(grading_id, found.exam_id, found.collections, caller.name, rows)
        return Accepted(task_id=task.id, answer_count=len(rows))

    def grade_sheet(
        self, caller: Caller, exam_id: str, file: IncomingFile, request: RequestKey | None
    ) -> Accepted:
        """Grade a class from a sheet with a row for each student and a column for each question."""
        question_ids = self._question_ids(caller, exam_id)
        worksheets = read_data_file(file, read_worksheets, self._limits)
        found = sheets.read_class(worksheets, question_ids)
        accepted = self.grade(caller, found.answers, request)
        return accepted.model_copy(update={"skipped_rows": found.skipped_rows})

    def hand_in(
        self, caller: Caller, exam_id: str, paper: Sitting, request: RequestKey | None
    ) -> Accepted:
        """Grade one student's paper. A question that is left out earns nothing."""
        question_ids = self._question_ids(caller, exam_id)
        if strays := paper.answers.keys() - set(question_ids):
            raise NotFound(
                message("exam_has_no_question", exam_id=exam_id, question_id=min(strays))
            )
        answers = [
            GivenAnswer(
                question_id=id_, student_answer=paper.answers.get(id_), student=paper.student
            )
            for id_ in question_ids
        ]
        return self.grade(caller, answers, request)

    def own_scores(self, caller: Caller, grading_id: str) -> Scores:
        """Give the scores of a paper that the caller handed in."""
        if gradings.get(grading_id, caller.collections).owner != caller.name:
            raise NotFound(message("paper_not_yours", grading_id=grading_id))
        if gradings.stalled(grading_id):
            return Scores(status="failed")
        results = [mark.result for mark in marks.of_grading(grading_id)]
        if any(result.grading_status == "pending" for result in results):
            return Scores(status="pending")
        scores = [Score.model_validate(result, from_attributes=True) for result in results]
        return Scores(status="completed", totals=totals(grading_id, results), results=scores)

    def resume(self, caller: Caller, grading_id: str) -> str:
        """Start a new task for the answers that a failed or cancelled one left unmarked."""
        with db.atomic():
            grading = gradings.get(grading_id, caller.collections)
            if not gradings.stalled(grading_id):
                raise Conflict(message("grading_not_stalled", grading_id=grading_id))
            return self._start_task(grading)

    def resume_all(self) -> None:
        """Do the same for every grading that needs it, as when the model has come back."""
        for grading in gradings.stalled():
            with db.atomic():
                if gradings.stalled(grading.id):
                    self._start_task(grading)

    def listing(self, caller: Caller, query: GradingQuery) -> GradingList:
        titles = exams.titles(caller.collections)
        exam_ids = [query.exam_id] if query.exam_id else None
        if query.q:
            exam_ids = [id_ for id_ in exam_ids or titles if query.matches(titles.get(id_, ""))]
        found, total = gradings.listing(
            caller.collections,
            exam_ids,
            with_attempts=query.attempts,
            limit=query.limit,
            offset=query.offset,
        )
        return GradingList(gradings=[_summary(grading, titles) for grading in found], total=total)

    def list_marks(self, caller: Caller, grading_id: str, query: MarkQuery) -> MarkList:
        """Give a page of a grading's marks. Only that page is read whole."""
        summary = _summary(
            gradings.get(grading_id, caller.collections), exams.titles(caller.collections)
        )
        positions = gradings.mark_positions(
            grading_id, query.question_id, only_waiting=query.waiting
        )
        if query.q:
            students = gradings.students(grading_id)
            matching = {student for student in set(students.values()) if query.matches(student)}
            positions = [position for position in positions if students[position] in matching]
        page = [_placed_mark(grading_id, position) for position in positions[query.span]]
        return MarkList(**dict(summary), marks=page, total=len(positions))

    def get(self, caller: Caller, grading_id: str, parts: GradingParts) -> GradingView:
        grading = gradings.get(grading_id, caller.collections)
        # These come first, so that totals are never final beside a mark that is still pending.
        outlines = gradings.mark_outlines(grading_id)
        return GradingView(
            **dict(totals(grading_id, outlines)),
            exam_id=grading.exam_id,
            marks=marks.of_grading(grading_id) if parts.marks else [],
            students=statistics.student_totals(outlines),
            questions=statistics.question_statistics(outlines),
        )

    def delete(self, caller: Caller, grading_id: str) -> None:
        """An attempt's grading is refused: it would be made afresh, without its overrides."""
        grading = gradings.get(grading_id, caller.collections)
        if attempt := attempts.graded_by(grading_id):
            raise Conflict(message("grading_is_an_attempts", attempt_id=attempt.id))
        grading.delete_instance()

    def override(self, caller: Caller, grading_id: str, position: str, new: NewScore) -> Result:
        """Replace a mark by the trainer's own, keeping the earlier one in its history."""
        with db.atomic():
            gradings.get(grading_id, caller.collections)
            row = gradings.mark(grading_id, position)
            mark = Mark.model_validate_json(row.data)
            result = mark.result
            if mark.answer.is_void:
                raise Conflict(message("mark_is_void"))
            if new.score > result.max_score:
                raise BadRequest(message("score_too_high", most=result.max_score))
            result.history.append(
                Override(
                    score_before=result.score,
                    score=new.score,
                    comment=new.comment,
                    by=caller.name,
                    at=timestamp(time.time()),
                )
            )
            result.score, result.grading_status, result.reason = new.score, "success", None
            gradings.override(row, marks.as_row(mark))
        return result

    def export(self, caller: Caller, grading_id: str) -> ExportedFile:
        gradings.get(grading_id, caller.collections)
        outlines = gradings.mark_outlines(grading_id)
        sheet = score_sheet(marks.of_grading(grading_id), outlines)
        return ExportedFile(f"scores-{grading_id}.xlsx", sheet)

    def _question_ids(self, caller: Caller, exam_id: str) -> list[str]:
        return [question.question_id for question in self._exams.get(caller, exam_id).questions]

    def _start_task(self, grading: Grading) -> str:
        description = message("grading_task", count=gradings.status_counts(grading.id)["pending"])
        job = GradingJob(grading_id=grading.id)
        task = self._queue.submit(task_types.GRADE, job, description, grading.collections)
        gradings.set_task(grading.id, task.id)
        return task.id


def _summary(grading: Grading, exam_titles: dict[str, str]) -> GradingSummary:
    counts = gradings.status_counts(grading.id)
    return GradingSummary(
        grading_id=grading.id,
        exam_id=grading.exam_id,
        exam_title=exam_titles.get(grading.exam_id or ""),
        created_at=timestamp(grading.created_at),
        counts=counts,
        stalled="pending" in counts and bool(gradings.stalled(grading.id)),
    )


def _placed_mark(grading_id: str, position: int) -> PlacedMark:
    mark = Mark.model_validate_json(gradings.mark(grading_id, str(position)).data)
    return PlacedMark(**dict(mark), position=position)
