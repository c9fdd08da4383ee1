"""What every reader yields: headings, paragraphs, list items and tables, as plain text."""

import re
from dataclasses import dataclass, field
from typing import Literal

from ragq.errors import TooLarge
from ragq.language import HAN

PASSWORD = "The file is locked with a password. Save a copy without one."
_WIDE = f"[{HAN}，。；：、！？（）《》“”]"
_GAP_IN_CHINESE = re.compile(f"(?<={_WIDE})\\s+(?={_WIDE})")
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1f\xad\u200b\ufeff\ufffe]")
_SPACE = re.compile(r"[^\S\n]+")


@dataclass(frozen=True, slots=True)
class Block:
    kind: Literal["heading", "paragraph", "item", "table"]
    text: str = ""
    level: int = 0
    rows: list[list[str]] = field(default_factory=list)
    page: int | None = None


@dataclass(frozen=True)
class Reading:
    blocks: list[Block]
    scanned_pages: list[int] = field(default_factory=list)
    """Pages whose text is in pictures, and is still to be recognised."""


@dataclass(frozen=True)
class Limits:
    max_file_mb: int
    max_unpacked_mb: int
    max_pages: int
    read_seconds: float
    read_memory_mb: int

    def check_pages(self, pages: int) -> None:
        if pages > self.max_pages:
            raise TooLarge(f"The file has {pages} pages. Split it, or raise max_pages.")


def tidy(text: str) -> str:
    lines = _SPACE.sub(" ", _INVISIBLE.sub("", text)).split("\n")
    return "\n".join(stripped for line in lines if (stripped := line.strip()))


def unwrap(text: str) -> str:
    """One line from text that a page's width broke. Chinese has no space at such a break."""
    return _GAP_IN_CHINESE.sub("", " ".join(tidy(text).split()))
