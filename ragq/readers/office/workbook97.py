"""Excel 97 (.xls, .et): copy a workbook into .xlsx if it holds more than anydoc would read."""

import io
import struct
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import xlrd

from ragq.readers.inline import in_symbol_font, is_symbol_font, raised
from ragq.readers.office.dates import pattern_for

# The kinds of record, from Microsoft's [MS-XLS].
_NOTE, _LINK, _ROW, _COLUMNS, _FILTER, _SHEET_END = 0x1C, 0x1B8, 0x208, 0x7D, 0x9D, 0x0A
_ROW_FLAGS, _ROW_IS_HIDDEN, _COLUMN_FLAGS, _COLUMN_IS_HIDDEN = 12, 0x20, 8, 0x01
_FIRST_CUSTOM_FORMAT = 164


def names_if_plain(data: bytes) -> list[str] | None:
    """Name the sheets, if the workbook has only what anydoc reads rightly, as most do."""
    book = _open(data)
    if book is None:
        return []
    if (
        any(book._sheet_visibility)
        or any(font.escapement == 1 or is_symbol_font(font.name) for font in book.font_list)
        or any(pattern_for(*_format_of(book, style)) for style in book.xf_list)
        or any(_is_special(book.mem, *record) for record in _records(book, book.base))
    ):
        return None
    return list(book.sheet_names())


def as_xlsx(data: bytes) -> bytes | None:
    """Copy the cells, with their formats, notes and links. Give None if xlrd cannot read them."""
    import xlsxwriter

    book = _open(data)
    if book is None:
        return None
    copy = xlsxwriter.Workbook(out := io.BytesIO(), {"in_memory": True, "date_1904": book.datemode})
    styles = []
    for style in book.xf_list:
        format_id, code = _format_of(book, style)
        styles.append(copy.add_format({"num_format": code or format_id}))
    sheets = [copy.add_worksheet(name) for name in book.sheet_names()]
    for number, sheet in enumerate(sheets):
        source = book.sheet_by_index(number)
        records = _records(book, book._sh_abs_posn[number], until=_SHEET_END)
        if any(kind == _FILTER for kind, _ in records):
            sheet.autofilter(0, 0, 0, 0)
        _copy_layout(source, sheet)
        _copy_cells(book, source, sheet, styles)
        if source.visibility:
            sheet.hide()
        else:
            sheet.activate()  # the active sheet cannot be hidden
    copy.close()
    return out.getvalue()


def _open(data: bytes) -> Any:
    try:
        return xlrd.open_workbook(
            file_contents=data, formatting_info=True, on_demand=True, logfile=io.StringIO()
        )
    except Exception:  # anydoc reads it as it is, or says why it cannot
        return None


def _format_of(book: Any, style: Any) -> tuple[int, str]:
    """Give the number of a style's format, and its code unless it is built in."""
    is_custom = style.format_key >= _FIRST_CUSTOM_FORMAT and style.format_key in book.format_map
    return style.format_key, book.format_map[style.format_key].format_str if is_custom else ""


def _records(book: Any, start: int, until: int | None = None) -> Iterator[tuple[int, int]]:
    """Yield the kind of each record from an offset on, and the offset of its content."""
    stream, end = book.mem, book.base + book.stream_len
    while start + 4 <= end:
        kind, length = struct.unpack_from("<HH", stream, start)
        if kind == until:
            return
        if kind in (_NOTE, _LINK, _ROW, _COLUMNS, _FILTER):
            yield kind, start + 4
        start += 4 + length


def _is_special(stream: bytes, kind: int, offset: int) -> bool:
    if kind == _ROW:
        return bool(stream[offset + _ROW_FLAGS] & _ROW_IS_HIDDEN)
    if kind == _COLUMNS:
        return bool(stream[offset + _COLUMN_FLAGS] & _COLUMN_IS_HIDDEN)
    return kind in (_NOTE, _LINK)


def _copy_layout(source: Any, sheet: Any) -> None:
    for number, row in source.rowinfo_map.items():
        if row.hidden:
            sheet.set_row(number, options={"hidden": True, "level": row.outline_level})
    for number, column in source.colinfo_map.items():
        if column.hidden:
            sheet.set_column(
                number, number, options={"hidden": True, "level": column.outline_level}
            )
    for top, below, left, beyond in source.merged_cells:
        sheet.merge.append([top, left, below - 1, beyond - 1])
    for (row, column), note in source.cell_note_map.items():
        sheet.write_comment(row, column, note.text)
    for link in source.hyperlink_list:
        if link.type == "url" and link.url_or_path.startswith(("http", "ftp", "mailto:")):
            sheet.write_url(link.frowx, link.fcolx, link.url_or_path)


def _copy_cells(book: Any, source: Any, sheet: Any, styles: list[Any]) -> None:
    for row in range(source.nrows):
        for column, cell in enumerate(source.row(row)):
            if cell.ctype == xlrd.XL_CELL_TEXT:
                runs = source.rich_text_runlist_map.get((row, column), [])
                first_run = (0, book.xf_list[cell.xf_index].font_index)
                sheet.write_string(row, column, _spelt_out(book, cell.value, [first_run, *runs]))
            elif cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
                sheet.write_number(row, column, cell.value, styles[cell.xf_index])
            elif cell.ctype == xlrd.XL_CELL_BOOLEAN:
                sheet.write_boolean(row, column, bool(cell.value))
            elif cell.ctype == xlrd.XL_CELL_ERROR:
                sheet.write_string(row, column, xlrd.error_text_from_code.get(cell.value, ""))


def _spelt_out(book: Any, text: str, runs: list[tuple[int, int]]) -> str:
    """Spell out a cell's raised parts and symbols. A run is where a font starts, and its number."""
    parts = []
    for (start, number), (end, _) in pairwise([*runs, (len(text), 0)]):
        font = book.font_list[min(number, len(book.font_list) - 1)]
        shown = in_symbol_font(text[start:end], font.name)
        parts.append(raised(shown) if font.escapement == 1 else shown)
    return "".join(parts)
