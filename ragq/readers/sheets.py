"""Read a spreadsheet as records under a header: a class's answers, an evaluation set, a list."""

import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

from ragq.errors import Unreadable, UnsupportedFormat
from ragq.language import message
from ragq.readers.blocks import Limits
from ragq.readers.formats import check_content, check_file, read
from ragq.readers.tables import Grid, has_figure, header_index

SHEET_FORMATS = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".et", ".ods")


@dataclass(frozen=True)
class Sheet:
    """One worksheet's table, with its cells as a spreadsheet program shows them."""

    header: list[str]
    """A column that has cells and no name has an empty one here."""
    rows: list[list[str]]
    """Each is as long as the header. Titles, empty rows and repeats of the header are left out."""
    name: str = ""
    """The name on the worksheet's tab. A CSV file has none."""
    row_numbers: list[int] = field(default_factory=list)
    """For each row, the number under which its owner will find it."""


def read_worksheets(path: Path, limits: Limits) -> list[Sheet]:
    """Read every worksheet of a file that is neither hidden nor empty."""
    suffix = path.suffix.lower()
    if suffix not in SHEET_FORMATS:
        raise UnsupportedFormat(message("worksheet_format", formats=" ".join(SHEET_FORMATS)))
    check_file(path.name, path.stat().st_size, limits)
    data = path.read_bytes()
    if suffix in (".csv", ".tsv"):
        grids = [Grid.numbered("", block.rows) for block in read(path.name, data, limits).blocks]
    else:
        from ragq.readers.office.workbook import read_grids

        check_content(data, limits)
        grids = read_grids(data, limits)
    sheets = [_under_header(grid) for grid in grids if any(map(any, grid.rows))]
    if not sheets:
        raise Unreadable(message("worksheet_no_table"))
    return sheets


def _under_header(grid: Grid) -> Sheet:
    filled = [index for index, row in enumerate(grid.rows) if any(row)]
    filled = filled[header_index([grid.rows[index] for index in filled]) :]
    width = max(_width(grid.rows[index]) for index in filled)
    header, *rows = [_cells(grid.rows[index], width) for index in filled]
    numbers = [grid.numbers[index] for index in filled[1:]]
    if rows and _names_groups(header, rows[0]):
        header = [name or group for group, name in zip(header, rows.pop(0), strict=True)]
        del numbers[0]
    kept = [index for index, row in enumerate(rows) if row != header]
    return Sheet(header, [rows[i] for i in kept], grid.name, [numbers[i] for i in kept])


def _cells(row: list[str], width: int) -> list[str]:
    """Fill a row up to the width, and spell its accents one way, so that names can be compared."""
    return [unicodedata.normalize("NFC", cell) for cell in (row + [""] * width)[:width]]


def _names_groups(first: list[str], second: list[str]) -> bool:
    """Tell whether the first row only names groups of columns, which the second row names."""
    spanned = sum(bool(below and not above) for above, below in zip(first, second, strict=True))
    starts_with_merged_cell = bool(first[0]) and second[0] in (first[0], "")
    if starts_with_merged_cell:
        return spanned >= 1
    return spanned >= 2 and bool(first[0]) and all(second) and not has_figure(second)


def _width(row: list[str]) -> int:
    """Count the cells up to the last one that is filled."""
    return max(number for number, cell in enumerate(row, 1) if cell)
