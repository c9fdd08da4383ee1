"""Tables whose cells are drawn with rules, on a PDF's page or in a scan."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from ragq.readers.pieces import Box, Piece, cell_text, lines_of
from ragq.readers.tables import Rows

MAX_SLOTS = 20_000
"""More crossings than this on one page are graph paper or a drawing."""
MIN_FILLED_SHARE = 0.2
MAX_CROWDED_SHARE = 0.15
MAX_CELL_LINES = 60
_FIGURE = r"[-+(]?\d[\d,.]*+[%)]?"
_SEVERAL_FIGURES = re.compile(rf"{_FIGURE}(?: {_FIGURE})+")

Slot = tuple[int, int]


class _Rule(NamedTuple):
    """A level or an upright line: where it lies, and from where to where it runs."""

    at: float
    start: float
    end: float


@dataclass(frozen=True)
class RuledTable:
    box: Box
    rows: Rows


def ruled_tables(strokes: Iterable[Box], pieces: list[Piece], slack: float) -> list[RuledTable]:
    """Find the tables that the strokes draw. Strokes within `slack` of each other touch."""
    level, upright = [], []
    for left, top, right, bottom in strokes:
        if bottom - top <= slack < right - left:
            level.append(_Rule((top + bottom) / 2, left, right))
        elif right - left <= slack < bottom - top:
            upright.append(_Rule((left + right) / 2, top, bottom))
    level, upright = _joined(level, slack), _joined(upright, slack)
    if len(level) * len(upright) > 10 * MAX_SLOTS:
        return []
    frames = [_Frame(*rules, slack) for rules in _connected(level, upright, slack)]
    # A table inside a page's border, or inside another's cell, takes its text first.
    tables: list[RuledTable] = []
    for frame in sorted(frames, key=lambda frame: frame.box.width * frame.box.height):
        has_inner_table = any(frame.box.holds(table.box) for table in tables)
        if not has_inner_table and (rows := frame.rows(pieces)):
            tables.append(RuledTable(frame.box, rows))
    return sorted(tables, key=lambda table: table.box.top)


def _joined(rules: list[_Rule], slack: float) -> list[_Rule]:
    """Join rules that continue each other, since many programs draw each cell's sides apart."""
    tracks: list[list[_Rule]] = []
    for rule in sorted(rules):
        if tracks and rule.at - tracks[-1][0].at <= slack:
            tracks[-1].append(rule)
        else:
            tracks.append([rule])
    joined = []
    for track in tracks:
        at = track[0].at
        (start, end), *others = sorted(rule[1:] for rule in track)
        for next_start, next_end in others:
            if next_start > end + slack:
                joined.append(_Rule(at, start, end))
                start = next_start
            end = max(end, next_end)
        joined.append(_Rule(at, start, end))
    return joined


def _connected(
    level: list[_Rule], upright: list[_Rule], slack: float
) -> Iterator[tuple[list[_Rule], list[_Rule]]]:
    """Yield the level and the upright rules of each figure in which they cross."""
    figures: list[tuple[set[_Rule], list[_Rule]]] = []
    heights = [rule.at for rule in level]
    for post in upright:
        near = level[
            bisect_left(heights, post.start - slack) : bisect_right(heights, post.end + slack)
        ]
        rails = {rail for rail in near if rail.start - slack <= post.at <= rail.end + slack}
        if not rails:
            continue
        posts = [post]
        for figure in [figure for figure in figures if not rails.isdisjoint(figure[0])]:
            figures.remove(figure)
            rails |= figure[0]
            posts += figure[1]
        figures.append((rails, posts))
    return ((list(rails), posts) for rails, posts in figures)


