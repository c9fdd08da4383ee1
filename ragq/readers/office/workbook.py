"""Workbooks: Excel, WPS and OpenDocument, and the other things that are saved as .xls."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

import anydoc

from ragq.language import Message, message
from ragq.readers import formats, office
from ragq.readers.blocks import Block, Limits, Reading, tidy
from ragq.readers.inline import is_symbol_font
from ragq.readers.office import opendocument
from ragq.readers.office.dates import DATE_MARK, Dates
from ragq.readers.office.model import Prepared, convert
from ragq.readers.office.package import Element, Package, attribute, parse_xml
from ragq.readers.office.worksheet import (
    LAST_COLUMN,
    LINE_BREAK,
    TRUE,
    Worksheet,
    has_formatted_runs,
    mark_line_breaks,
    spell_out_runs,
)
from ragq.readers.tables import Grid, Rows

_DEFAULT_NAME = re.compile(r"(?i:sheet|工作表)? ?\d*")
_EXCEL_2003_XML = re.compile(rb"<(?:\w+:)?Workbook\b[^>]*office:spreadsheet")
_DELIMITED_LINE = re.compile(rb"[\t,;].{0,2000}\n")


@dataclass
class _Workbook:
    grids: list[Grid] = field(default_factory=list)
    drawings: dict[str, list[Block]] = field(default_factory=dict)
    """The text boxes and pictures on each sheet, by its name."""
    notes: list[Message] = field(default_factory=list)


def read(data: bytes, limits: Limits) -> Reading:
    """Read a workbook as a document, each sheet under its name."""
    workbook = _load(data, as_document=True)
    if workbook is None:
        return _read_other(data, limits)
    blocks = []
    for grid in workbook.grids:
        drawings = workbook.drawings.get(grid.name, [])
        if not (grid.rows or drawings):
            continue
        if len(workbook.grids) > 1 or not _DEFAULT_NAME.fullmatch(grid.name):
            blocks.append(Block("heading", grid.name, level=2))
        blocks += [Block("table", rows=grid.rows), *drawings]
    return Reading(blocks, workbook.notes)


def read_grids(data: bytes, limits: Limits) -> list[Grid]:
    """Read each sheet's cells alone, without notes and link addresses."""
    if workbook := _load(data, as_document=False):
        return workbook.grids
    if anydoc.format_from_bytes(data) == "ods":
        blocks = convert(opendocument.prepare(data, cells_only=True), "ods").blocks
    else:
        blocks = _read_other(data, limits).blocks
    return [Grid.numbered(name, rows) for name, rows in _named_tables(blocks, "")]


def _read_other(data: bytes, limits: Limits) -> Reading:
    """Read what is not Excel's own, such as the tab-separated text that systems export as .xls."""
    is_archive = data.startswith((b"PK", office.COMPOUND_FILE))
    is_known = is_archive or anydoc.format_from_bytes(data) or office.disguised_suffix(data)
    if not is_known and _DELIMITED_LINE.search(data[:8000]):
        return formats.read("misnamed.csv", data, limits)
    return office.read(data, limits)


def _load(data: bytes, *, as_document: bool) -> _Workbook | None:
    """Load a workbook in any of Excel's formats. Give None if it is in none of them."""
    if _EXCEL_2003_XML.search(data[:4000]):
        return _Workbook(list(_grids_of_excel_2003(data)))
    if anydoc.format_from_bytes(data) != "xlsx":
        return None
    if data.startswith(office.COMPOUND_FILE):
        from ragq.readers.office import workbook97

        names = workbook97.names_if_plain(data) if as_document else None
        converted = workbook97.as_xlsx(data) if names is None else None
        if converted is None:
            return _load_plain(data, names or [])
        data = converted
    package = Package(data)
    if not package.main_part().endswith(".xml"):  # the binary .xlsb
        return _load_plain(data, [])
    return _load_xlsx(package, as_document=as_document)


def _load_plain(data: bytes, names: list[str]) -> _Workbook:
    tables = _named_tables(convert(Prepared(data), "xlsx").blocks, names[0] if names else "")
    return _Workbook([Grid.numbered(name, rows) for name, rows in tables])


