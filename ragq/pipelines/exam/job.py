"""The exam task's input and result."""

from typing import Literal

from pydantic import BaseModel, Field

from ragq.language.translatable import Translatable
from ragq.questions import Question, QuestionType

Mode = Literal["model", "rules"]


class Analysis(BaseModel):
    """The plan of an exam whose mix of types was left to ragq."""

    summary: str
    knowledge_points: list[str]
    question_types: dict[QuestionType, int]
    reason: str


class SectionCoverage(BaseModel):
    """How many knowledge points a section has, and how many questions the exam has on it."""

    path: str
    section: str
    knowledge_points: int
    questions: int


class ExamJob(BaseModel):
    title: str
    collections: list[str]
    path: str | None = None
    topic: str | None = None
    question_types: dict[QuestionType, int] | None = None
    """None leaves the mix to the analysis."""
    total: int | None = None
    difficulty: int
    seed: int
    replaces: str | None = None
    """A stored question to write anew, in place of a whole exam."""


class ExamResult(BaseModel):
    success: bool = True
    exam_id: str
    mode: Mode
    notice: Translatable | None
    total: int
    source_chunks_used: int
    requested_types: dict[QuestionType, int]
    actual_types: dict[QuestionType, int]
    warnings: list[Translatable]
    coverage: list[SectionCoverage]
    questions: list[Question]
    ai_analysis: Analysis | None = Field(None, exclude_if=lambda analysis: analysis is None)
