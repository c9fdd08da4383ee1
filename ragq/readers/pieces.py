"""Text that has a place on a page, as PDF, OFD and OCR give it, and how it joins into lines."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from ragq.readers.blocks import unwrap
from ragq.readers.inline import raised

_GROUPED_FIGURE = re.compile(r"-?\d{1,3}(?:,\d{3})+(?:\.\d+)?%?")


class Box(NamedTuple):
    """A rectangle, measured from the top left of its page."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def holds(self, other: "Box") -> bool:
        """Tell whether the other's centre is inside this box."""
        x, y = other.centre
        return self.left <= x <= self.right and self.top <= y <= self.bottom


class Piece(NamedTuple):
    """A letter, a word or a stretch of words on one line."""

    text: str
    box: Box


Line = list[Piece]


def lines_of(pieces: Iterable[Piece]) -> list[Line]:
    """Sort pieces into lines, from the top down and from left to right."""
    lines: list[Line] = []
    line_bottom = 0.0
    for piece in sorted(pieces, key=lambda piece: piece.box.top + piece.box.bottom):
        if lines and piece.box.centre[1] < line_bottom:
            lines[-1].append(piece)
        else:
            lines.append([piece])
            line_bottom = piece.box.bottom
    return [sorted(line, key=lambda piece: piece.box.left) for line in lines]


def line_text(line: Line) -> str:
    """Join the pieces of a line, with a space wherever there is a gap."""
    text = line[0].text
    for (_, before), (words, box) in pairwise(line):
        if box.left - before.right > 0.15 * max(before.height, box.height):
            text += f" {words}"
        elif box.height < 0.8 * before.height and box.bottom < before.bottom - 0.25 * before.height:
            text += raised(words)
        else:
            text += words
    return text


def cell_text(pieces: list[Piece]) -> str:
    """Join the lines of a table's cell. A figure that the cell's width broke is whole again."""
    if len(pieces) == 1:
        return unwrap(pieces[0].text)
    lines = [line_text(line).strip() for line in lines_of(pieces)]
    if len(lines) > 1 and not lines[0].isdigit() and _GROUPED_FIGURE.fullmatch("".join(lines)):
        return "".join(lines)
    return unwrap(" ".join(lines))
