"""The text of a chunk and where it stands: what readers make, and the store keeps."""

import hashlib
from dataclasses import dataclass

SECTION_SEPARATOR = " > "


@dataclass(frozen=True, slots=True)
class Passage:
    body: str
    section: str = ""
    page: int | None = None

    @property
    def text(self) -> str:
        return f"{self.section}\n{self.body}" if self.section else self.body

    @property
    def digest(self) -> bytes:
        return hashlib.blake2b(f"{self.section}\0{self.body}".encode(), digest_size=16).digest()


def is_row(line: str) -> bool:
    return line.startswith("| ") and line.endswith(" |")


def as_row(cells: list[str]) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def cells_of(row: str) -> list[str]:
    return [cell.strip().replace("\\|", "|") for cell in row[2:-2].split(" | ")]
