"""Run a query over all of a table's rows."""

from dataclasses import dataclass, field, replace

import numpy as np

from ragq.pipelines.calculation import query as fields
from ragq.pipelines.calculation.columns import Column
from ragq.pipelines.calculation.query import Condition, Field, Measure, Query
from ragq.pipelines.calculation.tables import PART, Table
from ragq.store import computing
from ragq.store.computing import Group, RowTest

MOST_SIDES = 12


@dataclass(frozen=True)
class Result:
    row_count: int
    """How many rows met the conditions."""
    value: float | None = None
    """The measure over all of those rows."""
    also: float | None = None
    whole: float | None = None
    """For a share, the measure over the rows that it is a share of."""
    groups: list[Group] = field(default_factory=list)
    sides: list[tuple[str, float | None]] = field(default_factory=list)
    """The measure for each of the values that a condition names, or for each part of the table."""
    rows: list[int] = field(default_factory=list)
    """Those that are listed, or that have the highest or lowest value."""


def run(query: Query, table: Table) -> Result:
    tests = [each.test for each in (*query.conditions, *query.among)]
    measure = query.measure
    if measure is None:
        return _listed(query, table, tests)
    whole = None
    if measure.is_share:
        whole = _groups(measure, table, [each.test for each in query.among])[0].value
    if query.group:
        groups = _groups(measure, table, tests, query.group)
        return Result(sum(each.rows for each in groups), whole=whole, groups=_ranked(groups, query))
    (overall,) = _groups(measure, table, tests)
    also = _groups(query.also, table, tests)[0].value if query.also else None
    result = Result(overall.rows, overall.value, also, whole)
    if measure.field and measure.function in ("min", "max") and overall.value is not None:
        is_extreme = RowTest(measure.field.values, ranges=[(overall.value, overall.value)])
        result = replace(result, rows=computing.ranked_rows(_ones(table), [*tests, is_extreme]))
    return result if measure.is_share else replace(result, sides=_sides(query, measure, table))


def unreadable_cells(query: Query) -> list[tuple[Column, np.ndarray]]:
    """List the columns that the query reads as figures or dates, with the rows that are neither."""
    conditions = [*query.conditions, *query.among]
    read = [query.measure and query.measure.field, query.order, *(c.field for c in conditions)]
    columns = [c for each in read if each and each.kind != "text" for c in each.columns]
    found = [(c, np.flatnonzero(c.is_filled & np.isnan(c.values))) for c in dict.fromkeys(columns)]
    return [(column, rows) for column, rows in found if len(rows)]


def _ones(table: Table) -> np.ndarray:
    return np.ones(table.row_count, int)


def _groups(
    measure: Measure, table: Table, tests: list[RowTest], key: Field | None = None
) -> list[Group]:
    values = measure.field.values if measure.field else _ones(table)
    return computing.groups(measure.function, values, tests, key.values if key else None)


def _sides(query: Query, measure: Measure, table: Table) -> list[tuple[str, float | None]]:
    """A question that names two values may want either, their sum or their difference."""
    for condition in query.conditions:
        if condition.operator == "=" and 1 < len(condition.choices) <= MOST_SIDES:
            others = [each.test for each in query.conditions if each is not condition]
            return [
                (choice.words, _groups(measure, table, [*others, choice.test])[0].value)
                for choice in condition.choices
            ]
    parts = table.columns[-1]
    if parts.name == PART and len(parts.texts) <= MOST_SIDES:
        tests = [each.test for each in query.conditions]
        groups = _groups(measure, table, tests, fields.as_text(parts))
        if len(groups) > 1:
            return [("" if g.key is None else parts.text_of(g.key), g.value) for g in groups]
    return []


def _ranked(groups: list[Group], query: Query) -> list[Group]:
    if query.having:
        groups = [each for each in groups if _meets(each.value, query.having)]
    if query.direction is None and query.group and query.group.kind != "text":
        return groups
    sign = 1 if query.direction == "asc" else -1
    # The rows that lack a key are no contender in a ranking.
    valued = [g for g in groups if g.value is not None and (g.key is not None or not query.limit)]
    valued.sort(key=lambda each: sign * (each.value or 0))
    return valued[: _end_with_ties([each.value for each in valued], query.limit)]


def _meets(value: float | None, having: Condition) -> bool:
    test = having.test
    is_inside = value is not None and any(
        low <= round(value, 9) <= high for low, high in test.ranges
    )
    return is_inside != test.is_negated


def _listed(query: Query, table: Table, tests: list[RowTest]) -> Result:
    if query.order is None:
        rows = computing.ranked_rows(_ones(table), tests)
        return Result(len(rows), rows=rows)
    values = query.order.values
    rows = computing.ranked_rows(values, tests, descending=query.direction == "desc")
    ranked = values[rows]
    valued = ranked[~np.isnan(ranked)] if query.limit else ranked
    return Result(len(rows), rows=rows[: _end_with_ties(valued.tolist(), query.limit)])


def _end_with_ties(ranked: list[float | None], limit: int | None) -> int:
    """Find where a ranking ends. Whatever ties with the last place is kept."""
    end = min(limit or len(ranked), len(ranked))
    while 0 < end < len(ranked) and np.isclose(ranked[end] or 0, ranked[end - 1] or 0, 1e-12, 0):
        end += 1
    return end
