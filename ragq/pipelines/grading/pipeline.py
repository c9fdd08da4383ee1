"""The grading tasks. Each mark is stored as it is made, so a task resumes where it stopped."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ragq.inference.embedder import Embedder
from ragq.inference.judge import Judge
from ragq.inference.turns import Turns
from ragq.language import message
from ragq.pipelines import judging
from ragq.pipelines.grading import marks, objective
from ragq.pipelines.grading.job import (
    GradingJob,
    GradingResult,
    MovedTotal,
    RemarkJob,
    RemarkResult,
)
from ragq.pipelines.grading.records import Answer, Mark, Result, result_of, totals
from ragq.pipelines.grading.subjective import Marker
from ragq.pipelines.progress import KillsTheWorker, Progress
from ragq.store import gradings


class _Pending(NamedTuple):
    grading_id: str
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
        """Mark the pending answers of some gradings, a question at a time."""
        by_question = self._written_answers(grading_ids)
        if not by_question:
            return
        progress.take_time()
        has_model = self._turns.has_model()
        judge = judging.Judge(self._turns.background) if has_model else None
        done, total = 0, sum(map(len, by_question.values()))
        for (key, collections), pending in by_question.items():
            examples = map(Mark.model_validate_json, gradings.overrides(key, collections))
            content = pending[0].answer.question_content
            marker = Marker(self._embedder, content, list(examples), judge)
            for each in pending:
                progress.report(message("stage_grading"), done, total)
                each.save(_mark(marker, each, progress))
                done += 1

    def _written_answers(
        self, grading_ids: Sequence[str]
    ) -> dict[tuple[str, frozenset[str] | None], list[_Pending]]:
        """Group the pending written answers by question, and by whose overrides they learn from.

        Any objective answer that is pending is marked on the way.
        """
        written = defaultdict(list)
        for grading_id in filter(gradings.exists, grading_ids):
            collections = gradings.get(grading_id, None).collections
            allowed = None if collections is None else frozenset(collections)
            for position, data in gradings.pending_marks(grading_id).items():
                answer = Mark.model_validate_json(data).answer
                pending = _Pending(grading_id, position, data, answer)
                if objective.is_objective(answer):
                    pending.save(objective.grade(answer, self._partial_credit))
                else:
                    written[answer.question_key, allowed].append(pending)
        return written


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


def _mark(marker: Marker, pending: _Pending, progress: Progress) -> Result:
    progress.checkpoint()
    try:
        with progress.in_hand(f"answer {pending.position} of {pending.grading_id}"):
            return marker.grade(pending.answer)
    except KillsTheWorker as error:
        return result_of(pending.answer, None, {}, str(error))
