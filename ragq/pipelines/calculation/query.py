"""A typed query over one table, and the fields that it can work on."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, get_args

import numpy as np

from ragq.errors import RagqError
from ragq.language import message
from ragq.pipelines.calculation.columns import Column, Kind
from ragq.pipelines.calculation.figures import Figures, Unit
from ragq.pipelines.calculation.tables import GROUP, PART
from ragq.store.computing import Function, RowTest, Series

Operator = Literal["=", "!=", ">", ">=", "<", "<="]
Shape = Literal["figure", "ranking", "breakdown", "share", "list"]
SHAPES: tuple[Shape, ...] = get_args(Shape)
Span = Literal["year", "quarter", "month"]


class Unfit(RagqError):
    """The model's query would not answer the question. The message says why."""


@dataclass(frozen=True, eq=False)
class Field:
    """A column, or something that is worked out from columns for each row."""

    name: str
    kind: Kind
    read: Callable[[], Series]
    written: Callable[[float], str]
    columns: tuple[Column, ...]
    is_derived: bool = True

    @cached_property
    def values(self) -> Series:
        for column in self.columns:
            if column.kind == "date" and (cell := column.dates.doubtful):
                raise Unfit(message("calculation_doubtful_dates", column=column.name, cell=cell))
        return self.read()


def plain(column: Column) -> Field:
    is_added = column.name in (PART, GROUP)
    name = message("calculation_heading") if is_added else column.name
    return Field(name, column.kind, lambda: column.values, column.written, (column,), False)


def as_text(column: Column) -> Field:
    """Take a column's cells as they are written, whatever its kind."""
    name = plain(column).name
    return Field(name, "text", lambda: column.codes, column.text_of, (column,), False)


def product(left: Column, right: Column) -> Field:
    def written(value: float) -> str:
        units = [each.figures.unit for each in (left, right) if each.figures.unit.kind != "share"]
        money = [unit for unit in units if unit.kind.startswith("money")]
        places = max(left.figures.places, right.figures.places)
        return Figures(np.empty(0), money[0] if money else Unit(), places, False).written(value)

    def read() -> Series:
        return np.asarray(_without_percent(left) * _without_percent(right))

    return Field(f"{left.name} × {right.name}", "number", read, written, (left, right))


def _without_percent(column: Column) -> Series:
    unit = column.figures.unit
    return np.asarray(column.values * (unit.size if unit.kind == "share" else 1))


def difference(left: Column, right: Column) -> Field:
    """Subtract one column from another, in the first one's unit. Dates give days."""

    def read() -> Series:
        if left.kind == "date":
            return np.asarray(_days(left.values) - _days(right.values))
        own, other = left.figures.unit, right.figures.unit
        scale = other.size / own.size if own.kind == other.kind else 1
        return np.asarray(np.round(left.values - scale * right.values, 9))

    def written(value: float) -> str:
        if left.kind == "date":
            return message("calculation_days", days=f"{round(value, 2):g}")
        return left.written(value)

    return Field(f"{left.name} − {right.name}", "number", read, written, (left, right))


def _days(dates: Series) -> Series:
    years, rest = np.divmod(np.nan_to_num(dates).astype(int), 10_000)
    months = (12 * (years - 1970) + rest // 100 - 1).astype("datetime64[M]")
    days = months.astype("datetime64[D]").astype(int) + rest % 100
    return np.asarray(np.where(np.isnan(dates), np.nan, days))


def by_span(span: Span, column: Column) -> Field:
    """Give each date's year, quarter or month."""
    months = {"year": 12, "quarter": 3, "month": 1}[span]

    def read() -> Series:
        years, month = np.divmod(column.values // 100, 100)
        return np.asarray(100 * years + (month - 1) // months + 1)

    def written(value: float) -> str:
        year, number = divmod(int(value), 100)
        return {"year": f"{year}", "quarter": f"{year} Q{number}", "month": f"{year}-{number:02}"}[
            span
        ]

    names = {
        "year": "calculation_year_of",
        "quarter": "calculation_quarter_of",
        "month": "calculation_month_of",
    }
    return Field(message(names[span], column=column.name), "date", read, written, (column,))


@dataclass(frozen=True)
class Choice:
    """One of the things that a condition compares a field with."""

    words: str
    test: RowTest


@dataclass(frozen=True)
class Condition:
    field: Field
    operator: Operator
    choices: list[Choice]
    """Only = and != have several, and a row may then be any of them."""

    @property
    def test(self) -> RowTest:
        tests = [choice.test for choice in self.choices]
        members = [member for test in tests for member in test.members]
        ranges = [ends for test in tests for ends in test.ranges]
        return RowTest(tests[0].values, members, ranges, tests[0].is_negated)


@dataclass(frozen=True)
class Measure:
    """What is worked out from a set of rows. With no field, they are counted."""

    function: Function
    field: Field | None = None
    is_share: bool = False
    """Whether it is given as a share of the same figure for a wider set of rows."""


@dataclass(frozen=True)
class Query:
    """With a measure it gives a figure, or one for each group. With none it lists rows."""

    measure: Measure | None = None
    also: Measure | None = None
    """A second figure, where the question may mean either."""
    conditions: list[Condition] = field(default_factory=list)
    among: list[Condition] = field(default_factory=list)
    """For a share, the conditions that make the whole."""
    group: Field | None = None
    having: Condition | None = None
    """What a group's figure must meet."""
    listed: Field | None = None
    """What to list of each row. None is for all of it."""
    order: Field | None = None
    direction: Literal["asc", "desc"] | None = None
    limit: int | None = None
