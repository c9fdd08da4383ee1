"""The grading task. Each mark is stored as it is made, so the task resumes where it stopped."""

from collections import defaultdict

from ragq.inference.embedder import Embedder
from ragq.inference.turns import Turns
from ragq.language import message
from ragq.pipelines.grading import marks, objective
from ragq.pipelines.grading.job import GradingJob, GradingResult
from ragq.pipelines.grading.records import Answer, Mark, Result, result_of, totals
from ragq.pipelines.grading.subjective import Marker
from ragq.pipelines.judging import Judge
from ragq.pipelines.progress import KillsTheWorker, Progress
from ragq.store import gradings


class Grading:
    def __init__(self, embedder: Embedder, turns: Turns, partial_credit: bool) -> None:
        self._embedder = embedder
        self._turns = turns
        self._partial_credit = partial_credit

    def run(self, job: GradingJob, progress: Progress) -> GradingResult:
        stored = marks.of_grading(job.grading_id)
        written = self._pending_written_answers(job.grading_id, stored)
        has_written = any(not objective.is_objective(mark.answer) for mark in stored)
        if has_written:
            progress.take_time()
        has_model = has_written and self._turns.has_model()
        self._mark_written(job.grading_id, written, has_model, progress)
        progress.report(message("stage_saving"), len(stored), len(stored))
        gradings.get(job.grading_id, None)  # it may have been deleted meanwhile
        results = [
            mark.result for mark in (marks.of_grading(job.grading_id) if written else stored)
        ]
        return GradingResult(
            **dict(totals(job.grading_id, results)),
            mode="model" if has_model else "rules",
            notice=self._turns.how_to_add_a_model if has_written and not has_model else None,
            results=results,
        )

    def _pending_written_answers(self, grading_id: str, stored: list[Mark]) -> dict[int, Answer]:
        """Give them by position. Any objective answer that is pending is marked on the way."""
        written = {}
        for position, mark in enumerate(stored):
            if mark.result.grading_status != "pending":
                continue
            if objective.is_objective(mark.answer):
                mark.result = objective.grade(mark.answer, self._partial_credit)
                gradings.save_if_pending(grading_id, position, marks.as_row(mark))
            else:
                written[position] = mark.answer
        return written

    def _mark_written(
        self, grading_id: str, answers: dict[int, Answer], has_model: bool, progress: Progress
    ) -> None:
        """Take a question at a time, so that a class shares the prompt that Ollama has read."""
        positions_by_question: dict[str, list[int]] = defaultdict(list)
        for position, answer in answers.items():
            positions_by_question[answer.question_key].append(position)
        collections = gradings.get(grading_id, None).collections
        judge = Judge(self._turns.background) if has_model else None
        done = 0
        for key, positions in positions_by_question.items():
            examples = [
                Mark.model_validate_json(each) for each in gradings.overrides(key, collections)
            ]
            marker = Marker(self._embedder, answers[positions[0]].question_content, examples, judge)
            for position in positions:
                progress.report(message("stage_grading"), done, len(answers))
                answer = answers[position]
                mark = Mark(answer=answer, result=_mark(marker, answer, position, progress))
                gradings.save_if_pending(grading_id, position, marks.as_row(mark))
                done += 1


def _mark(marker: Marker, answer: Answer, position: int, progress: Progress) -> Result:
    progress.checkpoint()
    try:
        with progress.in_hand(f"answer {position}"):
            return marker.grade(answer)
    except KillsTheWorker as error:
        return result_of(answer, None, {}, str(error))
