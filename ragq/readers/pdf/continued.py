"""Tables without rules that a page's end cut so that one line is alone, and was taken for text."""

from bisect import bisect_right
from dataclasses import replace
from itertools import pairwise

from ragq.readers.blocks import Block
from ragq.readers.pdf.page import Page, Region
from ragq.readers.pieces import Line, cell_text, lines_of


def join_unruled_tables(pages: list[Page]) -> None:
    """Make rows of the lines beside a page break that stand in the columns of a table across it."""
    for before, after in pairwise(pages):
        if not (before.regions and after.regions):
            continue
        last, first = before.regions[-1], after.regions[0]
        if first.block.rows and last.block.text:
            if stranded := _as_table(before, _lines(before, last)[-1:], _gaps(after, first)):
                before.take(set(stranded.pieces))
                before.regions.append(stranded)
        elif last.block.rows and first.block.text:
            carried = _as_table(after, _lines(after, first), _gaps(before, last))
            if carried:
                after.take(set(carried.pieces))
                _put_first(after, carried)


def _lines(page: Page, region: Region) -> list[Line]:
    return lines_of(page.pieces[number] for number in region.pieces)


def _gaps(page: Page, table: Region) -> list[float]:
    """Give the middle of each gap between a table's columns, going by its full rows."""
    width = len(table.block.rows[0])
    full = [line for line in _lines(page, table) if len(line) == width]
    if not full:
        return []
    ends = [max(line[column].box.right for line in full) for column in range(width - 1)]
    starts = [min(line[column].box.left for line in full) for column in range(1, width)]
    return [(end + start) / 2 for end, start in zip(ends, starts, strict=True)]


def _as_table(page: Page, lines: list[Line], gaps: list[float]) -> Region | None:
    """Make rows of the lines, if each has one piece in every column."""
    columns = list(range(len(gaps) + 1))
    places = ([bisect_right(gaps, piece.box.centre[0]) for piece in line] for line in lines)
    if not (gaps and lines) or any(each != columns for each in places):
        return None
    rows = [[cell_text([piece]) for piece in line] for line in lines]
    numbers = [page.pieces.index(piece) for line in lines for piece in line]
    return Region(Block("table", rows=rows, page=page.number), lines[0][0].box, numbers)


def _put_first(page: Page, table: Region) -> None:
    """Put a table at the top of a page, as one with the table that follows it there."""
    following = page.regions[0] if page.regions else None
    if (
        following
        and following.block.rows
        and len(following.block.rows[0]) == len(table.block.rows[0])
    ):
        following.block = replace(following.block, rows=table.block.rows + following.block.rows)
        following.pieces += table.pieces
    else:
        page.regions.insert(0, table)
