"""The evaluation task."""

from ragq.config import Settings
from ragq.inference.turns import Turns
from ragq.language import message
from ragq.language.translatable import FOR_STORAGE
from ragq.pipelines.answer.respond import Responder
from ragq.pipelines.answer.understand import Interpreter
from ragq.pipelines.evaluation import runner
from ragq.pipelines.evaluation.job import EvaluationJob, EvaluationResult
from ragq.pipelines.evaluation.judged import AnswerJudge
from ragq.pipelines.evaluation.records import SCORES, write_whole
from ragq.pipelines.evaluation.targets import LocalTarget
from ragq.pipelines.progress import Progress
from ragq.store import evaluations
from ragq.store.chunks import Filter


class Evaluation:
    def __init__(
        self,
        interpreter: Interpreter,
        responder: Responder,
        judge: AnswerJudge,
        turns: Turns,
        settings: Settings,
    ) -> None:
        self._interpreter = interpreter
        self._responder = responder
        self._judge = judge
        self._turns = turns
        self._settings = settings

    def run(self, job: EvaluationJob, progress: Progress) -> EvaluationResult:
        def before_each(done: int) -> None:
            progress.report(message("stage_evaluating"), done, len(job.queries))
            if job.answers:
                self._turns.wait_for_people()  # here, so that the wait is not timed

        if job.judge:
            self._judge.check()
        only = Filter(job.collections)
        target = LocalTarget(self._interpreter, self._responder, only, job.top_k, job.limited)
        target.bypass("warm up")  # loading the models is no part of the first query's time
        folder = evaluations.begin(self._settings, progress.task_id, job.collections)
        scores = runner.run(
            target,
            job.queries,
            folder,
            answers=job.answers,
            judge=self._judge if job.judge else None,
            before_each=before_each,
        )
        write_whole(folder / SCORES, scores.model_dump_json(context=FOR_STORAGE))
        return EvaluationResult(**dict(scores), run_id=progress.task_id)
