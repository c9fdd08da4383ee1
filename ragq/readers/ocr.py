"""Text from pictures of pages, in Chinese and English."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageOps

from ragq.readers.blocks import Limits, Reading

LONG_SIDE = 2000
SURE = 0.9


class _Line(NamedTuple):
    text: str
    score: float
    left: float
    top: float
    right: float
    bottom: float


def read_image(path: Path, limits: Limits) -> Reading:
    with Image.open(path) as image:
        pages = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
    limits.check_pages(pages)
    return Reading([], list(range(1, pages + 1)))


def recognise_page(path: Path, page: int) -> str:
    image = _picture(path, page)
    lines = _lines(image)
    tall = sum(len(line.text) for line in lines if line.bottom - line.top > line.right - line.left)
    if tall > sum(len(line.text) for line in lines) / 2:
        lines = max((_lines(image.rotate(turn, expand=True)) for turn in (90, 270)), key=_legible)
    elif _legible(lines) < sum(len(line.text) for line in lines) / 2:
        lines = max(lines, _lines(image.rotate(180)), key=_legible)
    return "\n".join(_join_rows(column) for column in _columns(lines))


def _picture(path: Path, page: int) -> Image.Image:
    if path.suffix.lower() == ".pdf":
        import pypdfium2

        with open(path, "rb") as file, pypdfium2.PdfDocument(file) as document:
            sheet = document[page - 1]
            rendered: Image.Image = sheet.render(scale=LONG_SIDE / max(sheet.get_size())).to_pil()
            return rendered.convert("RGB")
    with Image.open(path) as image:
        image.seek(page - 1)
        upright = ImageOps.exif_transpose(image).convert("RGBA")
    return Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright).convert("RGB")


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    # Turning whole pages, as above, keeps lines in order; turning single lines would not.
    return RapidOCR(
        params={"Global.log_level": "critical", "Global.use_cls": False, "Global.text_score": 0.0}
    )


def _lines(image: Image.Image) -> list[_Line]:
    found = _engine()(image)
    if not getattr(found, "txts", None):
        return []
    return [
        _Line(text, score, *np.min(box, axis=0), *np.max(box, axis=0))
        for text, score, box in zip(found.txts, found.scores, found.boxes, strict=True)
    ]


def _legible(lines: list[_Line]) -> int:
    return sum(len(line.text) for line in lines if line.score > SURE)


def _columns(lines: list[_Line]) -> list[list[_Line]]:
    """Two columns where most lines fill one half of the text's width. A table's cells do not."""
    lines = [line for line in lines if line.score > 0.5]
    if not lines:
        return []
    left = min(line.left for line in lines)
    right = max(line.right for line in lines)
    middle, width = (left + right) / 2, right - left
    halves = [line for line in lines if line.right < middle or line.left > middle]
    if sum(line.right - line.left > 0.4 * width for line in halves) < max(len(lines) / 2, 10):
        return [lines]
    return [[x for x in lines if x.left < middle], [x for x in lines if x.left >= middle]]


def _join_rows(lines: list[_Line]) -> str:
    rows: list[list[_Line]] = []
    for line in sorted(lines, key=lambda line: line.top + line.bottom):
        if rows and rows[-1][0].top < (line.top + line.bottom) / 2 < rows[-1][0].bottom:
            rows[-1].append(line)
        else:
            rows.append([line])
    return "\n".join(" ".join(x.text for x in sorted(row, key=lambda x: x.left)) for row in rows)