def _load_xlsx(package: Package, *, as_document: bool) -> _Workbook:
    """Rewrite what anydoc would miss, let it read the cells, and then finish each sheet."""
    workbook = _Workbook()
    sheets = _visible_sheets(package, workbook.notes)
    settings = package.xml(package.main_part())
    styles_part = next(iter(package.related(package.main_part(), "styles")), "")
    styles = package.xml(styles_part)
    dates = Dates(styles, attribute(settings.find("{*}workbookPr"), "date1904") in TRUE)
    if dates.patterns:
        package.write_xml(styles_part, styles)
    _spell_out_shared_texts(package, with_line_breaks=not as_document)

    symbol_fonts = _symbol_fonts(styles)
    calculates_on_load = attribute(settings.find("{*}calcPr"), "fullCalcOnLoad") in TRUE
    # Few workbooks need these two, and both are slow.
    calculated = cache(lambda: _calculated(package.original))
    shared_texts = cache(lambda: _shared_texts(package))
    for sheet in sheets:
        sheet.show_filtered_rows()
        sheet.spell_out_formatting(symbol_fonts, shared_texts)
        sheet.fill_in_results(calculated, calculates_on_load)
        if as_document:
            sheet.find_remarks()
            workbook.drawings[sheet.name] = list(sheet.drawings())
        else:
            sheet.keep_line_breaks()
        sheet.mark_rows(every_row=not as_document)
        sheet.save()
        workbook.notes += sheet.notes

    prepared = Prepared(package.saved(), workbook.notes)
    if not as_document:
        prepared.stand_ins[ord(LINE_BREAK)] = "\n"
    prepared.note_objects(sum(sheet.count_objects() for sheet in sheets))
    blocks = convert(prepared, "xlsx").blocks
    tables = dict(_named_tables(blocks, sheets[0].name if sheets else ""))
    for sheet in sheets:
        rows = tables.get(sheet.name, [])
        if dates.patterns:
            rows = [
                [dates.shown(cell) if DATE_MARK in cell else cell for cell in row] for row in rows
            ]
        workbook.grids.append(sheet.grid(rows))
    return workbook


def _visible_sheets(package: Package, notes: list[Message]) -> list[Worksheet]:
    main = package.main_part()
    parts = package.relationships(main)
    sheets = []
    for sheet in package.xml(main).iterfind("{*}sheets/{*}sheet"):
        name = " ".join(tidy(sheet.get("name", "")).split())
        if sheet.get("state", "visible") != "visible":
            notes.append(message("unread_hidden_sheet", sheet=name))
        elif part := parts.get(attribute(sheet, "id")):
            sheets.append(Worksheet(package, name, part.target))
    return sheets


def _shared_texts(package: Package) -> list[str]:
    return [
        "".join(text.text or "" for text in item.iter("{*}t"))
        for part in package.related(package.main_part(), "sharedStrings")
        for item in package.xml(part).iterfind("{*}si")
    ]


def _spell_out_shared_texts(package: Package, *, with_line_breaks: bool) -> None:
    for part in package.related(package.main_part(), "sharedStrings"):
        if with_line_breaks or has_formatted_runs(package.read(part)):
            texts = package.xml(part)
            spell_out_runs(texts)
            if with_line_breaks:
                mark_line_breaks(texts)
            package.write_xml(part, texts)


def _symbol_fonts(styles: Element) -> dict[str, str]:
    """Give the font of each style that uses a symbol font, by the style's number."""
    names = [attribute(font.find("{*}name"), "val") for font in styles.iterfind("{*}fonts/{*}font")]
    fonts = {str(number): name for number, name in enumerate(names) if is_symbol_font(name)}
    used = enumerate(style.get("fontId") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(number): fonts[font] for number, font in used if font in fonts}


def _calculated(data: bytes) -> Package | None:
    """Make a copy of the workbook in which every formula has its result, if that can be done."""
    import formualizer

    try:
        return Package(formualizer.recalculate_xlsx_bytes(data)["bytes"])
    except Exception:  # it refuses what it cannot calculate rightly, in several ways
        return None


def _named_tables(blocks: list[Block], only_name: str) -> Iterator[tuple[str, Rows]]:
    """Pair each table with the heading above it. anydoc gives a workbook's only sheet none."""
    name = only_name
    for block in blocks:
        if block.kind == "heading":
            name = block.text
        elif block.rows:
            yield name, block.rows


def _grids_of_excel_2003(data: bytes) -> Iterator[Grid]:
    """Read the XML that Excel 2003 wrote, and business systems still do."""
    for sheet in parse_xml(data).iter("{*}Worksheet"):
        rows: Rows = []
        for row in sheet.iter("{*}Row"):
            cells: list[str] = []
            for cell in row.iterfind("{*}Cell"):
                column = min(int(attribute(cell, "Index") or 0), LAST_COLUMN)
                cells += [""] * (column - 1 - len(cells))
                texts = [text for value in cell.iterfind("{*}Data") for text in value.itertext()]
                cells.append(tidy("".join(texts)).removesuffix("T00:00:00.000"))
                cells += [""] * min(int(attribute(cell, "MergeAcross") or 0), LAST_COLUMN)
            rows.append(cells)
        yield Grid.numbered(attribute(sheet, "Name"), rows)
