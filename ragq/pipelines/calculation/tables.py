"""Put a document's whole tables together again from its chunks.

The chunks hold every row, so a table needs no store of its own. It follows its document through
edits, moves, deletion and backups, and costs nothing until a question asks for it.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ragq.errors import TooLarge
from ragq.language import message, size
from ragq.passage import SECTION_SEPARATOR, cells_of, is_row
from ragq.pipelines.calculation import records
from ragq.pipelines.calculation.columns import Column
from ragq.pipelines.calculation.figures import unit_in_name
from ragq.readers.chunking import MAX_REPEATED_HEADER
from ragq.readers.tables import has_figure, has_subheader
from ragq.store.chunks import Chunk

MOST_CELLS = 10_000_000
WIDEST_TABLE = 500
LONGEST_TITLE = 120
LONGEST_NAME = 60
PART, GROUP = "§", "¶"
"""The names of the added columns that say under which heading, or heading row, a row stands."""
_COMMENT = re.compile(r" ?(?:\[Comment: |［批注：)[^|\n]*[\]］](?= \|)")
_UNIT_IN_TITLE = re.compile(r"(?i)(?:单位|units?) ?[:：] ?([^\s()（）,，;；]+)|\(in ([^()]+)\)")


@dataclass(frozen=True, eq=False)
class Table:
    title: str
    """Its heading and the line above it, as far as it has them."""
    columns: list[Column]
    left_out: list[str]
    """The first cell of each total or note, which are not among its rows."""
    size: int
    """That of its text."""

    @property
    def names(self) -> list[str]:
        """Those of its own columns."""
        return [each.name for each in self.columns if each.name not in (PART, GROUP)]

    @property
    def row_count(self) -> int:
        return len(self.columns[0].indices)


@dataclass
class _Part:
    """Rows that stand under one heading and title."""

    section: str
    title: str
    lines: list[str] = field(default_factory=list)


@dataclass
class WrittenTable:
    """A table as lines of text. Tables that have the same header are parts of one."""

    header: list[str]
    parts: list[_Part] = field(default_factory=list)
    positions: set[int] = field(default_factory=set)
    """Those of the chunks that hold it."""

    @cached_property
    def typed(self) -> Table | None:
        """The lines split into columns of records, or None if there is no record."""
        lines = [line for part in self.parts for line in part.lines]
        if not lines:
            return None
        names = _names([cells_of(line) for line in self.header])
        has_units = len(lines) > 1 and _gives_units(cells_of(lines[0]), cells_of(lines[1]))
        if has_units:
            units = (cell.strip("()（）[]-") for cell in cells_of(lines[0]))
            names = [
                f"{name} ({unit})" if unit else name
                for name, unit in zip(names, units, strict=False)
            ]
        columns = _columns(names, lines)
        titles = [self.parts[0].section, self.parts[0].title] if len(self.parts) == 1 else []
        columns = [_with_unit_of(self.parts[0].title, column) for column in columns]

        is_total, is_lone = records.totals(columns), records.lone_cells(columns)
        is_other = is_total | is_lone | records.footers(columns)
        is_other[0] |= has_units
        if is_other.all():
            return None
        left_out = [
            next(filter(None, cells_of(lines[row])), "") for row in np.flatnonzero(is_other)
        ]
        is_heading = is_lone & ~is_total & columns[0].is_filled
        if is_heading[0] and is_heading.sum() > 1:
            headings = columns[0].of_rows(records.last_marked(is_heading))
            columns.append(Column(GROUP, headings.texts, headings.indices))
        if len(self.parts) > 1:
            columns.append(self._column_of_parts())
        if is_other.any():
            columns = [column.of_rows(~is_other) for column in columns]
        columns[0] = records.filled_down(columns[0])
        title = " ".join(filter(None, titles))
        return Table(title, columns, left_out, sum(map(len, lines)))

    def _column_of_parts(self) -> Column:
        headings = [part.section.rpartition(SECTION_SEPARATOR)[2] for part in self.parts]
        if len(set(headings)) < len(headings):
            headings = [
                f"{h} {part.title}".strip() for h, part in zip(headings, self.parts, strict=True)
            ]
        labels = Column.of(PART, pa.array(headings))
        lengths = [len(part.lines) for part in self.parts]
        return labels.of_rows(np.repeat(np.arange(len(lengths)), lengths))


def tables_in(chunks: Iterable[Chunk]) -> list[WrittenTable]:
    """Find the tables in all the chunks of a document."""
    found: dict[tuple[str, ...], WrittenTable] = {}
    table: WrittenTable | None = None
    for chunk in chunks:
        for title, lines in _runs_of_rows(chunk):
            if not (table and _goes_on(table, chunk, title, lines)):
                depth = 2 if has_subheader([cells_of(line) for line in lines[:3]]) else 1
                header, names = lines[:depth], cells_of(lines[0])
                # A header such as "Item | Value" says too little to show that two tables are alike.
                place = (chunk.section, title) if len(names) <= 2 or not names[0] else ()
                table = found.setdefault((*header, *place), WrittenTable(header))
            part = table.parts[-1] if table.parts else None
            if not part or part.section != chunk.section or title not in ("", part.title):
                table.parts.append(part := _Part(chunk.section, title))
            part.lines += (line for line in lines if line not in table.header)
            table.positions.add(chunk.position)
    return list(found.values())


def _goes_on(table: WrittenTable, chunk: Chunk, title: str, lines: list[str]) -> bool:
    """Tell whether these rows are more of the table before them."""
    last = table.parts[-1]
    if chunk.section != last.section or title not in ("", last.title):
        return False
    if lines[: len(table.header)] == table.header:
        return True
    is_header_repeated = len("\n".join([last.title, *table.header]).strip()) <= MAX_REPEATED_HEADER
    return not is_header_repeated and chunk.body.startswith(lines[0])


def _runs_of_rows(chunk: Chunk) -> Iterator[tuple[str, list[str]]]:
    """Yield each run of rows, with the line above it if that is short enough to be a title."""
    has_comment = "[Comment: " in chunk.body or "［批注：" in chunk.body
    body = _COMMENT.sub("", chunk.body) if has_comment else chunk.body
    title = ""
    for are_rows, run in groupby(body.split("\n"), key=is_row):
        lines = list(run)
        if are_rows:
            yield title, lines
        else:
            title = lines[-1] if size(lines[-1]) <= LONGEST_TITLE else ""


def _names(header: list[list[str]]) -> list[str]:
    """Give each column a name of its own. In two rows, a group's name leads those under it."""
    names, group = header[0], ""
    if len(header) > 1:
        names = []
        for above, below in zip(header[0], header[1], strict=False):
            group = above or (group if below else "")
            names.append(" ".join(dict.fromkeys(filter(None, [group, below]))))
    seen = Counter[str]()
    unique = []
    for number, name in enumerate(names, 1):
        name = name[:LONGEST_NAME].replace('"', "'").replace("\\", "/") or f"#{number}"
        seen[name] += 1
        unique.append(name if seen[name] == 1 else f"{name} #{number}")
    return unique


