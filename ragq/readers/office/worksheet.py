"""One worksheet of an .xlsx file: bring out the rows, results and remarks that anydoc misses."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from lxml import etree

from ragq.language import Message, message
from ragq.readers.blocks import Block, picture_blocks, tidy
from ragq.readers.inline import Link, comment, in_symbol_font, raised, with_addresses
from ragq.readers.office.model import MARK
from ragq.readers.office.package import (
    RELATIONSHIP_ID,
    Element,
    Package,
    attribute,
    paragraphs_in,
    sibling_tag,
)
from ragq.readers.tables import Grid, Rows

_ROW_MARK = f"{MARK}row "
LINE_BREAK = "\U000f000a"  # a private character
LAST_COLUMN = 16384
TRUE = ("1", "true")
_CELL_NAME = re.compile(r"\$?([A-Z]{1,3})\$?(\d+)")
_LINK_FORMULA = re.compile(r'HYPERLINK\(\s*"([^"]+)"\s*[,;)]')
_WORDED_LINK = re.compile(r'HYPERLINK\((?:"[^"]*", ?)?"([^"]*)"\)')
_NO_RESULT = re.compile(
    rb"(?:</f>|:f>|<f [^>]*/>)\s*(?:<(?:\w+:)?v\s*(?:/>|></(?:\w+:)?v>))?\s*</(?:\w+:)?c>"
)
_NONZERO_RESULT = re.compile(rb"f>\s*<(?:\w+:)?v>(?!0<)[^<]")


@dataclass(frozen=True)
class _Remark:
    """A note on a cell, or the address that it links to."""

    column: int
    note: str = ""
    address: str = ""


class Worksheet:
    """Its methods rewrite the sheet's XML for anydoc. `grid` then finishes what anydoc read."""

    def __init__(self, package: Package, name: str, part: str) -> None:
        self.name, self._package, self._part = name, package, part
        self.notes: list[Message] = []
        self._content = package.read(part)
        self._remarks: dict[int, list[_Remark]] = defaultdict(list)
        self._hidden_columns: set[int] = set()
        self._mark_column = 0

    @cached_property
    def _root(self) -> Element:
        """The sheet's XML. Most sheets need no change, and are never parsed."""
        return self._package.xml(self._part)

    def save(self) -> None:
        if "_root" in vars(self):
            self._package.write_xml(self._part, self._root)

    def show_filtered_rows(self) -> None:
        """Show what a filter or a folded group hides. What was hidden by hand stays so."""
        if not re.search(b'hidden="[1t]', self._content):
            return
        parts = [self._content, *map(self._package.read, self._related("table"))]
        has_filter = any(b"autoFilter" in part or b'filterMode="1"' in part for part in parts)
        hidden_rows = 0
        for row in self._root.iterfind("{*}sheetData/{*}row[@hidden]"):
            if has_filter or row.get("outlineLevel", "0") != "0":
                del row.attrib["hidden"]
            elif row.get("hidden") in TRUE and any(map(_has_value, row)):
                hidden_rows += 1
        for span in self._root.iterfind("{*}cols/{*}col[@hidden]"):
            if span.get("outlineLevel", "0") != "0":
                del span.attrib["hidden"]
            elif span.get("hidden") in TRUE:
                last = min(int(span.get("max")), LAST_COLUMN)
                self._hidden_columns.update(range(int(span.get("min")), last + 1))
        if hidden_rows:
            self.notes.append(message("unread_hidden_rows", sheet=self.name, count=hidden_rows))
        if self._hidden_columns and (unread := self._hidden_columns & self._used_columns()):
            self.notes.append(message("unread_hidden_columns", sheet=self.name, count=len(unread)))

    def spell_out_formatting(
        self, symbol_fonts: dict[str, str], texts: Callable[[], list[str]]
    ) -> None:
        """Turn superscripts and symbols into characters.

        `symbol_fonts` has the font of each style that uses one, and `texts` the shared texts.
        """
        if has_formatted_runs(self._content):
            spell_out_runs(self._root)
        if not any(f' s="{style}"'.encode() in self._content for style in symbol_fonts):
            return
        for cell in self._root.iterfind(".//{*}c[@t='s']"):
            if font := symbol_fonts.get(cell.get("s")):
                _set_value(cell, in_symbol_font(texts()[int(cell.findtext("{*}v"))], font), "str")

    def keep_line_breaks(self) -> None:
        mark_line_breaks(self._root)

    def fill_in_results(self, calculated: Callable[[], Package | None], on_load: bool) -> None:
        """Give a result to each formula that has none, or else show the formula.

        Some programs store 0 for every result, and ask for calculation `on_load`.
        """
        if b"</f>" not in self._content and b":f>" not in self._content:
            return
        has_placeholders = on_load and not _NONZERO_RESULT.search(self._content)
        if not (has_placeholders or _NO_RESULT.search(self._content)):
            return
        formulas = [formula.getparent() for formula in self._root.iterfind(".//{*}c/{*}f")]
        cells = [cell for cell in formulas if has_placeholders or _lacks_result(cell)]
        workbook = calculated() if cells else None
        computed = workbook.xml(self._part).iter("{*}c") if workbook else []
        results = {cell.get("r"): cell for cell in computed}
        failures = 0
        for cell in cells:
            result = results.get(cell.get("r"))
            if link := _WORDED_LINK.fullmatch(cell.findtext("{*}f")):
                _set_value(cell, link[1], "str")
            elif result is None or result.get("t") == "e" or _lacks_result(result):
                failures += 1
                _set_value(cell, f"={cell.findtext('{*}f')}", "str")
            else:
                _set_value(cell, result.findtext("{*}v"), result.get("t", "n"))
        if failures:
            self.notes.append(message("unread_formulas", sheet=self.name, count=failures))

    def find_remarks(self) -> None:
        """Collect the notes and the links of the cells."""
        threads = self._related("threadedComment")
        replies = [each for part in threads for each in self._package.xml(part).iterfind("{*}*")]
        for reply in replies:
            self._add_remark(reply.get("ref"), note=reply.findtext("{*}text") or "")
        in_threads = {reply.get("ref") for reply in replies}  # each has a copy for old programs
        for part in self._related("comments"):
            for note in self._package.xml(part).iter("{*}comment"):
                if note.get("ref") not in in_threads:
                    text = "".join(each.text or "" for each in note.iter("{*}t"))
                    self._add_remark(note.get("ref"), note=text)
        if b"hyperlink " in self._content:
            targets = self._package.relationships(self._part)
            for link in self._root.iterfind("{*}hyperlinks/{*}hyperlink"):
                if target := targets.get(link.get(RELATIONSHIP_ID)):
                    anchor = f"#{link.get('location')}" if link.get("location") else ""
                    self._add_remark(link.get("ref"), address=target.target + anchor)
        if b"HYPERLINK(" in self._content:
            for formula in self._root.iterfind(".//{*}c/{*}f"):
                if link := _LINK_FORMULA.search(formula.text or ""):
                    self._add_remark(formula.getparent().get("r"), address=link[1])

    def mark_rows(self, *, every_row: bool) -> None:
        """Write each row's number in a new last column: of every row, or of those with remarks.

        anydoc leaves out empty and hidden rows and columns, so nothing else says which is which.
        """
        if not (every_row or self._remarks):
            return
        merged = (
            each.get("ref", "").rpartition(":")[2] for each in self._root.iter("{*}mergeCell")
        )
        remarked = (remark.column for remarks in self._remarks.values() for remark in remarks)
        used = [*self._used_columns(), *remarked, *(_place(name)[1] for name in merged)]
        # A title may be merged across to the very last column.
        self._mark_column = max((each for each in used if each < LAST_COLUMN), default=0) + 1
        # The new column must not be among the hidden ones.
        self._hidden_columns = {each for each in self._hidden_columns if each < self._mark_column}
        for columns in self._root.iterfind("{*}cols"):
            columns.clear()
            for hidden in map(str, sorted(self._hidden_columns)):
                span = {"min": hidden, "max": hidden, "hidden": "1"}
                etree.SubElement(columns, sibling_tag(columns, "col"), span)
        for number, row in self._rows():
            if number in self._remarks or (every_row and any(map(_has_value, row))):
                for column, cell in list(_cells(row)):
                    if column >= self._mark_column:
                        row.remove(cell)
                name = f"{_column_name(self._mark_column)}{number}"
                cell = etree.SubElement(row, sibling_tag(row, "c"), r=name)
                _set_value(cell, f"{_ROW_MARK}{number}", "str")

    def grid(self, rows: Rows) -> Grid:
        """Take the marks out of the rows that anydoc read, and put the remarks in."""
        marks = (i for row in rows for i, cell in enumerate(row) if cell.startswith(_ROW_MARK))
        width = next(marks, None) if self._mark_column else None
        if width is None:
            return Grid.numbered(self.name, rows)
        numbers = [int(row[width].partition(_ROW_MARK)[2] or 0) for row in rows]
        rows = [row[:width] for row in rows]
        shown = [each for each in range(1, self._mark_column) if each not in self._hidden_columns]
        places_from_end = {column: len(shown) - i for i, column in enumerate(shown)}
        for number, row in zip(numbers, rows, strict=True):
            for remark in self._remarks.get(number, []):
                if row and remark.column in places_from_end:
                    at = max(len(row) - places_from_end[remark.column], 0)
                    linked = with_addresses(row[at], [Link(row[at], remark.address)])
                    row[at] = linked + comment(remark.note)
        return Grid(self.name, rows, numbers)

    def drawings(self) -> Iterator[Block]:
        """Yield the text boxes and the pictures that float over the sheet."""
        for part in self._related("drawing"):
            root = self._package.xml(part)
            etree.strip_elements(root, "{*}Fallback")
            for text in paragraphs_in(root):
                yield Block("paragraph", tidy(text))
            for image in self._package.related(part, "image"):
                if data := self._package.read(image):
                    yield from picture_blocks(data)

    def count_objects(self) -> int:
        return self._package.count_objects(self._part)

    def _related(self, kind: str) -> list[str]:
        return self._package.related(self._part, kind)

    def _add_remark(self, cell_name: str | None, note: str = "", address: str = "") -> None:
        row, column = _place(cell_name or "")
        if row:
            self._remarks[row].append(_Remark(column, note, address))

    def _rows(self) -> Iterator[tuple[int, Element]]:
        number = 0
        for row in self._root.iterfind("{*}sheetData/{*}row"):
            number = int(row.get("r", number + 1))
            yield number, row

    def _used_columns(self) -> set[int]:
        rows = (row for _, row in self._rows())
        return {column for row in rows for column, cell in _cells(row) if _has_value(cell)}


