"""Finding the columns of a worksheet by what people call them."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from ragq.language import HAN, squeeze
from ragq.readers.sheets import Sheet

_MOST_TITLE_ROWS = 10
_REMARK = re.compile(r"[(（][^)）]*[)）]")
_CHINESE_RUN = re.compile(f"([{HAN}]+)")

Headings = Mapping[str, Sequence[str]]
"""For each field, the headings that it may stand under, from the surest to the least sure."""


@dataclass(frozen=True)
class Record:
    row: int
    """The number under which the sheet's owner will find it."""
    cells: dict[str, str]
    """By field. A field that the sheet has no column for is left out."""


@dataclass(frozen=True)
class Records:
    sheet_name: str
    headings: dict[str, str]
    """The heading that each field was found under."""
    unused_headings: list[str]
    records: list[Record]


def records_of(
    sheet: Sheet, headings: Headings, is_enough: Callable[[set[str]], bool]
) -> Records | None:
    """Read the rows under the first row that names enough fields. Give None if no row does."""
    rows = [sheet.header, *sheet.rows]
    for index, header in enumerate(rows[:_MOST_TITLE_ROWS]):
        columns = _columns(header, headings)
        if not is_enough(set(columns)):
            continue
        numbered = zip(sheet.row_numbers[index:], sheet.rows[index:], strict=True)
        records = [
            Record(number, {field: row[column] for field, column in columns.items()})
            for number, row in numbered
            if row != header
        ]
        return Records(
            sheet.name,
            {field: header[column] for field, column in columns.items()},
            [name for column, name in enumerate(header) if name and column not in columns.values()],
            [record for record in records if any(record.cells.values())],
        )
    return None


def _columns(header: Sequence[str], headings: Headings) -> dict[str, int]:
    spellings = [_spellings(name) for name in header]
    columns: dict[str, int] = {}
    for field, names in headings.items():
        matching = (
            column
            for name in map(squeeze, names)
            for column, spelt in enumerate(spellings)
            if name in spelt and column not in columns.values()
        )
        if (column := next(matching, None)) is not None:
            columns[field] = column
    return columns


def _spellings(heading: str) -> set[str]:
    """Read `姓名 Name (required)` as any of `姓名name`, `姓名` and `name`."""
    plain = squeeze(_REMARK.sub("", heading))
    halves = [part for part in _CHINESE_RUN.split(plain) if part]
    is_bilingual = len(halves) == 2 and min(map(len, halves)) > 1
    return {plain, *halves} if is_bilingual else {plain}
