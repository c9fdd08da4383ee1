"""Marking stored gradings again, with a corrected key or a question withdrawn."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import product

from pydantic import Field, JsonValue

from ragq import task_types
from ragq.errors import BadRequest, NotFound
from ragq.language import message
from ragq.operations.access import Caller
from ragq.operations.exams import Exams
from ragq.pipelines.grading import marks
from ragq.pipelines.grading.job import RemarkJob
from ragq.pipelines.grading.records import Answer, Mark
from ragq.questions import CONTENT_TYPES, Data, GivenContent, ObjectiveContent, ScoringPoint
from ragq.queue import Queue
from ragq.shapes import Input
from ragq.store import gradings
from ragq.store.database import db
from ragq.store.gradings import MarkRow
from ragq.store.tables import Allowed, Grading


class Correction(Input):
    """What is to change in a question. With nothing set, its answers are only marked again."""

    answer: JsonValue = None
    """The right key. A new reference answer drops the scoring points of the old one."""
    scoring_points: list[ScoringPoint] | None = Field(None, max_length=30)
    void: bool | None = None
    """Whether the question is withdrawn, and counts neither in the score nor in the maximum."""

    def applied_to(self, question_type: str, content: GivenContent) -> GivenContent:
        """Return the corrected content. Raises BadRequest if the correction does not fit it."""
        content_type = CONTENT_TYPES[question_type]
        is_written = not issubclass(content_type, ObjectiveContent)
        corrected = content.model_copy()
        if self.answer is not None:
            corrected.answer = self.answer
            typed = content_type.read(corrected)
            _check_blank_count(content, typed.blank_count)
            corrected.answer = typed.answer  # type: ignore[assignment]  # Every key is a JSON value.
            if corrected.answer != content.answer:
                corrected.explanation = ""
                corrected.data = None if is_written else content.data
        if self.scoring_points is not None:
            if not is_written:
                raise BadRequest(message("points_need_written_question"))
            changes = {"scoring_points": self.scoring_points}
            corrected.data = (corrected.data or Data()).model_copy(update=changes)
        return corrected


ByQuestion = Mapping[str | None, Correction]
"""Corrections by question id. None stands for every question."""
EarlierScores = dict[str, dict[int, float]]
"""The scores that were replaced, by grading and position."""


class RemarkRequest(Input):
    questions: dict[str, Correction] = Field(default_factory=dict, max_length=1000)
    """Corrections by question id. With none, every answer is marked again as it stands."""
    from_exam: bool = False
    """Whether to take the keys and scoring points that the grading's exam has now."""


