"""A spreadsheet as records: for a class's answers and for evaluation sets."""

from dataclasses import dataclass
from pathlib import Path

from ragq.errors import Unreadable, UnsupportedFormat
from ragq.readers import check_file, read
from ragq.readers.blocks import Limits
from ragq.readers.tables import header_index

SHEET_FORMATS = (".csv", ".tsv", ".xlsx", ".xls", ".ods")


@dataclass(frozen=True)
class Sheet:
    header: list[str]
    rows: list[list[str]]
    """Each as long as the header."""


def read_sheet(path: Path, limits: Limits) -> Sheet:
    """The first table in the file, without title rows and empty rows."""
    if path.suffix.lower() not in SHEET_FORMATS:
        raise UnsupportedFormat(f"A sheet must be one of: {' '.join(SHEET_FORMATS)}")
    check_file(path.name, path.stat().st_size, limits)
    for block in read(path, limits).blocks:
        if rows := [row for row in block.rows if any(row)]:
            header, *rows = rows[header_index(rows) :]
            width = max(number for number, name in enumerate(header, 1) if name)
            if stray := next((row for row in rows if any(row[width:])), None):
                raise Unreadable(
                    f"The row that begins {stray[0]!r} has more cells than the header."
                )
            return Sheet(
                header[:width], [(row + [""] * width)[:width] for row in rows if row != header]
            )
    raise Unreadable("The file holds no table.")
