"""The inputs and results of the tasks that grade and that mark again."""

from typing import Literal

from pydantic import BaseModel

from ragq.language.translatable import Translatable
from ragq.pipelines.grading.records import Result, Totals


class GradingJob(BaseModel):
    """Mark the pending answers of a stored grading."""

    grading_id: str


class GradingResult(Totals):
    mode: Literal["model", "rules"]
    notice: Translatable | None = None
    results: list[Result]


class RemarkJob(BaseModel):
    """Mark the answers that a correction left pending, and report whose totals moved."""

    earlier_scores: dict[str, dict[int, float]]
    """For each grading that was corrected, the scores that were replaced, by position."""


class MovedTotal(BaseModel):
    grading_id: str
    student: str
    before: float
    after: float


class RemarkResult(BaseModel):
    success: bool = True
    moved: list[MovedTotal]