class _Frame:
    """Rules that cross, seen as a grid of slots. A cell is the slots that no rule parts."""

    def __init__(self, level: list[_Rule], upright: list[_Rule], slack: float) -> None:
        self._xs = _edges(upright, level, slack)
        self._ys = _edges(level, upright, slack)
        self._level, self._upright = _by_position(level), _by_position(upright)
        self.box = Box(self._xs[0], self._ys[0], self._xs[-1], self._ys[-1])

    def rows(self, pieces: list[Piece]) -> Rows:
        """Fill the cells with the text that is in them. Give no rows if this is not a table."""
        height, width = len(self._ys) - 1, len(self._xs) - 1
        if width < 2 or not 0 < height * width <= MAX_SLOTS:
            return []
        origins = self._origins()
        cells: dict[Slot, list[Piece]] = defaultdict(list)
        for piece in pieces:
            if self.box.top < piece.box.centre[1] < self.box.bottom:
                for part in self._cut_at_rules(piece):
                    if (slot := self._slot_of(part.box)) in origins:
                        cells[origins[slot]].append(part)
        texts = {origin: cell_text(content) for origin, content in cells.items()}
        is_mostly_empty = len(cells) < max(2, MIN_FILLED_SHARE * len(set(origins.values())))
        if is_mostly_empty or _is_partly_ruled(cells, texts):
            return []
        rows = []
        for row in range(height):
            row_origins = [origins[row, column] for column in range(width)]
            if any(origin[0] == row and origin in texts for origin in row_origins):
                # A cell merged down labels each of its rows; one merged across is said once.
                firsts = (each if each[1] == i else None for i, each in enumerate(row_origins))
                rows.append([texts.get(origin, "") if origin else "" for origin in firsts])
        return rows

    def _origins(self) -> dict[Slot, Slot]:
        """Give each slot the top left slot of its cell."""
        origins: dict[Slot, Slot] = {}
        for row, (top, bottom) in enumerate(pairwise(self._ys)):
            for column, (left, right) in enumerate(pairwise(self._xs)):
                if column and not _is_drawn(self._upright[left], (top + bottom) / 2):
                    origins[row, column] = origins[row, column - 1]
                elif row and not _is_drawn(self._level[top], (left + right) / 2):
                    origins[row, column] = origins[row - 1, column]
                else:
                    origins[row, column] = (row, column)
        return origins

    def _slot_of(self, box: Box) -> Slot:
        x, y = box.centre
        return bisect_left(self._ys, y) - 1, bisect_left(self._xs, x) - 1

    def _cut_at_rules(self, piece: Piece) -> Iterator[Piece]:
        """Part the text of neighbouring cells that came as one piece, at the nearest space."""
        text, box = piece
        if not self.box.holds(box):
            return
        for x in self._xs[bisect_right(self._xs, box.left) : bisect_left(self._xs, box.right)]:
            spaces = [space.start() for space in re.finditer(" ", text.rstrip())]
            if spaces and _is_drawn(self._upright[x], box.centre[1]):
                estimate = len(text) * (x - box.left) / box.width
                cut = min(spaces, key=lambda space: abs(space - estimate))
                if abs(cut - estimate) <= 2 + len(text) / 5:
                    yield Piece(text[:cut], box._replace(right=x))
                    text, box = text[cut + 1 :], box._replace(left=x)
        yield Piece(text, box)


def _edges(rules: list[_Rule], crossing: list[_Rule], slack: float) -> list[float]:
    """List where the rules lie, and the table's outer edges if those are not drawn."""
    edges = sorted({rule.at for rule in rules})
    first, last = min(rule.start for rule in crossing), max(rule.end for rule in crossing)
    before = [first] if first < edges[0] - 3 * slack else []
    after = [last] if last > edges[-1] + 3 * slack else []
    return before + edges + after


def _by_position(rules: list[_Rule]) -> dict[float, list[_Rule]]:
    found = defaultdict(list)
    for rule in rules:
        found[rule.at].append(rule)
    return found


def _is_drawn(rules: list[_Rule], along: float) -> bool:
    return any(rule.start <= along <= rule.end for rule in rules)


def _is_partly_ruled(cells: dict[Slot, list[Piece]], texts: dict[Slot, str]) -> bool:
    """Tell whether the rules part only groups of rows or columns, so that these are not cells."""
    crowded = sum(bool(_SEVERAL_FIGURES.fullmatch(text)) for text in texts.values())
    if crowded > MAX_CROWDED_SHARE * len(texts):
        return True
    if any(
        len(each) > MAX_CELL_LINES and len(lines_of(each)) > MAX_CELL_LINES
        for each in cells.values()
    ):
        return True  # a column of the page's text, inside a border
    # With a rule under the header only, the body is one row whose cells have equally many lines.
    body = [content for (row, _), content in cells.items() if row == 1]
    if max(row for row, _ in cells) == 1 and len(body) > 1:
        line_counts = {len(lines_of(content)) for content in body}
        return len(line_counts) == 1 and min(line_counts) >= 3
    return False
