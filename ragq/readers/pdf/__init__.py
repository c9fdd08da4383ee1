"""PDF. liteparse gives the text and its layout; pdfium finds the pictures and checks the text."""

import ctypes
import hashlib
import math
from functools import cache
from itertools import groupby
from pathlib import Path

import liteparse
import pypdfium2
from liteparse.types import ParsedPage

from ragq.errors import Unreadable
from ragq.language import message
from ragq.readers.blocks import Block, Limits, Reading
from ragq.readers.margins import running_lines
from ragq.readers.pdf import pictures
from ragq.readers.pdf.continued import join_unruled_tables
from ragq.readers.pdf.page import Page

PAGES_AT_ONCE = 100
FRONT_PAGES = 3


def read(data: bytes, limits: Limits) -> Reading:
    _hide_system_fonts()
    with _opened(data) as document:
        count = len(document)
        limits.check_pages(count)
        source = pictures.Source(data, hashlib.sha256(data).hexdigest())
        blocks: list[Block] = []
        repeated: dict[str, int] = {}  # the words that recur on pages, and the first to have them
        # Parts keep memory flat. They are even, so that each is long enough to show its headers.
        step = math.ceil(count / math.ceil(count / PAGES_AT_ONCE))
        for first in range(1, count + 1, step):
            numbers = range(first, min(first + step, count + 1))
            blocks += _read_pages(document, source, numbers, repeated)
        attached = document.count_attachments()
    notes = [message("unread_objects", count=attached)] if attached else []
    return Reading(_with_repeated_words(blocks, repeated), notes)


def _opened(data: bytes) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
            raise Unreadable(message("reading_locked")) from error
        raise


@cache
def _hide_system_fonts() -> object:
    """Start liteparse's own copy of pdfium with our font folder in place of the machine's.

    For a font that a file does not embed, pdfium takes one of the machine's, and liteparse then
    looks the file's character codes up in that font: with Noto CJK, 900 becomes 500. liteparse
    has no option for this, but pdfium keeps the settings with which it was first started.

    With no Chinese font at all, pdfium would drop each character that is drawn by itself, for
    having no size. So the folder has box.ttf, which claims the East Asian code pages and draws
    one box for every character, through a many-to-one character map, which liteparse ignores.
    """
    (library,) = Path(liteparse.__file__).parent.glob("*pdfium.*")
    folder = ctypes.create_string_buffer(bytes(Path(__file__).with_name("fonts")))
    pointer = ctypes.POINTER(ctypes.c_char)
    folders = (pointer * 2)(ctypes.cast(folder, pointer))
    settings = pypdfium2.raw.FPDF_LIBRARY_CONFIG(version=2, m_pUserFontPaths=folders)
    ctypes.CDLL(str(library)).FPDF_InitLibraryWithConfig(ctypes.byref(settings))
    return folders  # the cache keeps it alive, since pdfium may go on pointing to it


def _parser(numbers: range | list[int], *, has_form: bool = False) -> liteparse.LiteParse:
    return liteparse.LiteParse(
        ocr_enabled=False,
        quiet=True,
        image_mode="off",
        extract_blocks=True,
        extract_links=True,
        extract_annotations=True,
        extract_form_fields=has_form,
        extract_vector_graphics=True,
        skip_diagonal_text=True,
        # Its own rule would delete first lines that differ only in their figures.
        keep_headers_footers=True,
        max_pages=numbers[-1],
        target_pages=",".join(map(str, numbers)),
    )


def _read_pages(
    document: pypdfium2.PdfDocument,
    source: pictures.Source,
    numbers: range,
    repeated: dict[str, int],
) -> list[Block]:
    """Read some of the pages, and add their headers, footers and watermarks to `repeated`."""
    parsed = _parser(numbers, has_form=bool(document.get_formtype())).parse(source.data).pages
    scans = _scans(source, parsed)
    pages = []
    for layout in parsed:
        drawn = document[layout.page_num - 1]
        pages.append(Page(layout, drawn, source, scans.get(layout.page_num)))
        drawn.close()
        for words in filter(None, pages[-1].text.set_aside):
            repeated.setdefault(words, layout.page_num)

    by_number = {page.number: page for page in pages}
    edge_lines = [line for page in pages for line in page.edge_lines()]
    running = sorted(running_lines(edge_lines, len(pages)), key=lambda each: each[0].page)
    for number, on_page in groupby(running, key=lambda each: each[0].page):
        for words in by_number[number].remove_running(list(on_page)):
            repeated.setdefault(words, number)
    join_unruled_tables(pages)
    return [block for page in pages for block in page.blocks()]


def _scans(source: pictures.Source, pages: list[ParsedPage]) -> dict[int, pictures.Scan]:
    """Find the pages that need OCR as a whole. Only doubtful ones are measured, as that is slow."""
    doubtful = {page.page_num: page for page in pages if pictures.may_be_scan(page)}
    if not doubtful:
        return {}
    measures = _parser(list(doubtful)).is_complex(source.data)
    scans = {
        each.page_number: pictures.scan_kind(doubtful[each.page_number], each) for each in measures
    }
    return {number: kind for number, kind in scans.items() if kind}


def _with_repeated_words(blocks: list[Block], repeated: dict[str, int]) -> list[Block]:
    """Write each header, footer and watermark once, near the top of the first page that has it.

    One that starts on the front pages is about the whole document, and goes under its title.
    """
    headings = {block.text for block in blocks if block.kind == "heading"}
    waiting: dict[int, list[str]] = {}
    for words, page in repeated.items():
        if words not in headings:
            waiting.setdefault(page if page > FRONT_PAGES else 0, []).append(words)
    result: list[Block] = []
    for block in blocks:
        if waiting and block.page and block.kind != "heading":
            is_first_on_page = not result or result[-1].page != block.page
            for page in [each for each in waiting if each <= block.page]:
                if page == 0 or not is_first_on_page:  # a page's first block may finish another
                    text = "\n".join(waiting.pop(page))
                    result.append(Block("paragraph", text, page=block.page, follows_on=False))
        result.append(block)
    for page, lines in waiting.items():
        result.append(Block("paragraph", "\n".join(lines), page=page or 1, follows_on=False))
    return result