class Corrections:
    def __init__(self, exams: Exams, queue: Queue, partial_credit: bool) -> None:
        self._exams = exams
        self._queue = queue
        self._partial_credit = partial_credit

    def remark(self, caller: Caller, grading_id: str, request: RemarkRequest) -> str:
        """Mark one grading again, and return the id of the task that reports whose totals moved."""
        grading = gradings.get(grading_id, caller.collections)
        for question_id in request.questions:
            if not gradings.marks_of_question(grading_id, question_id):
                names = {"grading_id": grading_id, "question_id": question_id}
                raise NotFound(message("grading_has_no_question", **names))
        corrections: dict[str | None, Correction] = {}
        if request.from_exam:
            corrections.update(self._changes_in_exam(caller, grading))
        corrections.update(request.questions.items())
        if not corrections and not request.from_exam:
            corrections[None] = Correction()
        new_marks = _NewMarks([grading_id], corrections, self._partial_credit)
        with db.atomic():
            return self.start_task(new_marks.store(), grading.collections)

    def replace_marks(self, grading_ids: Sequence[str], corrections: ByQuestion) -> EarlierScores:
        """Correct questions in some gradings, and return the scores that were replaced.

        The caller checks rights. Answers that need a model are left pending, for `start_task`.
        """
        return _NewMarks(grading_ids, corrections, self._partial_credit).store()

    def start_task(self, earlier_scores: EarlierScores, collections: Allowed) -> str:
        """Start the task that marks what is pending and reports whose totals moved."""
        job = RemarkJob(earlier_scores=earlier_scores)
        with db.atomic():
            task = self._queue.submit(task_types.REMARK, job, message("remark_task"), collections)
            for grading_id in earlier_scores:
                gradings.set_task(grading_id, task.id)
        return str(task.id)

    def _changes_in_exam(
        self, caller: Caller, grading: Grading
    ) -> Iterator[tuple[str, Correction]]:
        """Yield a correction for each question whose key or points its exam has since changed."""
        if not grading.exam_id:
            raise BadRequest(message("grading_has_no_exam", grading_id=grading.id))
        asked: dict[str, Answer] = {
            mark.answer.question_id: mark.answer for mark in marks.of_grading(grading.id)
        }
        for question in self._exams.get(caller, grading.exam_id).questions:
            if question.question_id not in asked:
                continue
            then, now = asked[question.question_id].question_content, question.content.as_given()
            if (then.answer, _points(then)) == (now.answer, _points(now)):
                continue
            if then.options != now.options:
                # The students' letters were chosen among the old options.
                raise BadRequest(message("options_changed", question_id=question.question_id))
            points = _points(now) if _points(now) or _points(then) else None
            yield question.question_id, Correction(answer=now.answer, scoring_points=points)


class _NewMarks:
    """The marks that some corrections give. They are made here, before the write lock is taken."""

    def __init__(
        self, grading_ids: Sequence[str], corrections: ByQuestion, partial_credit: bool
    ) -> None:
        self._corrections = corrections
        self._partial_credit = partial_credit
        self._places = list(product(grading_ids, corrections))
        self._replacement = cache(self._make_replacement)
        for grading_id, question_id in self._places:
            for data in gradings.marks_of_question(grading_id, question_id).values():
                self._replacement(question_id, data)

    def store(self) -> EarlierScores:
        """Replace the stored marks. Only one that has changed meanwhile has to be made again."""
        earlier_scores: EarlierScores = {}
        with db.atomic():
            for grading_id, question_id in self._places:
                rows = {}
                for position, data in gradings.marks_of_question(grading_id, question_id).items():
                    earlier_score, rows[position] = self._replacement(question_id, data)
                    earlier_scores.setdefault(grading_id, {})[position] = earlier_score
                gradings.replace_marks(grading_id, rows)
        return earlier_scores

    def _make_replacement(self, question_id: str | None, data: str) -> tuple[float, MarkRow]:
        """Give a stored mark's score, and the mark that is to replace it."""
        mark = Mark.model_validate_json(data)
        corrected = self._corrected(mark, self._corrections[question_id])
        return mark.result.score or 0, marks.as_row(corrected)

    def _corrected(self, mark: Mark, correction: Correction) -> Mark:
        """Mark an answer afresh under a correction. A trainer's own score stands."""
        answer = mark.answer.model_copy()
        answer.question_content = correction.applied_to(
            answer.question_type, answer.question_content
        )
        if correction.void is not None:
            answer.is_void = correction.void
        corrected = marks.first_mark(answer, self._partial_credit)
        result = corrected.result
        result.history = mark.result.history
        if result.history and not answer.is_void:
            if result.grading_status == "pending" and not mark.answer.is_void:
                result.details = mark.result.details
            result.score = result.history[-1].score
            result.grading_status, result.reason = "success", None
        return corrected


def _points(content: GivenContent) -> list[ScoringPoint]:
    return content.data.scoring_points if content.data else []


def _check_blank_count(content: GivenContent, count: int) -> None:
    blanks = content.data.blank_count if content.data else 0
    if blanks and count and blanks != count:
        raise BadRequest(message("blanks_differ", blanks=blanks, answers=count))
