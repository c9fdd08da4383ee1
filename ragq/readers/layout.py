"""Put a page's pieces of text in reading order, for scans and OFD, which have no structure.

The result is text in which a table's rows are written `| a | b |`, so that it can be stored.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise

from ragq.passage import as_row, cells_of, is_row
from ragq.readers.blocks import Block
from ragq.readers.pieces import Box, Line, Piece, cell_text, line_text, lines_of
from ragq.readers.ruled import ruled_tables
from ragq.readers.tables import Rows
from ragq.readers.text import text_blocks

MIN_LINES_IN_COLUMNS = 10
MIN_UNRULED_ROWS = 3


def page_text(pieces: list[Piece], strokes: Iterable[Box] = (), slack: float = 0) -> str:
    """Write a page, with the tables that its strokes draw. See `ruled_tables` for `slack`."""
    tables = ruled_tables(strokes, pieces, slack)
    loose = [piece for piece in pieces if not any(each.box.holds(piece.box) for each in tables)]
    # Each table closes the band of text above it.
    tops = [table.box.top for table in tables]
    bands: list[list[Piece]] = [[] for _ in range(len(tables) + 1)]
    for piece in loose:
        bands[bisect_right(tops, piece.box.top)].append(piece)
    lines: list[str] = []
    for number, band in enumerate(bands):
        for column in _columns(band):
            lines += _written(lines_of(column))
        if number < len(tables):
            lines += ["", *map(as_row, tables[number].rows), ""]
    return "\n".join(lines).strip()


def blocks_of(text: str) -> list[Block]:
    """Make blocks of what `page_text` wrote."""
    blocks = []
    for is_table, lines in groupby(text.split("\n"), key=is_row):
        if is_table:
            blocks.append(Block("table", rows=[cells_of(line) for line in lines]))
        else:
            blocks += text_blocks("\n".join(lines))
    return blocks


def _columns(pieces: list[Piece]) -> list[list[Piece]]:
    """Split into two columns if most pieces fill half the text's width. A table's cells do not."""
    if not pieces:
        return []
    left = min(piece.box.left for piece in pieces)
    right = max(piece.box.right for piece in pieces)
    middle = (left + right) / 2
    in_one_half = [box for _, box in pieces if box.right < middle or box.left > middle]
    full_lines = sum(box.width > 0.4 * (right - left) for box in in_one_half)
    if full_lines < max(len(pieces) / 2, MIN_LINES_IN_COLUMNS):
        return [pieces]
    return [
        [piece for piece in pieces if piece.box.left < middle],
        [piece for piece in pieces if piece.box.left >= middle],
    ]


def _written(lines: list[Line]) -> Iterator[str]:
    """Write the lines, as rows wherever several of them stand in the same columns."""
    start = 0
    while start < len(lines):
        end, gaps = _aligned_run(lines, start)
        rows = _unruled_rows(lines[start:end], gaps) if gaps else []
        if len(rows) >= MIN_UNRULED_ROWS:
            yield from ["", *map(as_row, rows), ""]
        else:
            yield from map(line_text, lines[start:end])
        start = end


def _aligned_run(lines: list[Line], start: int) -> tuple[int, list[tuple[float, float]]]:
    """Find where the lines end that leave the first one's wide gaps open, and those gaps."""
    gaps = [
        (before.box.right, after.box.left)
        for before, after in pairwise(lines[start])
        if after.box.left - before.box.right > 0.8 * before.box.height
    ]
    end = start + 1
    while gaps and end < len(lines):
        narrowed = [_narrowed(gap, lines[end]) for gap in gaps]
        is_far_below = _gap_above(lines, end) > 3 * lines[end][0].box.height
        if is_far_below or any(left >= right for left, right in narrowed):
            break
        gaps, end = narrowed, end + 1
    return end, gaps


def _narrowed(gap: tuple[float, float], line: Line) -> tuple[float, float]:
    """Give the wider part of a gap that a line leaves open."""
    left, right = gap
    for _, box in line:
        if box.left < right and box.right > left:
            if box.left - left > right - box.right:
                right = box.left
            else:
                left = box.right
    return left, right


def _unruled_rows(lines: list[Line], gaps: list[tuple[float, float]]) -> Rows:
    """Sort lines into cells. A line that has empty cells and is set close goes on the row above."""
    edges = [(left + right) / 2 for left, right in gaps]
    widest_spacing = max((_gap_above(lines, i) for i in range(1, len(lines))), default=0)
    rows: list[list[list[Piece]]] = []
    for number, line in enumerate(lines):
        is_close = number > 0 and _gap_above(lines, number) < 0.6 * widest_spacing
        starts_in_first_cell = line[0].box.left < edges[0]
        is_sparse = len(line) <= len(edges) / 2
        has_empty_cell = len(line) <= len(edges)
        goes_on = (is_close and has_empty_cell) or (is_sparse and not starts_in_first_cell)
        if not rows or not goes_on:
            rows.append([[] for _ in range(len(edges) + 1)])
        for piece in line:
            rows[-1][bisect_right(edges, piece.box.centre[0])].append(piece)
    return [[cell_text(cell) for cell in row] for row in rows]


def _gap_above(lines: list[Line], number: int) -> float:
    return lines[number][0].box.top - lines[number - 1][0].box.bottom
