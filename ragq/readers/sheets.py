"""Read a spreadsheet as records under a header: a class's answers, an evaluation set, a list."""

from dataclasses import dataclass, field
from pathlib import Path

from ragq.errors import Unreadable, UnsupportedFormat
from ragq.language import message
from ragq.readers.blocks import Limits
from ragq.readers.formats import check_content, check_file, read
from ragq.readers.tables import Grid, header_index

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


def read_sheet(path: Path, limits: Limits) -> Sheet:
    """Read the first worksheet of a file, and refuse it if a row reaches beyond the header."""
    sheet = read_worksheets(path, limits)[0]
    named_width = _width(sheet.header)
    for row in sheet.rows:
        if any(row[named_width:]):
            raise Unreadable(message("worksheet_row_too_long", start=row[0]))
    return sheet


def _under_header(grid: Grid) -> Sheet:
    filled = [
        (number, row) for number, row in zip(grid.numbers, grid.rows, strict=True) if any(row)
    ]
    table = filled[header_index([row for _, row in filled]) :]
    width = max(_width(row) for _, row in table)
    (_, header), *records = [(number, (row + [""] * width)[:width]) for number, row in table]
    records = [(number, row) for number, row in records if row != header]
    return Sheet(header, [row for _, row in records], grid.name, [number for number, _ in records])


def _width(row: list[str]) -> int:
    """Count the cells up to the last one that is filled."""
    return max(number for number, cell in enumerate(row, 1) if cell)
