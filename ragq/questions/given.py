"""Questions and answers as callers send them, before a question type has read them."""

from typing import Annotated

from pydantic import Field, JsonValue, StringConstraints

from ragq.shapes import Input

MAX_TEXT = 20_000

Marks = Annotated[float, Field(ge=0, le=10_000)]
_Scalar = bool | int | float | Annotated[str, StringConstraints(max_length=MAX_TEXT)]
StudentAnswer = _Scalar | Annotated[list[_Scalar | None], Field(max_length=100)] | None


def _is_empty(value: object) -> bool:
    return not value


class Option(Input):
    key: str = Field(max_length=20)
    content: str = Field("", max_length=MAX_TEXT)


class ScoringPoint(Input):
    point: str = Field(min_length=1, max_length=2000)
    weight: float = Field(1, ge=0, le=10_000)


class Data(Input):
    """The fields that only some types of question use. Unused ones are left out of the JSON."""

    options: list[Option] = Field(default_factory=list, max_length=26, exclude_if=_is_empty)
    keep_order: bool = Field(False, exclude_if=_is_empty)
    """Whether the options must never be shuffled."""
    blank_count: int = Field(0, ge=0, le=100, exclude_if=_is_empty)
    scoring_points: list[ScoringPoint] = Field(
        default_factory=list, max_length=30, exclude_if=_is_empty
    )
    keywords: list[str] = Field(default_factory=list, max_length=100, exclude_if=_is_empty)


class GivenContent(Input):
    """A question's content as it was sent. Its key may be loosely written, unusable or missing."""

    stem: str = Field("", max_length=MAX_TEXT)
    data: Data | None = None
    answer: JsonValue = None
    explanation: str = Field("", max_length=MAX_TEXT)

    @property
    def options(self) -> list[Option]:
        return self.data.options if self.data else []
