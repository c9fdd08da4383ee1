"""Word, PowerPoint, Excel, OpenDocument, RTF and EPUB, from anydoc's document model."""

import re
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import anydoc

from ragq.errors import TooLarge, Unreadable
from ragq.readers.blocks import PASSWORD, Block, Limits, Reading, tidy

_ROMAN = [(100, "c"), (90, "xc"), (50, "l"), (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv")]


def read(path: Path, limits: Limits) -> Reading:
    data = path.read_bytes()
    try:
        document = anydoc.to_document(
            data,
            anydoc.format_from_bytes(data) or anydoc.format_from_extension(path.suffix.lower()),
        )
    except anydoc.EncryptedError as error:
        raise Unreadable(PASSWORD) from error
    except anydoc.ResourceLimitError as error:
        raise TooLarge(f"The file is too large inside ({error}). Split it.") from error
    notes = {note.id: _flat(note.blocks, {}) for note in document.notes}
    blocks = list(_blocks(document.blocks, notes))
    if numbering := _chinese_numbering(path):
        blocks = [_in_chinese(block, numbering) for block in blocks]
    return Reading(blocks + [Block("paragraph", text) for text in notes.values()])


def _chinese_numbering(path: Path) -> re.Pattern[str] | None:
    """Matches the labels that Word shows as 第十二条, and anydoc gives as 第12条."""
    try:
        with zipfile.ZipFile(path) as archive:
            numbering = ElementTree.fromstring(archive.read("word/numbering.xml"))
    except (zipfile.BadZipFile, KeyError, ElementTree.ParseError):
        return None
    chinese, other = set[str](), set[str]()
    for level in numbering.iterfind(".//{*}lvl"):
        values = {
            child.tag.rpartition("}")[2]: next(iter(child.attrib.values()), "") for child in level
        }
        is_chinese = re.match("(chinese|japanese|taiwanese)Counting", values.get("numFmt", ""))
        (chinese if is_chinese else other).add(re.sub(r"%\d", "%", values.get("lvlText", "")))
    labels = [re.escape(each).replace("%", r"\d+") for each in chinese - other if each.strip("%")]
    return re.compile("|".join(labels)) if labels else None


def _in_chinese(block: Block, numbering: re.Pattern[str]) -> Block:
    import cn2an

    if block.kind == "paragraph" or not (label := numbering.match(block.text)):
        return block
    spelt = re.sub(r"\d+", lambda number: str(cn2an.an2cn(number[0])), label[0])
    return replace(block, text=spelt + block.text[label.end() :])


def _blocks(source: Iterable[anydoc.Block], notes: dict[str, str]) -> Iterator[Block]:
    """Each note is taken out of `notes` and set beside the text that refers to it."""
    for block in source:
        if block.list:
            yield from _items(block.list, notes)
        elif block.table:
            yield from _table(block.table, notes)
        elif block.blocks:
            yield from _blocks(block.blocks, notes)
        else:
            content = block.content or []
            text = tidy(block.text or _inline(content))
            if block.kind == "heading":
                yield Block("heading", " ".join(text.split()), block.level or 1)
            else:
                yield Block("paragraph", text)
            for inline in content:
                if inline.note_id in notes:
                    yield Block("item", notes.pop(inline.note_id))


def _inline(content: Iterable[anydoc.Inline]) -> str:
    pieces = []
    for inline in content:
        if inline.kind == "line_break":
            pieces.append("\n")
        elif inline.kind == "checkbox":
            pieces.append("☑ " if inline.checked else "☐ ")
        elif inline.text and inline.style and inline.style.strike:
            pieces.append(f"~~{inline.text}~~")  # a struck-out rule must not read as one in force
        else:
            pieces.append(inline.text or _inline(inline.content or []))
    return "".join(pieces)


def _flat(source: Iterable[anydoc.Block], notes: dict[str, str]) -> str:
    blocks = _blocks(source, notes)
    return " ".join(block.text or "; ".join(map(" ".join, block.rows)) for block in blocks).strip()


def _items(listed: anydoc.List, notes: dict[str, str]) -> Iterator[Block]:
    for number, item in enumerate(listed.items, listed.start):
        marker = item.marker_label or _marker(listed.marker, number)
        for block in _blocks(item.blocks, notes):
            if block.text:
                kind = "heading" if block.kind == "heading" else "item"
                block = replace(block, kind=kind, text=f"{marker} {block.text}".strip())  # type: ignore[arg-type]
                marker = ""
            yield block


def _marker(style: str, number: int) -> str:
    if style == "bullet":
        return "-"
    label = str(number)
    if style.endswith("alpha"):
        label = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    elif style.endswith("roman"):
        label = ""
        for value, letters in [*_ROMAN, (1, "i")]:
            times, number = divmod(number, value)
            label += letters * times
    return f"{label.upper() if style.startswith('upper') else label}."


def _table(table: anydoc.Table, notes: dict[str, str]) -> Iterator[Block]:
    grid = table.grid
    if table.kind == "layout":
        for cell in (slot.cell for row in grid for slot in row if slot.cell):
            yield from _blocks(cell.blocks, notes)
        return
    rows: list[list[str]] = []
    for slots in grid:
        rows.append([])
        for column, slot in enumerate(slots):
            if slot.cell:
                rows[-1].append(_flat(slot.cell.blocks, notes))
            else:  # merged: down, it labels this row too; across, it has been said
                rows[-1].append(rows[-2][column] if slot.origin_col == column else "")
    yield Block("table", rows=rows)
