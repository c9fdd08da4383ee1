"""Filter, group and add up columns of numbers, in an SQLite database that lasts for one question.

It holds numbers alone, with a code in place of each text, and is attached to no file. So no text
of a user's comes near its SQL, and a query can read nothing but the columns that it is given.
"""

import json
import sqlite3
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from ragq.errors import TooLarge
from ragq.language import message

Series = np.ndarray
"""A number for each row of a table. NaN stands for an empty cell."""
Function = Literal["count", "distinct", "sum", "avg", "min", "max"]

MOST_SECONDS = 20.0
STEPS_BETWEEN_CHECKS = 100_000
_AGGREGATES: dict[Function, str] = {
    "count": "count(measure)",
    "distinct": "count(DISTINCT measure)",
    "sum": "sum(measure)",
    "avg": "avg(measure)",
    "min": "min(measure)",
    "max": "max(measure)",
}


@dataclass(frozen=True, eq=False)
class RowTest:
    """Passes the rows whose value is one of `members`, or lies in one of the closed `ranges`."""

    values: Series
    members: Sequence[int] = ()
    ranges: Sequence[tuple[float, float]] = ()
    is_negated: bool = False
    """Whether it passes all the other rows instead, the empty ones among them."""


class Group(NamedTuple):
    key: float | None
    value: float | None
    """None if there is no figure to work it out from."""
    rows: int


def groups(
    function: Function, measure: Series, tests: Sequence[RowTest], key: Series | None = None
) -> list[Group]:
    """Work out a figure for each key's rows, in the keys' order. With no key there is one group."""
    selected = f"{_AGGREGATES[function]}, count(*) FROM passed"
    if key is None:
        found = _run(f"SELECT NULL, {selected}", {"measure": measure}, tests)
    else:
        query = f"SELECT key, {selected} GROUP BY key ORDER BY key NULLS LAST"
        found = _run(query, {"measure": measure, "key": key}, tests)
    return list(map(Group._make, found))


def ranked_rows(order: Series, tests: Sequence[RowTest], *, descending: bool = False) -> list[int]:
    """List the indexes of the rows that pass, sorted by `order`. Those without one come last."""
    direction = "DESC" if descending else "ASC"
    query = f"SELECT row FROM passed ORDER BY measure {direction} NULLS LAST, row"
    return [row for (row,) in _run(query, {"measure": order}, tests)]


def _run(query: str, named: dict[str, Series], tests: Sequence[RowTest]) -> list[Any]:
    """Run a query over `passed`: the named columns, in the rows that pass every test."""
    columns = named | {f"tested{number}": test.values for number, test in enumerate(tests)}
    conditions, parameters = ["1"], list[object]()
    for number, test in enumerate(tests):
        condition, values = _condition(f"tested{number}", test)
        conditions.append(condition)
        parameters += values
    passed = f"SELECT rowid - 1 AS row, * FROM cells WHERE {' AND '.join(conditions)}"
    deadline = time.monotonic() + MOST_SECONDS
    with closing(sqlite3.connect(":memory:")) as scratch:
        scratch.execute("PRAGMA temp_store = MEMORY")
        scratch.execute(f"CREATE TABLE cells ({', '.join(columns)})")
        cells = zip(*(each.tolist() for each in columns.values()), strict=True)
        scratch.executemany(f"INSERT INTO cells VALUES ({', '.join('?' * len(columns))})", cells)
        scratch.execute("PRAGMA query_only = ON")
        scratch.set_progress_handler(lambda: time.monotonic() > deadline, STEPS_BETWEEN_CHECKS)
        try:
            return scratch.execute(f"WITH passed AS ({passed}) {query}", parameters).fetchall()
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_INTERRUPT:
                raise TooLarge(message("calculation_too_slow", seconds=MOST_SECONDS)) from error
            raise


def _condition(column: str, test: RowTest) -> tuple[str, list[object]]:
    ways = [f"{column} BETWEEN ? AND ?" for _ in test.ranges]
    parameters: list[object] = [end for ends in test.ranges for end in ends]
    if test.members or not ways:
        ways.append(f"{column} IN (SELECT value FROM json_each(?))")
        parameters.append(json.dumps(list(test.members)))
    outcome = "IS NOT TRUE" if test.is_negated else "IS TRUE"
    return f"({' OR '.join(ways)}) {outcome}", parameters
