"""Blocks to chunks that stand alone: one section, one page, whole sentences and whole rows."""

import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate

from semantic_text_splitter import TextSplitter

from ragq.language import sentence_spans, size
from ragq.passage import SECTION_SEPARATOR, Passage
from ragq.readers.blocks import Block
from ragq.readers.tables import table_parts

CHUNK_SIZE = 1600
# How much a cut before a unit would hurt.
BETWEEN_BLOCKS, INSIDE_LIST, INSIDE_PARAGRAPH = range(3)


@dataclass(frozen=True, slots=True)
class _Unit:
    text: str
    cut_cost: int
    header: str = ""
    """What to repeat if a chunk starts here: the title and header of a row's table."""


def chunk(blocks: Iterable[Block]) -> list[Passage]:
    return [
        Passage(text, section, page)
        for section, page, run in _runs(blocks)
        for text in _split(list(_units(run)))
    ]


def _runs(blocks: Iterable[Block]) -> Iterator[tuple[str, int | None, list[Block]]]:
    """The blocks of each section on each page. A heading with nothing under it is text."""
    path: list[Block] = []
    run: list[Block] = []
    childless = False
    for block in [*blocks, Block("heading", level=-1)]:
        is_heading = block.kind == "heading"
        if is_heading and childless and block.level <= path[-1].level:
            run = [replace(path.pop(), kind="paragraph")]
        if run and (is_heading or block.page != run[0].page):
            yield SECTION_SEPARATOR.join(each.text for each in path), run[0].page, run
            run = []
        if is_heading:
            path = [each for each in path if each.level < block.level] + [block]
        else:
            run.append(block)
        childless = is_heading


def _units(run: list[Block]) -> Iterator[_Unit]:
    introduced = False
    for block in run:
        cost = INSIDE_LIST if introduced or block.kind == "item" else BETWEEN_BLOCKS
        if block.kind == "table":
            for header, rows in table_parts(block.rows):
                yield _Unit(f"{header}\n{rows[0]}\n" if rows else f"{header}\n", cost)
                yield from (_Unit(f"{row}\n", INSIDE_LIST, f"{header}\n") for row in rows[1:])
        else:
            for piece in _pieces(f"{block.text}\n"):
                yield _Unit(piece, cost)
                cost = INSIDE_LIST if piece.endswith("\n") else INSIDE_PARAGRAPH
        introduced = block.text.endswith((":", "："))


def _pieces(text: str) -> Iterator[str]:
    if size(text) <= CHUNK_SIZE:
        yield text
        return
    for sentence in sentence_spans(text):
        if size(sentence) <= CHUNK_SIZE:
            yield sentence
        else:
            yield from TextSplitter(CHUNK_SIZE // 3, trim=False).chunks(sentence)


def _split(units: list[_Unit]) -> Iterator[str]:
    """Halve the run until each part fits.

    Among the cheapest cuts, the text that follows decides, not its offset: so an edit moves
    only the cuts near it, and the other chunks keep their vectors.
    """
    offsets = [0, *accumulate(size(unit.text) for unit in units)]
    ranks = [(unit.cut_cost, zlib.crc32(unit.text.encode())) for unit in units]
    spans = [(0, len(units))] if units else []
    while spans:
        start, end = spans.pop()
        if end - start == 1 or offsets[end] - offsets[start] <= CHUNK_SIZE:
            text = "".join(unit.text for unit in units[start:end])
            if text.strip():
                yield (units[start].header + text).strip()
            continue
        low, high = offsets[start] + CHUNK_SIZE // 4, offsets[end] - CHUNK_SIZE // 4
        cuts = range(start + 1, end)
        cut = min(
            cuts,
            key=lambda i: (not low <= offsets[i] <= high, ranks[i], abs(2 * i - start - end)),
        )
        spans += [(cut, end), (start, cut)]
