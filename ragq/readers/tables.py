"""Find the headers in a grid as people lay it out, and write its rows as lines."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, zip_longest

from ragq.passage import as_row

Rows = list[list[str]]
MAX_TITLE_ROWS = 8
MAX_PADDING = 200
"""A row that is more cells short of its table's width than this is not filled up."""
_FIGURE = re.compile(r"[-+($¥￥€£]*\d[\d,.:/ -]*[%)]?")


@dataclass(frozen=True)
class Grid:
    """The cells of one worksheet."""

    name: str
    rows: Rows
    numbers: list[int]
    """Each row's number on the worksheet."""

    @classmethod
    def numbered(cls, name: str, rows: Rows) -> "Grid":
        """Make a grid whose rows count from 1."""
        return cls(name, rows, list(range(1, len(rows) + 1)))


@dataclass(frozen=True)
class TablePart:
    """One of the tables in a grid, written as lines."""

    header: str
    """Its titles and header rows, which each of its chunks repeats."""
    rows: list[str]


def table_parts(grid: Rows) -> Iterator[TablePart]:
    """Write out each table in the grid, without its empty rows and columns."""
    one_line_cells = [[" ".join(cell.split()) for cell in row] for row in grid]
    for table in _tables(one_line_cells):
        start = header_index(table)
        if start and _groups_repeated_names(table[start - 1], table[start]):
            start -= 1
        titles = [" ".join(filter(None, row)) for row in table[:start]]
        rows = _without_empty_columns(table[start:])
        header_depth = 2 if has_subheader(rows) else 1
        lines = [as_row(row) for row in rows]
        yield TablePart("\n".join(titles + lines[:header_depth]), lines[header_depth:])


def header_index(rows: Rows) -> int:
    """Find the first row that is about as full as the table. Sparser rows above it are titles."""
    filled = [_filled(row) for row in rows[:50]]
    fullest = max(filled)
    enough = min(fullest, max(2, fullest / 2))
    return next((i for i, count in enumerate(filled[:MAX_TITLE_ROWS]) if count >= enough), 0)


def has_subheader(rows: Rows) -> bool:
    """Tell whether the second row names columns that the first row spans."""
    if len(rows) < 3 or has_figure(rows[1]):
        return False
    return any(below and not above for above, below in zip_longest(rows[0][1:], rows[1][1:]))


def has_figure(row: list[str]) -> bool:
    """Tell whether some cell holds only a number, a sum of money, a date or a time."""
    return any(map(_FIGURE.fullmatch, row))


def _groups_repeated_names(above: list[str], header: list[str]) -> bool:
    """Tell whether a sparse row is no title, but tells apart names such as Plan, Actual, Plan."""
    names = list(filter(None, header))
    return _filled(above) > 1 and len(set(names)) < len(names) and not has_figure(header)


def _tables(grid: Rows) -> list[Rows]:
    """Split a grid at each empty row that has figures before it and a new header after it."""
    tables: list[Rows] = []
    for has_text, group in groupby(grid, key=any):
        if not has_text:
            continue
        rows = list(group)
        first = rows[header_index(rows)]
        has_own_header = len(rows) > 1 and _filled(first) > 1 and not has_figure(first)
        if not tables or (has_own_header and any(map(has_figure, tables[-1][-3:]))):
            tables.append([])
        tables[-1] += rows
    return tables


def _without_empty_columns(rows: Rows) -> Rows:
    used = sorted({column for row in rows for column, cell in enumerate(row) if cell})
    narrowed = []
    for row in rows:
        cells = [row[column] for column in used[: bisect_left(used, len(row))]]
        missing = len(used) - len(cells)
        narrowed.append(cells + [""] * missing if 0 < missing <= MAX_PADDING else cells)
    return narrowed


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))
