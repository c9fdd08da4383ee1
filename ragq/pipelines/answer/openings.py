"""Read what a document's first lines say of all of it: its version, its date and its subject."""

import re
from collections.abc import Collection
from itertools import takewhile

from ragq.language import size, terms
from ragq.language.quantities import quantities
from ragq.pipelines.answer.segments import Layout, layout_of
from ragq.store import chunks
from ragq.store.chunks import Chunk

FRONT_LINES = 6
FRONT_LINE_SIZE = 200
TITLE_SIZE = 100
FEWEST_TERMS_OF_A_TITLE = 2
_VERSION = re.compile(
    r"(?i)\b(?:version|revision|rev\.?|v)[: ]*\d+(?:\.\d+)*\b|版本号?[:： ]*v?\d[\d.]*|第\w{1,3}版"
)


def version_of(document_id: int) -> str:
    """Find the version and the latest date in the short lines that open a document."""
    first_chunks = chunks.of_document(document_id, 0, 0)
    text = "\n".join(line for first in first_chunks for line in _front(first)[:FRONT_LINES])
    dates = [each for each in quantities(text) if each.kind == "date"]
    latest = max(dates, key=lambda date: date.value).text if dates else ""
    return ", ".join(filter(None, [*_VERSION.findall(text)[:1], latest]))


def title_line(first: Chunk, wanted: Collection[str]) -> str:
    """Find the opening line that has most of a question's terms, if any line has a few.

    Saved web pages and plain text often have their title as an ordinary line, among menus and
    dates. It may be all that tells one year's page from another's.
    """
    lines = [
        line
        for line in _front(first)
        if layout_of(line) is Layout.PARAGRAPH and size(line) <= TITLE_SIZE
    ]
    held = {line: len(set(terms(line)).intersection(wanted)) for line in lines[:FRONT_LINES]}
    best = max(held, key=held.__getitem__, default="")
    return best if held.get(best, 0) >= FEWEST_TERMS_OF_A_TITLE else ""


def _front(first: Chunk) -> list[str]:
    """List the lines before the first long paragraph or table."""

    def is_front(line: str) -> bool:
        return size(line) <= FRONT_LINE_SIZE and not line.startswith("|")

    return list(takewhile(is_front, first.body.split("\n")))
