"""An assignment's settings, as they are sent."""

import re
from datetime import datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from ragq.language import message
from ragq.shapes import Input, Name, Names

ShowKeys = Literal["never", "after_close", "after_hand_in"]


def _in_our_time(moment: datetime) -> datetime:
    if not 1971 <= moment.year <= 2999:
        raise ValueError(message("moment_out_of_range"))
    return moment


def _end_of_day(value: object) -> object:
    """An exam that closes on a day is open throughout that day."""
    is_bare_date = isinstance(value, str) and re.fullmatch(r"\d{4}-\d\d-\d\d", value)
    return f"{value}T23:59:59" if is_bare_date else value


Moment = Annotated[datetime, AfterValidator(_in_our_time)]
"""Without an offset, it is in the server's time zone."""
Closing = Annotated[Moment, BeforeValidator(_end_of_day)]
Minutes = Annotated[float, Field(gt=0, le=525_600)]
AttemptCount = Annotated[int, Field(ge=1, le=1000)]
Percentage = Annotated[float, Field(ge=0, le=100)]


class NewAssignment(Input):
    exam_id: str = Field(max_length=200)
    title: Name | None = None
    """Left out, it is the exam's."""
    people: Names = []
    """Their usernames."""
    departments: Names = []
    opens_at: Moment | None = None
    closes_at: Closing | None = None
    minutes: Minutes | None = None
    attempts: AttemptCount = 1
    pass_mark: Percentage = 60
    shuffle: bool = True
    draw: int | None = Field(None, ge=1)
    """How many of the questions each attempt gets, at random."""
    practice: bool = False
    show_keys: ShowKeys = "after_close"


class AssignmentChange(Input):
    """New values for the fields that are given. `people` and `departments` replace the lists."""

    title: Name | None = None
    people: Names | None = None
    departments: Names | None = None
    opens_at: Moment | None = None
    closes_at: Closing | None = None
    minutes: Minutes | None = None
    attempts: AttemptCount | None = None
    pass_mark: Percentage | None = None
    show_keys: ShowKeys | None = None
    clear: list[Literal["opens_at", "closes_at", "minutes"]] = []
    """The times and limits to take away."""
