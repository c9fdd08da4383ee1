"""Tell a page's running headers, footers and number from its content.

Taking content for a header loses it, while the opposite only repeats a line. So when in doubt, a
line is content.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from ragq.readers.pieces import Line, line_text

MARGIN, NEAR_MARGIN = 0.08, 0.15
"""Shares of a page's height. Little but a header is in the first; content often is in the second."""
_WORDED_NUMBER = re.compile(
    r"第 ?\d* ?页(?: ?[,，/]? ?共 ?\d* ?页)?|共 ?\d* ?页|\bpage \d+(?: ?(?:of|/) ?\d+)?\b",
    re.IGNORECASE,
)
_BARE_NUMBER = re.compile(
    r"[-–—·\s]*+(?:\d{1,4}(?: ?/ ?\d{1,4})?|[ivx]{1,6}|Page(?: +of)?)?[-–—·\s]*"
)
_NUMBER_AT_AN_END = re.compile(r"^\d{1,4}(?= )|(?<= )\d{1,4}$")
_NUMBER = re.compile(r"\d{1,4}")


@dataclass(frozen=True)
class EdgeLine:
    """A line near the top or the foot of a page."""

    page: int
    pieces: Line
    depth: float
    """How far it is from the nearer edge, as a share of the page's height."""

    @property
    def text(self) -> str:
        return " ".join(line_text(self.pieces).split())


def without_page_number(line: str) -> str:
    """Give what a header or a footer says besides "Page 3 of 9" or "- 3 -"."""
    rest = _WORDED_NUMBER.sub("", " ".join(line.split())).strip()
    return "" if _BARE_NUMBER.fullmatch(rest) else rest


def running_lines(lines: list[EdgeLine], page_count: int) -> Iterator[tuple[EdgeLine, str]]:
    """Yield the lines that run through these pages, each with its words but for a page number."""
    alike: dict[tuple[str, int | None], list[EdgeLine]] = defaultdict(list)
    for line in lines:
        alike[_pattern(line)].append(line)
    for (words, offset), group in alike.items():
        is_page_number = not words and offset is not None
        for same_place in _by_height(group):
            pages = {line.page for line in same_place}
            is_on_most_pages = len(pages) >= max(3, 0.8 * page_count)
            for line in same_place:
                has_neighbour = any(line.page + step in pages for step in (-2, -1, 1, 2))
                if line.depth < MARGIN:
                    runs = has_neighbour or (is_page_number and offset == 0)
                else:
                    runs = has_neighbour and is_page_number
                if runs or is_on_most_pages:
                    yield line, words


def _pattern(line: EdgeLine) -> tuple[str, int | None]:
    """Give a line's words, and by how much what may be its page number differs from the page's.

    Any other figure has to be the same on each page, for lines to count as alike.
    """
    text = line.text
    words = without_page_number(text)
    if words != text:
        number = _NUMBER.search(text) if not words and "共" not in text[:1] else None
        return words, int(number[0]) - line.page if number else 0
    if line.depth < MARGIN:
        for number in _NUMBER_AT_AN_END.finditer(text):
            # A printed number is that of the page, less the pages of the front matter.
            is_set_apart = number[0] in (line.pieces[0].text.strip(), line.pieces[-1].text.strip())
            if is_set_apart and -50 < int(number[0]) - line.page <= 0:
                rest = text[: number.start()] + text[number.end() :]
                return rest.strip(), int(number[0]) - line.page
    return text, None


def _by_height(lines: list[EdgeLine]) -> list[list[EdgeLine]]:
    groups: list[list[EdgeLine]] = []
    for line in sorted(lines, key=lambda line: line.depth):
        if groups and line.depth - groups[-1][0].depth < 0.01:
            groups[-1].append(line)
        else:
            groups.append([line])
    return groups
