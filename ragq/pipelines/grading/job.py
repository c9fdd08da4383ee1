"""The grading task's input and result."""

from typing import Literal

from pydantic import BaseModel

from ragq.pipelines.grading.records import Result, Totals


class GradingJob(BaseModel):
    """Mark the pending answers of a stored grading."""

    grading_id: str


class GradingResult(Totals):
    mode: Literal["model", "rules"]
    notice: str | None = None
    results: list[Result]
