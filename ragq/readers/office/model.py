"""Turn anydoc's model of a document into blocks.

anydoc passes over some of what a file says. So each format has a module that first rewrites such
things as ordinary text, or leaves a mark in their place: the result is a `Prepared` file.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

import anydoc

from ragq.errors import TooLarge, Unreadable
from ragq.language import Message, message
from ragq.readers.blocks import Block, Kind, Reading, picture_blocks, tidy
from ragq.readers.inline import Link, with_addresses, without_private_symbols

MARK = "\ue000"
"""Starts text that we wrote into a file. It is a private character, which no document uses so."""
SLIDE_MARK = f"{MARK}slide "
_ROMAN = [(100, "c"), (90, "xc"), (50, "l"), (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv")]


@dataclass
class Prepared:
    """A file that is ready for anydoc, and what was taken from it on the way."""

    data: bytes
    notes: list[Message] = field(default_factory=list)
    margins: list[str] = field(default_factory=list)
    """The lines of its headers and footers."""
    inserts: dict[str, list[Block]] = field(default_factory=dict)
    """What belongs in place of each paragraph that is only a mark."""
    stand_ins: dict[int, str] = field(default_factory=dict)
    """What single characters stand for, in a format whose text cannot be made longer."""
    comments: dict[str, str] = field(default_factory=dict)
    """In such a format, the comments to be added to the paragraphs that hold these characters."""

    def note_objects(self, count: int) -> None:
        if count:
            self.notes.append(message("unread_objects", count=count))


def convert(prepared: Prepared, kind: anydoc.Format) -> Reading:
    """Read a prepared file of this kind."""
    try:
        document = anydoc.to_document(prepared.data, kind)
    except anydoc.EncryptedError as error:
        raise Unreadable(message("reading_locked")) from error
    except anydoc.ResourceLimitError as error:
        raise TooLarge(message("reading_too_large_inside", cause=str(error))) from error
    blocks = _number_slides(_Converter(document, prepared).all_blocks())
    if prepared.margins:
        # Under the title, a document's number or date shares a chunk with what it is about.
        start = next((i for i, block in enumerate(blocks) if block.kind != "heading"), 0)
        blocks.insert(start, Block("paragraph", tidy("\n".join(dict.fromkeys(prepared.margins)))))
    return Reading(blocks, prepared.notes)


def _number_slides(blocks: list[Block]) -> list[Block]:
    """Give each block the number of its slide, and take the slides' marks out."""
    numbered, slide = [], None
    for block in blocks:
        if SLIDE_MARK in block.text:
            slide = int(block.text.partition(SLIDE_MARK)[2])
        else:
            numbered.append(replace(block, page=slide, follows_on=False) if slide else block)
    return numbered


