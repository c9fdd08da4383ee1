"""Cut blocks into chunks that stand alone: one section, one page, whole sentences and rows."""

import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate

from ragq.language import sentence_spans, size
from ragq.passage import SECTION_SEPARATOR, Passage
from ragq.readers.blocks import Block
from ragq.readers.tables import table_parts

CHUNK_SIZE = 1600
MAX_REPEATED_HEADER = 8 * CHUNK_SIZE
# What it costs to cut before a unit, from the best place to the worst.
BETWEEN_BLOCKS, INSIDE_LIST, INSIDE_PARAGRAPH = range(3)

# A third of a chunk fits in any script. It ends at a space or a comma if it holds one.
_THIRD = f".{{1,{CHUNK_SIZE // 3}}}"
_PART_OF_SENTENCE = re.compile(rf"{_THIRD}(?:\Z|(?<=[\s，、；]))|{_THIRD}", re.DOTALL)


@dataclass(frozen=True, slots=True)
class _Run:
    """The blocks of one section that are on one page."""

    section: str
    page: int | None
    blocks: list[Block]


@dataclass(frozen=True, slots=True)
class _Unit:
    """Text that is never cut: a row, a short paragraph, or a sentence of a long one."""

    text: str
    cut_cost: int
    header: str = ""
    """What to repeat if a chunk starts here: the title and header of a row's table."""


def chunk(blocks: Iterable[Block]) -> list[Passage]:
    """Make a document's chunks, in reading order."""
    return [
        Passage(text, run.section, run.page)
        for run in _runs(blocks)
        for text in _split(list(_units(run.blocks)))
    ]


def _runs(blocks: Iterable[Block]) -> Iterator[_Run]:
    """Group the blocks by section and page. A heading with nothing under it counts as text."""
    headings: list[Block] = []
    run: list[Block] = []
    follows_heading = False
    end_of_document = Block("heading", level=-1)
    for block in [*blocks, end_of_document]:
        is_heading = block.kind == "heading"
        if is_heading and follows_heading and block.level <= headings[-1].level:
            run = [replace(headings.pop(), kind="paragraph")]
        if run and (is_heading or block.page != run[0].page):
            section = SECTION_SEPARATOR.join(heading.text for heading in headings)
            yield _Run(section, run[0].page, run)
            run = []
        if is_heading:
            headings = [heading for heading in headings if heading.level < block.level] + [block]
        else:
            run.append(block)
        follows_heading = is_heading


def _units(blocks: list[Block]) -> Iterator[_Unit]:
    follows_colon = follows_table = False
    for block in blocks:
        cost = INSIDE_LIST if follows_colon or block.kind == "item" else BETWEEN_BLOCKS
        if block.kind == "table":
            yield from _table_units(block, cost, follows_table)
        else:
            for piece in _pieces(f"{block.text}\n"):
                yield _Unit(piece, cost)
                cost = INSIDE_LIST if piece.endswith("\n") else INSIDE_PARAGRAPH
        follows_colon = block.text.endswith((":", "："))
        follows_table = block.kind == "table"


def _table_units(table: Block, cost: int, follows_table: bool) -> Iterator[_Unit]:
    for number, part in enumerate(table_parts(table.rows)):
        # Without an empty line, this header would read as one more row of the table above.
        gap = "\n" if number or follows_table else ""
        # The header stays with the first row, so that no chunk ends in a header.
        yield _Unit(gap + "\n".join([part.header, *part.rows[:1]]) + "\n", cost)
        repeated = f"{part.header}\n" if len(part.header) <= MAX_REPEATED_HEADER else ""
        for row in part.rows[1:]:
            yield _Unit(f"{row}\n", INSIDE_LIST, repeated)


def _pieces(text: str) -> Iterator[str]:
    """Yield the text whole if it fits in a chunk, or else its sentences, or parts of those."""
    if size(text) <= CHUNK_SIZE:
        yield text
        return
    for sentence in sentence_spans(text):
        if size(sentence) <= CHUNK_SIZE:
            yield sentence
        else:
            yield from _PART_OF_SENTENCE.findall(sentence)


def _split(units: list[_Unit]) -> Iterator[str]:
    """Cut the run in two, again and again, until each part fits.

    Among the cheapest cuts, a hash of the text that follows decides, not its offset. So an edit
    moves only the cuts near it, and the other chunks keep their vectors.
    """
    offsets = [0, *accumulate(size(unit.text) for unit in units)]
    ranks = [(unit.cut_cost, zlib.crc32(unit.text.encode())) for unit in units]

    def best_cut(start: int, end: int) -> int:
        low, high = offsets[start] + CHUNK_SIZE // 4, offsets[end] - CHUNK_SIZE // 4

        def badness(cut: int) -> tuple[bool, tuple[int, int], int]:
            leaves_a_scrap = not low <= offsets[cut] <= high
            distance_from_middle = abs(2 * cut - start - end)
            return leaves_a_scrap, ranks[cut], distance_from_middle

        return min(range(start + 1, end), key=badness)

    spans = [(0, len(units))] if units else []
    while spans:
        start, end = spans.pop()
        if end - start > 1 and offsets[end] - offsets[start] > CHUNK_SIZE:
            cut = best_cut(start, end)
            spans += [(cut, end), (start, cut)]
            continue
        text = "".join(unit.text for unit in units[start:end])
        if text.strip():
            yield (units[start].header + text).strip()
