"""The grading tasks. Each mark is stored as it is made, so a task resumes where it stopped."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from ragq.inference.embedder import Embedder
from ragq.inference.judge import Judge
from ragq.inference.turns import Turns
from ragq.language import message
from ragq.pipelines.grading import marks, objective
from ragq.pipelines.grading.job import (
    GradingJob,
    GradingResult,
    MovedTotal,
    RemarkJob,
    RemarkResult,
)
from ragq.pipelines.grading.records import Answer, Mark, Result, result_of, totals
from ragq.pipelines.grading.second_opinion import SecondOpinion
from ragq.pipelines.grading.synonyms import may_be_synonym
from ragq.pipelines.grading.written import Marker
from ragq.pipelines.progress import KillsTheWorker, Progress
from ragq.store import gradings

QUICK_FILL_INS = 30
"""A task with more fill-in answers than this to check for synonyms leaves the quick lane."""

_Marking = Callable[[Answer], Result]


class _Pending(NamedTuple):
    grading_id: str
    collections: frozenset[str] | None
    """Whose overrides the mark may learn from."""
    position: int
    data: str
    """The mark as it is stored."""
    answer: Answer

    def save(self, result: Result) -> None:
        row = marks.as_row(Mark(answer=self.answer, result=result))
        gradings.save_if_unchanged(self.grading_id, self.position, self.data, row)


class Grading:
    def __init__(
        self, judge: Judge, embedder: Embedder, turns: Turns, partial_credit: bool
    ) -> None:
        self._judge = judge
        self._embedder = embedder
        self._turns = turns
        self._partial_credit = partial_credit

    def run(self, job: GradingJob, progress: Progress) -> GradingResult:
        self.mark_pending([job.grading_id], progress)
        gradings.get(job.grading_id, None)  # It may have been deleted meanwhile.
        stored = marks.of_grading(job.grading_id)
        has_written = any(not objective.is_objective(mark.answer) for mark in stored)
        if has_written:
            progress.take_time()
        has_model = has_written and self._turns.has_model()
        progress.report(message("stage_saving"), len(stored), len(stored))
        results = [mark.result for mark in stored]
        return GradingResult(
            **dict(totals(job.grading_id, results)),
            mode="model" if has_model else "rules",
            notice=self._turns.how_to_add_a_model if has_written and not has_model else None,
            results=results,
        )

    def mark_pending(self, grading_ids: Sequence[str], progress: Progress) -> None:
        """Mark the pending answers of some gradings."""
        pending = [each for grading_id in grading_ids for each in _pending_in(grading_id)]
        fill_ins = [each for each in pending if objective.is_objective(each.answer)]
        written = [each for each in pending if not objective.is_objective(each.answer)]
        if written or len(fill_ins) > QUICK_FILL_INS:
            progress.take_time()
        work = chain(self._with_fill_in_marking(fill_ins), self._with_written_marking(written))
        for done, (each, mark) in enumerate(work):
            progress.report(message("stage_grading"), done, len(pending))
            progress.checkpoint()
            try:
                with progress.in_hand(f"answer {each.position} of {each.grading_id}"):
                    result = mark(each.answer)
            except KillsTheWorker as error:
                result = result_of(each.answer, None, {}, str(error))
            each.save(result)

    def _with_fill_in_marking(self, pending: list[_Pending]) -> Iterator[tuple[_Pending, _Marking]]:
        is_synonym = partial(may_be_synonym, self._judge)
        mark = partial(objective.grade, partial_credit=self._partial_credit, is_synonym=is_synonym)
        return ((each, mark) for each in pending)

    def _with_written_marking(self, pending: list[_Pending]) -> Iterator[tuple[_Pending, _Marking]]:
        """Take a question at a time, so that a class shares the work that depends only on it."""
        if not pending:
            return
        second_opinion = SecondOpinion(self._turns.background) if self._turns.has_model() else None
        by_question = defaultdict(list)
        for each in pending:
            by_question[each.answer.question_key, each.collections].append(each)
        for (key, collections), group in by_question.items():
            overrides = list(map(Mark.model_validate_json, gradings.overrides(key, collections)))
            content = group[0].answer.question_content
            marker = Marker(content, overrides, self._judge, self._embedder, second_opinion)
            yield from ((each, marker.grade) for each in group)


def _pending_in(grading_id: str) -> Iterator[_Pending]:
    if not gradings.exists(grading_id):
        return
    collections = gradings.get(grading_id, None).collections
    allowed = None if collections is None else frozenset(collections)
    for position, data in gradings.pending_marks(grading_id).items():
        yield _Pending(grading_id, allowed, position, data, Mark.model_validate_json(data).answer)


class Remarking:
    def __init__(self, grading: Grading) -> None:
        self._grading = grading

    def run(self, job: RemarkJob, progress: Progress) -> RemarkResult:
        self._grading.mark_pending(list(job.earlier_scores), progress)
        moved = [
            total
            for grading_id, earlier in job.earlier_scores.items()
            for total in _moved_totals(grading_id, earlier)
        ]
        return RemarkResult(moved=moved)


def _moved_totals(grading_id: str, earlier: dict[int, float]) -> list[MovedTotal]:
    by_student: dict[str, MovedTotal] = {}
    for position, (student, score) in enumerate(gradings.scores(grading_id)):
        if student not in by_student:
            by_student[student] = MovedTotal(
                grading_id=grading_id, student=student, before=0, after=0
            )
        total = by_student[student]
        total.before = round(total.before + earlier.get(position, score), 2)
        total.after = round(total.after + score, 2)
    return [total for total in by_student.values() if total.before != total.after]