def has_formatted_runs(content: bytes) -> bool:
    return any(sign in content for sign in (b"superscript", b'"Wingdings', b'"Symbol"'))


def spell_out_runs(root: Element) -> None:
    """Turn the parts of cells' text that are raised, or in a symbol font, into characters."""
    for properties in root.iterfind(".//{*}r/{*}rPr"):
        font = attribute(properties.find("{*}rFont"), "val")
        is_raised = attribute(properties.find("{*}vertAlign"), "val") == "superscript"
        for text in properties.itersiblings("{*}t"):
            shown = in_symbol_font(text.text or "", font)
            text.text = raised(shown) if is_raised else shown


def mark_line_breaks(root: Element) -> None:
    """Write LINE_BREAK for each one in a cell's text, where anydoc would write a space."""
    for text in root.iter("{*}t"):
        if text.text and "\n" in text.text:
            text.text = text.text.replace("\n", LINE_BREAK)


def _cells(row: Element) -> Iterator[tuple[int, Element]]:
    column = 0
    for cell in row.iterchildren("{*}c"):
        column = _place(cell.get("r", ""))[1] or column + 1
        yield column, cell


def _has_value(cell: Element) -> bool:
    return len(cell) > 0


def _lacks_result(cell: Element) -> bool:
    value = cell.findtext("{*}v")
    return value is None or (not value and cell.get("t") != "str")


def _set_value(cell: Element, value: str, kind: str) -> None:
    etree.strip_elements(cell, "{*}v")
    etree.SubElement(cell, sibling_tag(cell, "v")).text = value
    cell.set("t", kind)


def _place(cell_name: str) -> tuple[int, int]:
    """Give the row and the column of a cell such as "B7", or zeros if that is no cell's name."""
    if not (name := _CELL_NAME.match(cell_name)):
        return 0, 0
    column = 0
    for letter in name[1]:
        column = 26 * column + ord(letter) - ord("A") + 1
    return int(name[2]), column


def _column_name(column: int) -> str:
    higher, letter = divmod(column - 1, 26)
    return (_column_name(higher) if higher else "") + chr(ord("A") + letter)
