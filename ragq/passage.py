"""A chunk's text and its place in a document, and how a table's row is written in that text."""

import hashlib
from dataclasses import dataclass

SECTION_SEPARATOR = " > "


@dataclass(frozen=True, slots=True)
class Passage:
    """What the readers make of a document, and the store keeps as a chunk."""

    body: str
    section: str = ""
    """The headings above the body, outermost first, joined by SECTION_SEPARATOR."""
    page: int | None = None

    @property
    def text(self) -> str:
        """The body under its headings."""
        return f"{self.section}\n{self.body}" if self.section else self.body

    @property
    def digest(self) -> bytes:
        """A hash of the text. It leaves the page out, so that moved text keeps its vectors."""
        return hashlib.blake2b(f"{self.section}\0{self.body}".encode(), digest_size=16).digest()


def is_row(line: str) -> bool:
    """Tell whether a line of a chunk is a row of a table."""
    return line.startswith("| ") and line.endswith(" |")


def as_row(cells: list[str]) -> str:
    """Write cells as a line: `| a | b |`."""
    return "| " + " | ".join([cell.replace("|", "\\|") for cell in cells]) + " |"


def cells_of(row: str) -> list[str]:
    """Split a line that `as_row` wrote into its cells."""
    return [cell.strip().replace("\\|", "|") for cell in row[2:-2].split(" | ")]
