"""How a question's lists are written in one cell of a spreadsheet, and read back as people type them."""

import re
import string
import unicodedata
from collections.abc import Sequence

from ragq.questions.given import Option, ScoringPoint

_INDENT = "   "
"""Starts each further line of an item that has several."""
# A letter may be followed by any usual mark. Another key needs the ". " that we write.
_OPTION = re.compile(r"[(（]?(?:([A-Za-zＡ-Ｚ])[.．、)）:：]|(\S{1,20}?)\. )(.*)", re.DOTALL)
_WEIGHT = re.compile(r"(.*?) ?\[(\d+(?:\.\d+)?(?:e-?\d+)?)\]", re.DOTALL)
_BETWEEN_SPELLINGS = re.compile(r"(?<!\\)[|｜]")


def write_items(items: Sequence[str]) -> str:
    return "\n".join(item.replace("\n", "\n" + _INDENT) for item in items)


def read_items(cell: str) -> list[str]:
    items = re.split(f"\n(?!{_INDENT})", cell)
    return [item.replace("\n" + _INDENT, "\n").strip() for item in items if item.strip()]


def write_options(options: Sequence[Option]) -> str:
    return write_items([f"{option.key}. {option.content}" for option in options])


def read_options(cell: str) -> list[Option]:
    """Read `A. red` from each line. If the first has no key, the lines are lettered in order."""
    items = read_items(cell)
    if len(items) == 1:
        items = re.split(r"(?<=[\s;；])(?=[B-H][.．、)）])", items[0])
    if items and not _OPTION.fullmatch(items[0]):
        lettered = zip(string.ascii_uppercase, items, strict=False)
        return [Option(key=key, content=item) for key, item in lettered]
    options: list[Option] = []
    for item in items:
        if found := _OPTION.fullmatch(item):
            letter, other_key, text = found.groups()
            key = unicodedata.normalize("NFKC", letter or other_key)
            options.append(Option(key=key, content=text.strip()))
        else:
            options[-1].content += "\n" + item
    return options


def write_points(points: Sequence[ScoringPoint]) -> str:
    return write_items([f"{each.point} [{each.weight:.15g}]" for each in points])


def read_points(cell: str) -> list[ScoringPoint]:
    """Read a point from each line. Its weight, if it is not 1, follows it in square brackets."""
    points = []
    for item in read_items(cell):
        found = _WEIGHT.fullmatch(item)
        text, weight = (found[1], float(found[2])) if found else (item, 1)
        points.append(ScoringPoint(point=text, weight=weight))
    return points


def write_blanks(blanks: Sequence[Sequence[str]]) -> str:
    """Write a line for each blank, with a bar between its accepted spellings."""
    escaped = [[re.sub("[|｜]", r"\\\g<0>", text) for text in accepted] for accepted in blanks]
    return write_items([" | ".join(accepted) for accepted in escaped])


def read_blanks(cell: str, count: int) -> list[list[str]]:
    """Read that back. Several blanks may also be typed on one line, between semicolons or commas."""
    lines = read_items(cell)
    if count == 1:
        lines = [" | ".join(lines)]
    elif len(lines) == 1:
        splits = (re.split(separator, lines[0]) for separator in ("[;；]", ", ", "[,，、]"))
        lines = next((parts for parts in splits if len(parts) == count), lines)
    spellings = [filter(str.strip, _BETWEEN_SPELLINGS.split(line)) for line in lines]
    return [[re.sub(r"\\([|｜])", r"\1", text.strip()) for text in each] for each in spellings]
