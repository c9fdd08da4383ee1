"""One page of a PDF: liteparse's blocks, with corrected text and with its ruled tables redone."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import pypdfium2
from liteparse.types import AnnotationRect, DocumentAnnotation, LayoutBlock, ParsedPage, TextItem

from ragq.readers.blocks import Block, Picture, unwrap
from ragq.readers.inline import Link, comment, raised, with_addresses
from ragq.readers.layout import blocks_of, page_text
from ragq.readers.margins import NEAR_MARGIN, EdgeLine
from ragq.readers.markdown import inline_text
from ragq.readers.pdf import pictures
from ragq.readers.pdf.characters import Characters, retyped
from ragq.readers.pieces import Box, Piece, cell_text, line_text, lines_of
from ragq.readers.ruled import ruled_tables

SLACK_POINTS = 2.5
_RAISED = re.compile(r"([^\s<>*\\]{0,8})<sup>([^<]+)</sup>")
_NOT_COMMENTS = ("link", "widget", "popup")


@dataclass
class Region:
    """A block, where it stands, and the numbers of the page's pieces that it was read from."""

    block: Block
    box: Box
    pieces: list[int]
    is_ruled: bool = False


class Page:
    def __init__(
        self,
        parsed: ParsedPage,
        drawn: pypdfium2.PdfPage,
        source: pictures.Source,
        scan: pictures.Scan | None,
    ) -> None:
        self.number, self._height = parsed.page_num, parsed.height
        self.pieces = [Piece(item.text, _box(item)) for item in parsed.text_items]
        self.regions: list[Region] = []
        self.set_aside: list[str] = []
        """Text that is not part of the flow, such as a watermark."""
        self._changed: set[int] = set()  # the pieces whose text is no longer liteparse's
        if scan != "garbled":
            self._correct_text(parsed, Characters(drawn))
            self._fill_in_form(parsed)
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

    def _correct_text(self, parsed: ParsedPage, characters: Characters) -> None:
        missing = characters.missing_from(self.pieces)
        slanted = [index for index in missing if characters.is_slanted(index)]
        if slanted:
            self.set_aside += characters.slanted_lines()
        may_be_overprinted = len(missing) > len(slanted) or characters.has_doubled_letters()
        if may_be_overprinted and (printed := characters.printed_once()):
            for number, text in enumerate(retyped(self.pieces, printed)):
                is_level = not parsed.text_items[number].rotation
                if is_level and text.replace(" ", "") != self.pieces[number].text.replace(" ", ""):
                    self._change(number, text)
        if signs := characters.symbols():
            for number, piece in enumerate(self.pieces):
                if (text := piece.text.translate(signs)) != piece.text:
                    self._change(number, text)
        self._raise_superscripts(parsed)

    def _raise_superscripts(self, parsed: ParsedPage) -> None:
        """Copy superscripts into the pieces. liteparse marks them only in its blocks and cells."""
        for block in parsed.blocks or []:
            cells = [cell for row in [block.header or [], *(block.rows or [])] for cell in row]
            for text, bbox in [(block.text, block.bbox), *((c.text, c.bbox) for c in cells)]:
                if not (text and bbox and "<sup>" in text):
                    continue
                inside = [n for n, piece in enumerate(self.pieces) if _box(bbox).holds(piece.box)]
                for before, exponent in _RAISED.findall(text):
                    holders = (n for n in inside if before + exponent in self.pieces[n].text)
                    if before and (number := next(holders, None)) is not None:
                        flat, box = self.pieces[number]
                        shown = flat.replace(before + exponent, before + raised(exponent), 1)
                        self.pieces[number] = Piece(shown, box)

    def _fill_in_form(self, parsed: ParsedPage) -> None:
        """Set the state of each tick box, and any value that is not drawn, beside its label."""
        for field in parsed.form_fields or []:
            if not (field.rect and self.pieces):
                continue
            box = _box(field.rect)
            inside = [number for number, piece in enumerate(self.pieces) if box.holds(piece.box)]
            if field.type in ("checkbox", "radio", "radiobutton"):
                for number in inside:  # a tick, drawn with a letter of a pictorial font
                    if len(self.pieces[number].text.strip()) == 1:
                        self._change(number, "")
                self._set_beside_label("☑" if field.checked else "☐", box, label_may_follow=True)
            elif field.value and not inside:
                self._set_beside_label(field.value, box, label_may_follow=False)

    def _set_beside_label(self, value: str, field: Box, *, label_may_follow: bool) -> None:
        def remoteness(number: int) -> float:
            text, box = self.pieces[number]
            is_out_of_place = not text.strip() or (box.left > field.left and not label_may_follow)
            return _distance(box, field) + (self._height if is_out_of_place else 0)

        number = min(range(len(self.pieces)), key=remoteness)
        label, box = self.pieces[number]
        self._change(number, f"{value} {label}" if box.left > field.left else f"{label} {value}")

    def _change(self, number: int, text: str) -> None:
        self.pieces[number] = Piece(text, self.pieces[number].box)
        self._changed.add(number)

    def _lay_out(self, parsed: ParsedPage) -> None:
        """Make a region of each of liteparse's blocks, and then of each ruled table.

        liteparse leaves the header out of some ruled tables, and does not repeat merged labels.
        """
        found = ruled_tables(_strokes(parsed), self.pieces, SLACK_POINTS)
        tables = [
            Region(
                Block("table", rows=each.rows, page=self.number), each.box, self._in(each.box), True
            )
            for each in found
        ]
        in_tables = {number for table in tables for number in table.pieces}
        unplaced = set(range(len(self.pieces))) - in_tables
        for layout in parsed.blocks or []:
            if not (layout.bbox and (layout.text or layout.lines or layout.rows or layout.header)):
                continue
            box = _box(layout.bbox)
            numbers = layout.text_item_indices or self._in(box)
            for table in [each for each in tables if not set(each.pieces).isdisjoint(numbers)]:
                tables.remove(table)
                self.regions.append(table)
            is_table = bool(layout.rows or layout.header)
            if in_tables.isdisjoint(numbers) or not (is_table or in_tables.issuperset(numbers)):
                self.regions += self._without(
                    Region(self._block(layout, numbers), box, numbers), in_tables
                )
                unplaced.difference_update(numbers)
        for table in tables:
            self._insert(table)
        if unplaced:
            self._place_leftovers(unplaced)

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
            self.set_aside.append(unwrap(" ".join(self.pieces[number].text for number in stamp)))
            self.take(set(stamp))

    def _block(self, layout: LayoutBlock, numbers: list[int]) -> Block:
        if layout.rows or layout.header:
            rows = ([layout.header] if layout.header else []) + (layout.rows or [])
            texts = [[self._cell(cell.text, cell.bbox) for cell in row] for row in rows]
            return Block("table", rows=texts, page=self.number)
        if not self._changed.isdisjoint(numbers):
            text = self._text_of(numbers)
        elif layout.text:
            marker = f"{layout.marker or '-'} " if layout.kind == "list_item" else ""
            text = marker + unwrap(inline_text(layout.text))
        else:
            text = "\n".join(layout.lines or [])
        if layout.kind == "heading":
            return Block("heading", text, level=layout.level or 1, page=self.number)
        return Block("item" if layout.kind == "list_item" else "paragraph", text, page=self.number)

    def _cell(self, text: str, bbox: AnnotationRect | None) -> str:
        if self._changed and bbox and not self._changed.isdisjoint(inside := self._in(_box(bbox))):
            return cell_text([self.pieces[number] for number in inside])
        return unwrap(inline_text(text))

    def _without(self, region: Region, numbers: set[int]) -> list[Region]:
        """Give what is left of a region without these pieces."""
        if numbers.isdisjoint(region.pieces):
            return [region]
        rest = [number for number in region.pieces if number not in numbers]
        if region.block.rows or not rest:
            return self._laid_out(rest)
        return [Region(replace(region.block, text=self._text_of(rest)), region.box, rest)]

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
            box = _box(annotation.rect)
            region = min(self.regions, key=lambda each: _distance(each.box, box))
            if annotation.uri and not region.is_ruled and self._changed.isdisjoint(region.pieces):
                continue  # liteparse has written the link into the block
            label = min(self.pieces, key=lambda piece: _distance(piece.box, box)).text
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

    def _in(self, box: Box) -> list[int]:
        return [number for number, piece in enumerate(self.pieces) if box.holds(piece.box)]

    def _text_of(self, numbers: list[int]) -> str:
        lines = lines_of(self.pieces[number] for number in numbers)
        return unwrap(" ".join(map(line_text, lines)))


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


def _box(place: AnnotationRect | TextItem) -> Box:
    return Box(place.x, place.y, place.x + place.width, place.y + place.height)


def _distance(one: Box, other: Box) -> float:
    """Measure the gap between two boxes. One line down counts as far as several words along."""
    across = max(one.left - other.right, other.left - one.right, 0)
    y = other.centre[1]
    return across + 10 * max(one.top - y, y - one.bottom, 0)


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