def _gives_units(first: list[str], second: list[str]) -> bool:
    """Tell whether the first row has only words, and only above figures, as "kg" above 12."""
    filled = [(cell, below) for cell, below in zip(first, second, strict=False) if cell]
    is_unit = (not has_figure([cell]) and has_figure([below]) for cell, below in filled)
    return len(first) == len(second) and bool(filled) and not first[0] and all(is_unit)


def _columns(names: list[str], lines: list[str]) -> list[Column]:
    if len(names) * len(lines) > MOST_CELLS or len(names) > WIDEST_TABLE:
        raise TooLarge(message("calculation_too_large"))
    inner = pc.binary_slice(pa.array(lines, pa.string()).cast(pa.binary()), 2, -2).cast(pa.string())
    rows = pc.split_pattern(inner, " | ")
    starts, lengths = rows.offsets.to_numpy()[:-1], rows.value_lengths().to_numpy()
    columns = []
    for number, name in enumerate(names):
        cells = rows.values.take(pa.array(starts + number, mask=lengths <= number)).fill_null("")
        column = Column.of(name, cells)
        columns.append(Column(name, pc.replace_substring(column.texts, "\\|", "|"), column.indices))
    return columns


def _with_unit_of(title: str, column: Column) -> Column:
    """Add a title's multiple, as in 单位：万元, to the name of a column of figures that has no unit."""
    said = _UNIT_IN_TITLE.search(title)
    if not said or column.kind != "number" or unit_in_name(column.name):
        return column
    name = f"{column.name} ({said[1] or said[2]})"
    unit = unit_in_name(name)
    has_own_unit = column.figures.unit.kind != "number"
    if unit is None or unit.multiplier == 1 or has_own_unit:
        return column
    return Column(name, column.texts, column.indices)
