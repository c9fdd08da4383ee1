"""One page of a PDF: liteparse's blocks, with corrected text and with its ruled tables redone."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from urllib.parse import unquote

import pypdfium2
from liteparse.types import DocumentAnnotation, LayoutBlock, LayoutCell, ParsedPage

from ragq.readers.blocks import Block, Picture, unwrap
from ragq.readers.commonmark import inline_text, paragraph_text
from ragq.readers.inline import Link, comment, with_addresses
from ragq.readers.layout import blocks_of, page_text
from ragq.readers.margins import NEAR_MARGIN, EdgeLine
from ragq.readers.pdf import pictures
from ragq.readers.pdf.characters import Characters
from ragq.readers.pdf.text import PageText, box_of, distance
from ragq.readers.pieces import Box, Piece, cell_text, lines_of
from ragq.readers.ruled import ruled_tables

SLACK_POINTS = 2.5
_NOT_COMMENTS = ("link", "widget", "popup")


@dataclass
class Region:
    """A block, where it stands, and the numbers of the page's pieces that it was read from."""

    block: Block
    box: Box
    pieces: list[int]


class Page:
    """A page's regions, in reading order."""

    def __init__(
        self,
        parsed: ParsedPage,
        drawn: pypdfium2.PdfPage,
        source: pictures.Source,
        scan: pictures.Scan | None,
    ) -> None:
        self.number, self._height = parsed.page_num, parsed.height
        self.text = PageText(parsed)
        self.pieces = self.text.pieces
        self.regions: list[Region] = []
        if scan != "garbled":
            self.text.correct(Characters(drawn))
            for field in parsed.form_fields or []:
                self.text.fill_in(field)
            self._lay_out(parsed)
            self._set_sideways_text_aside(parsed)
            self._add_remarks(parsed)
        if scan:
            lower_half = Box(0, parsed.height / 2, parsed.width, parsed.height)
            self._add_picture(lower_half, pictures.whole_page(source, self.number, scan))
        else:
            for box, picture in pictures.on_page(source, self.number, drawn, self.pieces):
                self._add_picture(box, picture)

    def blocks(self) -> list[Block]:
        return [region.block for region in self.regions]

    def edge_lines(self) -> Iterator[EdgeLine]:
        """Yield the lines near the top and the foot, which may be running headers or footers."""
        reach = NEAR_MARGIN * self._height
        near = (each for each in self.pieces if not reach < each.box.top < self._height - reach)
        for line in lines_of(each for each in near if each.text.strip()):
            middle = line[0].box.centre[1] / self._height
            yield EdgeLine(self.number, line, depth=min(middle, 1 - middle))

    def remove_running(self, lines: list[tuple[EdgeLine, str]]) -> list[str]:
        """Take these lines out, unless they are a table's header. List the words taken out."""
        running = {piece for line, _ in lines for piece in line.pieces}
        in_tables = set[Piece]()
        for region in self.regions:
            pieces = {self.pieces[number] for number in region.pieces}
            if region.block.rows and not pieces <= running:
                in_tables |= pieces
        lines = [(line, words) for line, words in lines if in_tables.isdisjoint(line.pieces)]
        removed = {piece for line, _ in lines for piece in line.pieces}
        self.take({number for number, piece in enumerate(self.pieces) if piece in removed})
        return [words for _, words in lines if words]

    def take(self, numbers: set[int]) -> None:
        """Take these pieces out of the blocks that hold them."""
        self.regions = [each for region in self.regions for each in self._without(region, numbers)]

    def _lay_out(self, parsed: ParsedPage) -> None:
        """Make a region of each of liteparse's blocks, with our ruled tables in place of its own.

        liteparse leaves the header out of some ruled tables, and does not repeat merged labels.
        """
        regions = [region for layout in parsed.blocks or [] for region in self._region(layout)]
        tables = self._ruled_tables(parsed, regions)
        in_tables = {number for table in tables for number in table.pieces}
        unplaced = set(range(len(self.pieces))) - in_tables
        for region in regions:
            numbers = set(region.pieces)
            for table in [each for each in tables if not numbers.isdisjoint(each.pieces)]:
                tables.remove(table)
                self.regions.append(table)
            if not region.block.rows or numbers.isdisjoint(in_tables):
                self.regions += self._without(region, in_tables)
                unplaced -= numbers
        for table in tables:
            self._insert(table)
        self._place_leftovers(unplaced)

    def _region(self, layout: LayoutBlock) -> Iterator[Region]:
        if layout.bbox and (layout.text or layout.lines or layout.rows or layout.header):
            box = box_of(layout.bbox)
            numbers = layout.text_item_indices or self.text.inside(box)
            yield Region(self._block(layout, numbers), box, numbers)

    def _ruled_tables(self, parsed: ParsedPage, regions: list[Region]) -> list[Region]:
        """Find the ruled tables, but for those that are only a boxed part of a larger one."""
        tables = []
        for found in ruled_tables(_strokes(parsed), self.pieces, SLACK_POINTS):
            block = Block("table", rows=found.rows, page=self.number)
            tables.append(Region(block, found.box, self.text.inside(found.box)))
        ruled = {number for table in tables for number in table.pieces}
        in_larger = {
            number
            for region in regions
            if region.block.rows and len(ruled.intersection(region.pieces)) < len(region.pieces) / 2
            for number in region.pieces
        }
        return [table for table in tables if not in_larger.issuperset(table.pieces)]

    def _place_leftovers(self, numbers: set[int]) -> None:
        """Lay out the pieces that are in no block, each stretch between the blocks around it."""
        tops = sorted(region.box.top for region in self.regions)
        stretches = defaultdict(list)
        for number in sorted(numbers):
            stretches[bisect_right(tops, self.pieces[number].box.top)].append(number)
        for stretch in stretches.values():
            self._insert(*self._laid_out(stretch))

    def _set_sideways_text_aside(self, parsed: ParsedPage) -> None:
        """Take out a stamp that runs up the page's side, which would cut a sentence in two."""
        sideways = [n for n, item in enumerate(parsed.text_items) if item.rotation in (90, 270)]
        if 0 < len(sideways) < len(self.pieces) / 2:
            in_tables = {n for each in self.regions if each.block.rows for n in each.pieces}
            stamp = [number for number in sideways if number not in in_tables]
            self.text.set_aside.append(
                unwrap(" ".join(self.pieces[number].text for number in stamp))
            )
            self.take(set(stamp))

    def _block(self, layout: LayoutBlock, numbers: list[int]) -> Block:
        if layout.rows or layout.header:
            rows = ([layout.header] if layout.header else []) + (layout.rows or [])
            return Block("table", rows=[self._row(cells) for cells in rows], page=self.number)
        if layout.text:
            marker = f"{layout.marker or '-'} " if layout.kind == "list_item" else ""
            plain = paragraph_text if layout.kind == "paragraph" else inline_text
            text = marker + unwrap(plain(layout.text))
        else:
            text = "\n".join(layout.lines or [])
        if self.text.is_corrected and self.text.outdates(text, numbers):
            text = self.text.joined(numbers)
        if layout.kind == "heading":
            return Block("heading", text, level=layout.level or 1, page=self.number)
        return Block("item" if layout.kind == "list_item" else "paragraph", text, page=self.number)

    def _row(self, cells: list[LayoutCell]) -> list[str]:
        row = []
        for cell, before in zip(cells, [None, *cells], strict=False):
            text = unwrap(inline_text(cell.text))
            if cell.bbox and cell == before:  # merged across, it has been said
                text = ""
            elif cell.bbox and self.text.is_corrected:
                numbers = self.text.inside(box_of(cell.bbox))
                if self.text.outdates(text, numbers):
                    text = cell_text([self.pieces[number] for number in numbers])
            row.append(text)
        return row

    def _without(self, region: Region, numbers: set[int]) -> list[Region]:
        """Give what is left of a region without these pieces."""
        if numbers.isdisjoint(region.pieces):
            return [region]
        rest = [number for number in region.pieces if number not in numbers]
        if region.block.rows or not rest:
            return self._laid_out(rest)
        return [Region(replace(region.block, text=self.text.joined(rest)), region.box, rest)]

    def _laid_out(self, numbers: list[int]) -> list[Region]:
        pieces = [self.pieces[number] for number in numbers if self.pieces[number].text.strip()]
        if not pieces:
            return []
        lefts, tops, rights, bottoms = zip(*(piece.box for piece in pieces), strict=True)
        box = Box(min(lefts), min(tops), max(rights), max(bottoms))
        blocks = blocks_of(page_text(pieces))
        return [Region(replace(block, page=self.number), box, numbers) for block in blocks]

    def _add_remarks(self, parsed: ParsedPage) -> None:
        """Add each comment, and each link's address, to the block that is nearest to it."""
        for annotation in parsed.annotations or []:
            is_comment = annotation.contents and annotation.subtype.lower() not in _NOT_COMMENTS
            if not (annotation.rect and self.regions and (is_comment or annotation.uri)):
                continue
            box = box_of(annotation.rect)
            region = min(self.regions, key=lambda each: distance(each.box, box))
            texts = [region.block.text, *(cell for row in region.block.rows for cell in row)]
            if annotation.uri and any(unquote(annotation.uri) in text for text in texts):
                continue  # liteparse has written the link into the block
            label = min(self.pieces, key=lambda piece: distance(piece.box, box)).text
            region.block = _with_remark(region.block, unwrap(label), annotation)

    def _add_picture(self, box: Box, picture: Picture) -> None:
        self._insert(Region(Block("picture", page=self.number, picture=picture), box, []))

    def _insert(self, *regions: Region) -> None:
        """Put regions that share a place after the last block that is above it in its column."""
        if not regions:
            return
        place = regions[0].box
        above = [
            (i, each.box) for i, each in enumerate(self.regions, 1) if each.box.top < place.top
        ]
        in_column = [
            (i, box) for i, box in above if box.left < place.right and box.right > place.left
        ]
        is_one_column = all(a.box.top <= b.box.top for a, b in pairwise(self.regions))
        position = max((i for i, _ in (above if is_one_column else in_column)), default=0)
        self.regions[position:position] = regions


def _with_remark(block: Block, label: str, annotation: DocumentAnnotation) -> Block:
    """Add a link's address or a comment to a block's text, or to its cell with this label."""

    def extended(text: str) -> str:
        if annotation.uri:
            return with_addresses(text, [Link(label, annotation.uri)])
        return text + comment(annotation.contents or "")

    if not block.rows:
        return replace(block, text=extended(block.text))
    cells = [(row, column) for row in block.rows for column in range(len(row))]
    row, column = next(((row, i) for row, i in cells if label in row[i]), cells[-1])
    row[column] = extended(row[column])
    return block


def _strokes(page: ParsedPage) -> Iterator[Box]:
    """Yield the lines that are drawn, and the thin filled bars that some programs draw for them."""
    graphics = page.vector_graphics
    for line in graphics.lines if graphics else []:
        if line.stroke:
            left, right = sorted((line.x1, line.x2))
            top, bottom = sorted((line.y1, line.y2))
            yield Box(left, top, right, bottom)
    for shape in graphics.shapes if graphics else []:
        x, y, width, height = shape.bbox
        if shape.fill and not shape.has_curve and shape.fill_color != "ffffffff":
            yield Box(x, y, x + width, y + height)
