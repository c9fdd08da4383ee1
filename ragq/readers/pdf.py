"""PDF: text and tables from liteparse's layout; scanned pages are left for OCR."""

import math
from collections.abc import Iterator
from pathlib import Path

import pypdfium2
from liteparse import LiteParse
from liteparse.types import LayoutBlock, ParsedPage

from ragq.errors import Unreadable
from ragq.language import han_count
from ragq.readers.blocks import PASSWORD, Block, Limits, Reading, unwrap
from ragq.readers.markdown import inline_text

PAGES_AT_ONCE = 100
WATERMARK_CHARACTERS = 200


def read(path: Path, limits: Limits) -> Reading:
    blocks: list[Block] = []
    scanned = []
    for page in _pages(path, limits):
        if _is_scan(page):
            scanned.append(page.page_num)
        for layout in page.blocks or []:
            if layout.rows or layout.header:
                blocks.append(Block("table", rows=_rows(layout, page, blocks), page=page.page_num))
            elif layout.text or layout.lines:
                blocks.append(_text(layout, page.page_num))
    return Reading(blocks, scanned)


def _pages(path: Path, limits: Limits) -> Iterator[ParsedPage]:
    data = path.read_bytes()
    try:
        with pypdfium2.PdfDocument(data) as document:
            count = len(document)
    except pypdfium2.PdfiumError as error:
        if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
            raise Unreadable(PASSWORD) from error
        raise
    limits.check_pages(count)
    # Parts keep memory flat; even parts are each long enough to show their running headers.
    step = math.ceil(count / math.ceil(count / PAGES_AT_ONCE))
    for first in range(1, count + 1, step):
        parser = LiteParse(
            ocr_enabled=False,
            quiet=True,
            image_mode="off",
            extract_links=False,
            extract_blocks=True,
            include_complexity=True,
            max_pages=count,
            target_pages=f"{first}-{min(first + step - 1, count)}",
        )
        yield from parser.parse(data).pages


def _is_scan(page: ParsedPage) -> bool:
    """Mostly picture or outlines, with no more text than a watermark; or text with no meaning."""
    found = page.complexity
    assert found
    if found.is_garbled and not han_count(page.text):  # Chinese with many figures is a false alarm
        return True
    drawn = found.full_page_image or found.image_coverage > 0.4 or "vector-text" in found.reasons
    distinct = {item.text for item in page.text_items}  # a watermark may be tiled
    if not distinct:
        return drawn or found.image_block_count > 0
    return drawn and sum(map(len, distinct)) < WATERMARK_CHARACTERS


def _text(layout: LayoutBlock, page: int) -> Block:
    text = unwrap(inline_text(layout.text)) if layout.text else "\n".join(layout.lines or [])
    if layout.kind == "heading":
        return Block("heading", text, layout.level or 1, page=page)
    if layout.kind == "list_item":
        return Block("item", f"{layout.marker or '-'} {text}", page=page)
    return Block("paragraph", text, page=page)


def _rows(layout: LayoutBlock, page: ParsedPage, before: list[Block]) -> list[list[str]]:
    cells = ([layout.header] if layout.header else []) + (layout.rows or [])
    rows = [[unwrap(inline_text(cell.text)) for cell in row] for row in cells]
    if not layout.header and before and before[-1].page == page.page_num - 1 and before[-1].rows:
        header = before[-1].rows[0]
        if len(header) == len(rows[0]) and header != rows[0]:  # the same table, carried over
            return [header, *rows]
    return rows
