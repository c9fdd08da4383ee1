"""Find what needs OCR in a PDF: scanned pages, and pictures on pages that also have text."""

import hashlib
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Literal

import pypdfium2
from liteparse.types import PageComplexityStats, ParsedPage
from pypdfium2 import raw

from ragq.language import han_count
from ragq.readers.blocks import Picture, is_icon
from ragq.readers.pdf.characters import Viewport
from ragq.readers.pieces import Box, Piece

if TYPE_CHECKING:
    from PIL.Image import Image

WATERMARK_CHARACTERS = 200
"""A scan may carry this much real text, as a stamp or a watermark."""
MAX_PIXELS = 60_000_000
MIN_VOWEL_SHARE = 0.15

Scan = Literal["drawn", "garbled"]
"""Why a page needs OCR: its words are only drawn, or the text behind them is nonsense."""


@dataclass(frozen=True)
class Source:
    """The content of a PDF file, and its hash."""

    data: bytes
    digest: str


def may_be_scan(page: ParsedPage) -> bool:
    """Tell, cheaply, whether a page has little text or text that does not look like words."""
    if _distinct_characters(page) < WATERMARK_CHARACTERS:
        return True
    text = "".join([item.text for item in page.text_items]).lower()
    is_mostly_figures = sum(map(text.count, "0123456789")) > len(text) / 2
    has_few_vowels = sum(map(text.count, "aeiou")) < MIN_VOWEL_SHARE * len(text.replace(".", ""))
    return has_few_vowels and not is_mostly_figures and not han_count(text)


def scan_kind(page: ParsedPage, measures: PageComplexityStats) -> Scan | None:
    if measures.is_garbled and not han_count(page.text):  # figures in Chinese are a false alarm
        return "garbled"
    is_drawn = measures.full_page_image or measures.image_coverage > 0.4
    is_drawn = is_drawn or "vector-text" in measures.reasons
    if not page.text_items and measures.image_block_count:
        return "drawn"
    return "drawn" if is_drawn and _distinct_characters(page) < WATERMARK_CHARACTERS else None


def _distinct_characters(page: ParsedPage) -> int:
    return sum(map(len, {item.text for item in page.text_items}))  # a watermark may be tiled


def whole_page(source: Source, number: int, scan: Scan) -> Picture:
    load = partial(_rendered, source.data, number, with_text=scan == "garbled")
    return Picture(f"{source.digest}:{number}", load, is_page=True)


def on_page(
    source: Source, number: int, page: pypdfium2.PdfPage, pieces: list[Piece]
) -> Iterator[tuple[Box, Picture]]:
    """Yield the pictures of a page that has text, each with its place."""
    for index, image in enumerate(_images(page)):
        box = _box_of(image, page)
        if is_icon(*image.get_px_size()) or is_icon(2 * box.width, 2 * box.height):
            continue
        # A picture with much text over it is a background, or a scan that has been read already.
        if sum(len(text) for text, place in pieces if box.holds(place)) < WATERMARK_CHARACTERS:
            key = hashlib.sha256(image.get_data()).hexdigest()
            yield box, Picture(key, partial(_extracted, source.data, number, index))


def _images(page: pypdfium2.PdfPage) -> list[pypdfium2.PdfImage]:
    # Wrapping each object of a page is slow, and most pages have no picture.
    handle, kind_of, object_at = page.raw, raw.FPDFPageObj_GetType, raw.FPDFPage_GetObject
    kinds = {kind_of(object_at(handle, i)) for i in range(raw.FPDFPage_CountObjects(handle))}
    if kinds.isdisjoint([raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_FORM]):
        return []
    return list(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))


def _box_of(image: pypdfium2.PdfImage, page: pypdfium2.PdfPage) -> Box:
    bounds, container = image.get_bounds(), image.container
    while container is not None:
        bounds, container = container.get_matrix().on_rect(*bounds), container.container
    return Viewport(page).box(*bounds)


def _extracted(data: bytes, number: int, index: int) -> "Image":
    with pypdfium2.PdfDocument(data) as document:
        page = document[number - 1]
        image: Image = _images(page)[index].get_bitmap(render=True).to_pil().copy()
        return image.rotate(-page.get_rotation(), expand=True)


def _rendered(data: bytes, number: int, *, with_text: bool) -> "Image":
    """Draw a page. Its real text has been read, and would only get in the way of OCR."""
    with pypdfium2.PdfDocument(data) as document:
        page = document[number - 1]
        for text in [] if with_text else page.get_objects([raw.FPDF_PAGEOBJ_TEXT]):
            raw.FPDFPageObj_SetIsActive(text, False)
        short, long = sorted(page.get_size())
        # A very long page, such as a saved web page, is still drawn wide enough to be read.
        scale = max(2000 / long, min(1000 / short, math.sqrt(MAX_PIXELS / (short * long))))
        image: Image = page.render(scale=scale).to_pil()
        return image.convert("RGB")
