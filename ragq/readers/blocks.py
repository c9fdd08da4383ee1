"""What every reader yields: headings, paragraphs, list items, tables and pictures."""

import hashlib
import io
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from ragq.errors import TooLarge
from ragq.language import HAN, Message, message

if TYPE_CHECKING:
    from PIL.Image import Image

_WIDE = f"[{HAN}，。；：、！？（）《》“”]"
_GAP_IN_CHINESE = re.compile(f" (?<={_WIDE} )(?={_WIDE})")
_TERMINAL_COLOUR = "\x1b\\[[0-9;]*m"
_INVISIBLE = re.compile(f"{_TERMINAL_COLOUR}|[\x00-\x08\x0e-\x1f\xad\u200b\ufeff\ufffe]")

Kind = Literal["heading", "paragraph", "item", "table", "picture"]


@dataclass(frozen=True, slots=True)
class Picture:
    """A picture or a scanned page, which is decoded only when OCR comes to it."""

    key: str
    """The same for the same picture, wherever it stands, so that a logo is read once."""
    load: Callable[[], "Image"]
    is_page: bool = False
    """Whether it is a whole page, on which text is to be expected."""


@dataclass(frozen=True, slots=True)
class Block:
    kind: Kind
    text: str = ""
    level: int = 0
    """For a heading: the greater, the deeper."""
    rows: list[list[str]] = field(default_factory=list)
    page: int | None = None
    picture: Picture | None = None
    follows_on: bool = True
    """Whether it may finish a sentence or a table that the block before began. No slide does."""


@dataclass(frozen=True)
class Reading:
    """What a reader found in a file."""

    blocks: list[Block]
    notes: list[Message] = field(default_factory=list)
    """What the file holds that was not read."""


@dataclass(frozen=True)
class Limits:
    """The settings that bound the reading of one file."""

    max_file_mb: int
    max_unpacked_mb: int
    max_pages: int
    read_seconds: float
    read_memory_mb: int

    def check_pages(self, pages: int) -> None:
        if pages > self.max_pages:
            raise TooLarge(message("reading_too_many_pages", pages=pages))


def is_icon(width: float, height: float) -> bool:
    """Tell whether a picture of this many pixels is too small to hold legible words."""
    return min(width, height) < 14 or max(width, height) < 64


def picture_blocks(data: bytes, page: int | None = None) -> list[Block]:
    """Make the block for a picture that is embedded in a file, or none for an icon."""
    from PIL import Image

    try:
        if is_icon(*Image.open(io.BytesIO(data)).size):
            return []
    except (OSError, ValueError, Image.DecompressionBombError):
        pass  # OCR will fail on it too, and then the document's notes say so
    picture = Picture(hashlib.sha256(data).hexdigest(), lambda: Image.open(io.BytesIO(data)))
    return [Block("picture", page=page, picture=picture)]


def tidy(text: str) -> str:
    """Remove invisible characters, empty lines and repeated spaces."""
    if text.isprintable():  # most text is, and then it has one line and nothing invisible
        return " ".join(text.split())
    lines = (" ".join(line.split()) for line in _INVISIBLE.sub("", text).split("\n"))
    return "\n".join(filter(None, lines))


def unwrap(text: str) -> str:
    """Make one line of text that a page's width broke. Chinese has no space at such a break."""
    line = tidy(text).replace("\n", " ")
    return line if line.isascii() else _GAP_IN_CHINESE.sub("", line)
