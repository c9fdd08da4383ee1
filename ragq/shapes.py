"""Bases and field types for the records that users send and receive."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    model_validator,
)
from pydantic.alias_generators import to_camel

MAX_QUESTION_CHARACTERS = 2000
MAX_DATA_MB = 32
"""The limit for a JSON body, and for a file that is data and not a document."""

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=255)]
QuestionText = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_QUESTION_CHARACTERS)
]
Names = Annotated[list[Name], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]
"""One name, or a list of them."""
Limit = Annotated[int, Field(ge=1, le=1000)]
Offset = Annotated[int, Field(ge=0, le=10**9)]


class Input(BaseModel):
    """Unknown fields are not read, and a null is the same as leaving the field out."""

    model_config = ConfigDict(
        coerce_numbers_to_str=True, allow_inf_nan=False, validate_by_name=True
    )

    @model_validator(mode="before")
    @classmethod
    def _drop_nulls(cls, data: Any) -> Any:
        return {k: v for k, v in data.items() if v is not None} if isinstance(data, dict) else data


class Camel(BaseModel):
    """The chat protocol spells its fields in camelCase."""

    model_config = ConfigDict(
        alias_generator=to_camel, validate_by_name=True, serialize_by_alias=True
    )


class Page(Input):
    limit: Limit = 100
    offset: Offset = 0

    @property
    def span(self) -> slice:
        """Where this page lies in the whole list."""
        return slice(self.offset, self.offset + self.limit)


class Submission(Input):
    """A request that starts a task. Sent again with the same id, it gives the first task."""

    request_id: str = Field("", max_length=200)


@dataclass(frozen=True)
class ExportedFile:
    name: str
    content: bytes


def is_none(value: object) -> bool:
    """For `exclude_if`: leaves a field out of a reply in place of sending null."""
    return value is None


def timestamp(seconds: float) -> str:
    """Write a moment as replies show it: in ISO 8601, in the server's time zone."""
    return datetime.fromtimestamp(seconds).isoformat(timespec="seconds")
