"""Plain text."""

import re
from pathlib import Path

import chardet

from ragq.errors import Unreadable
from ragq.language import LIST_MARKER, size
from ragq.readers.blocks import Block, Limits, Reading, tidy, unwrap
from ragq.readers.structure import CLAUSE, ends_sentence

WRAPPED_LINE_SIZES = range(55, 200)
_HASH_HEADING = re.compile(r"(#{1,6}) (.+)")


def decode(data: bytes) -> str:
    encoding = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True)["encoding"]
    if encoding is None:
        raise Unreadable("The file is not text, whatever its name says.")
    return data.decode(encoding)


def read(path: Path, limits: Limits) -> Reading:
    return Reading(text_blocks(decode(path.read_bytes())))


def text_blocks(text: str) -> list[Block]:
    blocks = []
    for line in logical_lines(text):
        if heading := _HASH_HEADING.fullmatch(line):
            blocks.append(Block("heading", heading[2], len(heading[1])))
        else:
            blocks.append(Block("item" if LIST_MARKER.match(line) else "paragraph", line))
    return blocks


def logical_lines(text: str) -> list[str]:
    """The lines, with those joined again that were broken only to fit a width."""
    lines: list[list[str]] = []
    wrapped = False
    for line in map(tidy, text.splitlines()):
        is_heading = line.startswith("#")
        if wrapped and line and not (is_heading or LIST_MARKER.match(line) or CLAUSE.match(line)):
            lines[-1].append(line)
        elif line:
            lines.append([line])
        wrapped = size(line) in WRAPPED_LINE_SIZES and not (is_heading or ends_sentence(line))
    return [unwrap(" ".join(parts)) if len(parts) > 1 else parts[0] for parts in lines]
