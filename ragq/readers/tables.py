"""Find the headers in a grid as people lay it out, and write its rows as lines."""

import re
from collections.abc import Iterator
from itertools import groupby

from ragq.passage import as_row

Rows = list[list[str]]
MAX_TITLE_ROWS = 8
_FIGURE = re.compile(r"[-+($¥￥€£]*\d[\d,.:/ -]*[%)]?")


def table_parts(grid: Rows) -> Iterator[tuple[str, list[str]]]:
    """For each table in the grid: the text to repeat above its chunks, and its other rows."""
    for rows in _tables([[" ".join(cell.split()) for cell in row] for row in grid]):
        start = header_index(rows)
        titles = [" ".join(filter(None, row)) for row in rows[:start]]
        rows = rows[start:]
        used = sorted({column for row in rows for column, cell in enumerate(row) if cell})
        rows = [[row[i] if i < len(row) else "" for i in used] for row in rows]
        depth = 2 if _has_subheader(rows) else 1
        lines = [as_row(row) for row in rows]
        yield "\n".join(titles + lines[:depth]), lines[depth:]


def header_index(rows: Rows) -> int:
    """The first row that is about as full as the table. Sparser rows above it are titles."""
    filled = [sum(map(bool, row)) for row in rows[:50]]
    enough = min(max(filled), max(2, max(filled) / 2))
    return next((i for i, count in enumerate(filled[:MAX_TITLE_ROWS]) if count >= enough), 0)


def _tables(grid: Rows) -> list[Rows]:
    """An empty row ends a table only if figures come before it and a new header after."""
    tables: list[Rows] = []
    for has_text, group in groupby(grid, key=any):
        if not has_text:
            continue
        rows = list(group)
        first = rows[header_index(rows)]
        is_header = len(rows) > 1 and sum(map(bool, first)) > 1 and not _has_figure(first)
        if not tables or (is_header and any(map(_has_figure, tables[-1][-3:]))):
            tables.append([])
        tables[-1] += rows
    return tables


def _has_subheader(rows: Rows) -> bool:
    """Whether the second row names columns that the first spans."""
    if len(rows) < 3 or _has_figure(rows[1]):
        return False
    return any(below and not above for above, below in zip(rows[0][1:], rows[1][1:], strict=True))


def _has_figure(row: list[str]) -> bool:
    return any(map(_FIGURE.fullmatch, row))