class _Converter:
    """Walks a document, setting each footnote and picture after the text that refers to it."""

    def __init__(self, document: anydoc.Document, prepared: Prepared) -> None:
        self._document, self._prepared = document, prepared
        self._assets = document.assets
        self._unplaced_assets = set(range(len(self._assets)))
        # What the text that was last converted refers to, and is to be set after it.
        self._attached: list[Block] = []
        self._unplaced_notes = {note.id: note.blocks for note in document.notes}

    def all_blocks(self) -> list[Block]:
        blocks = list(self._blocks(self._document.blocks))
        for note_id in list(self._unplaced_notes):
            self._attach_note(note_id)
        # anydoc does not say where the pictures of a PowerPoint 97 file stand.
        for asset in self._assets:
            if asset.origin_part.startswith("pictures/"):
                self._attach_picture(asset.id)
        return blocks + self._attached

    def _blocks(self, source: Iterable[anydoc.Block]) -> Iterator[Block]:
        for block in source:
            if listed := block.list:
                yield from self._items(listed)
            elif table := block.table:
                yield from self._table(table)
            elif quoted := block.blocks:
                yield from self._blocks(quoted)
            elif (text := self._text(block)) in self._prepared.inserts:
                yield from self._prepared.inserts[text]
            elif block.kind == "heading":
                yield Block("heading", " ".join(text.split()), level=block.level or 1)
            else:
                yield Block("paragraph", text)
            attached, self._attached = self._attached, []
            yield from attached

    def _text(self, block: anydoc.Block) -> str:
        links: list[Link] = []
        text = block.text or self._inline(block.content or [], links)
        if links and block.kind != "heading":
            text = with_addresses(text, links)
        if self._prepared.stand_ins:
            comments = "".join(self._prepared.comments.get(each, "") for each in text)
            text = text.translate(self._prepared.stand_ins) + comments
        return tidy(without_private_symbols(text))

    def _inline(self, content: Iterable[anydoc.Inline], links: list[Link]) -> str:
        pieces = []
        for inline in content:
            if text := inline.text:
                # A rule that is struck out must not read as one in force.
                style = inline.style
                pieces.append(f"~~{text}~~" if style and style.strike else text)
            elif inline.kind == "line_break":
                pieces.append("\n")
            elif inline.kind == "checkbox":
                pieces.append("☑ " if inline.checked else "☐ ")
            elif inline.target:
                pieces.append(self._inline(inline.content or [], links))
                links.append(Link(pieces[-1], inline.target.value))
            elif inline.note_id:
                self._attach_note(inline.note_id)
            elif inline.source and inline.source.asset_id is not None:
                self._attach_picture(inline.source.asset_id)
        return "".join(pieces)

    def _attach_note(self, note_id: str) -> None:
        if note := self._unplaced_notes.pop(note_id, None):
            text = self._flat(note)
            self._attached.append(Block("item", text))

    def _attach_picture(self, asset_id: int) -> None:
        if asset_id in self._unplaced_assets:
            self._unplaced_assets.remove(asset_id)
            asset = self._assets[asset_id]
            if asset.media_type.startswith("image/"):
                self._attached += picture_blocks(asset.data)

    def _flat(self, source: list[anydoc.Block]) -> str:
        """Write blocks as one text, for a cell or a footnote. Their pictures stay attached."""
        if len(source) == 1 and source[0].kind == "paragraph" and not self._prepared.inserts:
            return self._text(source[0])  # as most cells are
        attached, self._attached = self._attached, []
        blocks = list(self._blocks(source))
        self._attached = attached + [block for block in blocks if block.picture]
        texts = (block.text or "; ".join(map(" ".join, block.rows)) for block in blocks)
        return " ".join(filter(None, texts))

    def _items(self, listed: anydoc.List) -> Iterator[Block]:
        for number, item in enumerate(listed.items, listed.start):
            marker = without_private_symbols(item.marker_label or _marker(listed.marker, number))
            for block in self._blocks(item.blocks):
                if block.text:
                    kind: Kind = "heading" if block.kind == "heading" else "item"
                    block = replace(block, kind=kind, text=f"{marker} {block.text}".strip())
                    marker = ""
                yield block

    def _table(self, table: anydoc.Table) -> Iterator[Block]:
        if table.kind == "layout":
            for frame in (slot.cell for row in table.grid for slot in row if slot.cell):
                yield from self._blocks(frame.blocks)
            return
        rows: list[list[str]] = []
        for slots in table.grid:
            row = []
            for column, slot in enumerate(slots):
                if cell := slot.cell:
                    row.append(self._flat(cell.blocks))
                elif slot.origin_col == column:  # merged down, it labels this row too
                    row.append(rows[-1][column])
                else:  # merged across, it has been said
                    row.append("")
            rows.append(row)
        yield Block("table", rows=rows)


def _marker(style: str, number: int) -> str:
    """Write a list item's number in its list's style, such as "lower_alpha"."""
    if style == "bullet":
        return "-"
    label = str(number)
    if style.endswith("alpha"):
        rounds, letter = divmod(number - 1, 26)
        label = chr(ord("a") + letter) * (rounds + 1)
    elif style.endswith("roman"):
        label = ""
        for value, letters in [*_ROMAN, (1, "i")]:
            times, number = divmod(number, value)
            label += letters * times
    return f"{label.upper() if style.startswith('upper') else label}."
