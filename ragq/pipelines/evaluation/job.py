"""The evaluation task's input and result."""

from pydantic import BaseModel

from ragq.pipelines.evaluation.metrics import Scores
from ragq.pipelines.evaluation.sets import Query


class EvaluationJob(BaseModel):
    queries: list[Query]
    collections: list[str] | None
    limited: bool
    top_k: int | None
    answers: bool
    judge: bool


class EvaluationResult(Scores):
    run_id: str
