"""A question, as exams write it and grading reads it."""

from typing import Any, Literal, get_args

from pydantic import BaseModel, Field

from ragq.shapes import Input

QuestionType = Literal["single_choice", "multiple_choice", "true_false", "fill_blank", "subjective"]
QUESTION_TYPES: tuple[QuestionType, ...] = get_args(QuestionType)
DEFAULT_MARKS: dict[QuestionType, float] = dict(
    zip(QUESTION_TYPES, (2.0, 2.0, 2.0, 4.0, 10.0), strict=True)
)
BLANK = "___"
MAX_TEXT = 20_000


def _is_empty(value: object) -> bool:
    return not value


class Option(Input):
    key: str = Field(max_length=20)
    content: str = Field("", max_length=MAX_TEXT)


class ScoringPoint(Input):
    point: str = Field(min_length=1, max_length=2000)
    weight: float = Field(1, ge=0, le=10_000)


class Data(Input):
    """Each type of question uses its own fields."""

    options: list[Option] = Field(default_factory=list, max_length=26, exclude_if=_is_empty)
    blank_count: int = Field(0, ge=0, le=100, exclude_if=_is_empty)
    scoring_points: list[ScoringPoint] = Field(
        default_factory=list, max_length=30, exclude_if=_is_empty
    )
    keywords: list[str] = Field(default_factory=list, max_length=100, exclude_if=_is_empty)


class Content(Input):
    stem: str = Field("", max_length=MAX_TEXT)
    data: Data | None = None
    answer: Any = None
    explanation: str = Field("", max_length=MAX_TEXT)

    @property
    def options(self) -> list[Option]:
        return self.data.options if self.data else []


class Source(BaseModel):
    chunk_id: str
    path: str
    page: int | None
    section: str
    snippet: str


class SourceTrace(BaseModel):
    document_name: str
    chunk_ids: list[str]
    page_numbers: list[int]
    sources: list[Source]


class Question(BaseModel):
    question_id: str
    question_type: QuestionType
    difficulty: int
    max_score: float
    content: Content
    source_trace: SourceTrace
    source_changed: bool = False
