"""The evaluation task."""

from pydantic import BaseModel

from ragq.pipelines.evaluation import runner
from ragq.pipelines.evaluation.judged import AnswerJudge
from ragq.pipelines.evaluation.metrics import Scores
from ragq.pipelines.evaluation.sets import Query
from ragq.pipelines.evaluation.targets import LocalTarget
from ragq.pipelines.progress import Progress
from ragq.services import Services
from ragq.store import evaluations
from ragq.store.chunks import Filter


class EvaluationJob(BaseModel):
    queries: list[Query]
    collections: list[str] | None
    limited: bool
    top_k: int | None
    answers: bool
    judge: bool


class EvaluationResult(Scores):
    run_id: str


def run(services: Services, job: EvaluationJob, progress: Progress) -> EvaluationResult:
    def before_each(done: int) -> None:
        progress.report("评测", done, len(job.queries))
        services.turns.background()

    judge = AnswerJudge(services) if job.judge else None
    target = LocalTarget(services, Filter(job.collections), job.top_k, job.limited)
    target.bypass("warm up")  # loading the models is no part of the first query's time
    out = evaluations.begin(services.settings, progress.task_id, job.collections)
    scores = runner.run(
        target, job.queries, out, answers=job.answers, judge=judge, before_each=before_each
    )
    return EvaluationResult(**dict(scores), run_id=progress.task_id)
