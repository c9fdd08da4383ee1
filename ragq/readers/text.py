"""Plain text."""

import re

import chardet

from ragq.errors import Unreadable
from ragq.language import LIST_MARKER, message, size
from ragq.readers.blocks import Block, Limits, Reading, tidy, unwrap
from ragq.readers.structure import CLAUSE, ends_sentence

WRAPPED_LINE_SIZES = range(55, 200)
"""A line of such a size that does not end a sentence was probably broken to fit a width."""
_HASH_HEADING = re.compile(r"(#{1,6}) (.+)")


def decode(data: bytes) -> str:
    """Turn bytes into text, whatever their encoding."""
    encoding = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True)["encoding"]
    if encoding is None:
        raise Unreadable(message("reading_not_text"))
    return data.decode(encoding)


def read(data: bytes, limits: Limits) -> Reading:
    return Reading(text_blocks(decode(data)))


def text_blocks(text: str) -> list[Block]:
    """Make a heading, a list item or a paragraph of each line."""
    blocks = []
    for line in logical_lines(text):
        if heading := _HASH_HEADING.fullmatch(line):
            blocks.append(Block("heading", heading[2], level=len(heading[1])))
        else:
            blocks.append(Block("item" if LIST_MARKER.match(line) else "paragraph", line))
    return blocks


def logical_lines(text: str) -> list[str]:
    """Split into lines, joining those again that were broken only to fit a width."""
    lines: list[list[str]] = []
    follows_break = False
    for line in map(tidy, text.splitlines()):
        is_heading = line.startswith("#")
        if follows_break and line and not (is_heading or _starts_item(line)):
            lines[-1].append(line)
        elif line:
            lines.append([line])
        follows_break = size(line) in WRAPPED_LINE_SIZES and not (is_heading or ends_sentence(line))
    return [unwrap(" ".join(parts)) if len(parts) > 1 else parts[0] for parts in lines]


def _starts_item(line: str) -> bool:
    return bool(LIST_MARKER.match(line) or CLAUSE.match(line))
