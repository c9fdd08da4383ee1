"""Markdown files."""

from collections.abc import Iterator

from ragq.readers.blocks import Block, Limits, Reading
from ragq.readers.commonmark import markdown_blocks
from ragq.readers.text import decode


def read(data: bytes, limits: Limits) -> Reading:
    return Reading(list(markdown_blocks(decode(data), _html_blocks)))


def _html_blocks(html: str) -> Iterator[Block]:
    from ragq.readers.html import html_blocks  # few files need it, and it is slow to load

    return html_blocks(html)
