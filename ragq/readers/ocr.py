"""Read the text in a picture, in Chinese and English."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from statistics import median
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from ragq.readers.blocks import Picture
from ragq.readers.layout import page_text
from ragq.readers.pieces import Box, Piece

LONG_SIDE = 2000
"""The engine shrinks a picture to this many pixels, so a much longer one is read in strips."""
SHORT_SIDE, MAX_ENLARGEMENT = 736, 2
DOUBTFUL, SURE = 0.5, 0.9
MIN_SKEW_DEGREES = 0.1


@dataclass(frozen=True)
class _Found:
    """A line of text, or a cell's part of one."""

    text: str
    score: float
    corners: NDArray[Any]
    """Four points, clockwise from the top left."""

    @property
    def box(self) -> Box:
        left, top = self.corners.min(axis=0).tolist()
        right, bottom = self.corners.max(axis=0).tolist()
        return Box(left, top, right, bottom)


def text_of(picture: Picture) -> str | None:
    """Read a picture. Give None if it cannot be decoded, or has writing that is illegible."""
    try:
        image = _enlarged(_on_white(picture.load()))
    except Exception:  # each decoder fails in its own way
        return None
    image, found = _upright(image)
    # A single doubtful character is usually a part of a photograph or a drawing.
    legible = [each for each in found if each.score > (DOUBTFUL if len(each.text) > 1 else SURE)]
    if not legible:
        return None if len(found) >= 3 else ""
    grey, legible = _straightened(np.asarray(image.convert("L")), legible)
    text_height = median(each.box.height for each in legible)
    strokes = list(_strokes(grey, text_height))
    pieces = [piece for each in legible for piece in _cut_at_strokes(each, strokes, grey)]
    return page_text(pieces, strokes, slack=text_height / 3)


def _on_white(image: Image.Image) -> Image.Image:
    upright = ImageOps.exif_transpose(image)
    if not upright.has_transparency_data:
        return upright.convert("RGB")
    paper = Image.new("RGBA", upright.size, "white")
    return Image.alpha_composite(paper, upright.convert("RGBA")).convert("RGB")


def _enlarged(image: Image.Image) -> Image.Image:
    """Enlarge a small picture, in which the letters may be too small to be found."""
    scale = min(MAX_ENLARGEMENT, SHORT_SIDE / min(image.size), LONG_SIDE / max(image.size))
    return ImageOps.scale(image, scale) if scale > 1 else image


def _upright(image: Image.Image) -> tuple[Image.Image, list[_Found]]:
    """Read the image, and read it again turned if it seems to lie on its side or its head."""
    found = _find(image)
    characters = sum(len(each.text) for each in found)
    in_tall_boxes = sum(len(each.text) for each in found if each.box.height > each.box.width)
    if in_tall_boxes > characters / 2:
        tries, turns = [], [90, 270]
    elif _sure_characters(found) < characters / 2:
        tries, turns = [(image, found)], [180]
    else:
        return image, found
    for turn in turns:
        turned = image.rotate(turn, expand=True)
        tries.append((turned, _find(turned)))
    return max(tries, key=lambda attempt: _sure_characters(attempt[1]))


def _sure_characters(found: list[_Found]) -> int:
    return sum(len(each.text) for each in found if each.score > SURE)


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.text_score": 0.0,
            # Turning whole pages keeps lines in order; turning single lines would not.
            "Global.use_cls": False,
            # By default a thin banner is blown up until it costs more than a page.
            "Det.limit_side_len": 64,
        }
    )


def _find(image: Image.Image) -> list[_Found]:
    found = []
    for top, bottom in pairwise(_strip_edges(image)):
        strip = image.crop((0, top, image.width, bottom))
        darkest, lightest = strip.convert("L").getextrema()
        result = _engine()(strip, use_det=True) if darkest != lightest else None
        if result and getattr(result, "txts", None):
            for text, score, corners in zip(result.txts, result.scores, result.boxes, strict=True):
                found.append(_Found(text.strip(), score, corners + np.array([0, top])))
    return [each for each in found if each.text]


def _strip_edges(image: Image.Image) -> list[int]:
    """Choose where to cut a long screenshot: at the emptiest rows, so that no line is cut."""
    strip_height = max(LONG_SIDE, round(1.5 * image.width))
    if image.height <= 1.25 * strip_height:
        return [0, image.height]
    grey = np.asarray(image.convert("L"))
    ink = cv2.absdiff(grey[:, 1:], grey[:, :-1]).sum(axis=1) if image.width > 1 else grey[:, 0]
    ink_nearby = np.convolve(ink, np.ones(9), "same")
    edges = [0]
    while image.height - edges[-1] > strip_height:
        first = edges[-1] + strip_height * 3 // 4
        edges.append(first + int(ink_nearby[first : edges[-1] + strip_height].argmin()))
    return [*edges, image.height]


def _straightened(grey: NDArray[Any], found: list[_Found]) -> tuple[NDArray[Any], list[_Found]]:
    """Turn a page that was scanned askew, and its text with it, until the lines are level."""
    tops = [
        each.corners[1] - each.corners[0] for each in found if each.box.width > 4 * each.box.height
    ]
    skew = median(math.degrees(math.atan2(dy, dx)) for dx, dy in tops) if tops else 0
    height, width = grey.shape
    if abs(skew) < MIN_SKEW_DEGREES or height > 3 * width:
        return grey, found
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), skew, 1)
    turned = [
        _Found(each.text, each.score, each.corners @ turn[:, :2].T + turn[:, 2]) for each in found
    ]
    return cv2.warpAffine(grey, turn, (width, height), borderMode=cv2.BORDER_REPLICATE), turned


def _strokes(grey: NDArray[Any], text_height: float) -> Iterator[Box]:
    """Find the level and upright lines that are longer than any stroke of a character."""
    ink = cv2.adaptiveThreshold(
        grey, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 15, 12
    )
    for is_level, length in ((True, round(3 * text_height)), (False, round(1.3 * text_height))):
        along, across = ((1, length), (3, 1)) if is_level else ((length, 1), (1, 3))
        # Thickened, a thin line stays unbroken where it steps from one row of pixels to the next.
        thick = cv2.dilate(ink, np.ones(across, np.uint8))
        lines = cv2.morphologyEx(thick, cv2.MORPH_OPEN, np.ones(along, np.uint8))
        contours, _ = cv2.findContours(lines, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        for left, top, width, height in map(cv2.boundingRect, contours):
            x, y = left + width / 2, top + height / 2
            yield Box(left, y, left + width, y) if is_level else Box(x, top, x, top + height)


def _cut_at_strokes(found: _Found, strokes: list[Box], grey: NDArray[Any]) -> Iterator[Piece]:
    """Where the engine took neighbouring cells for one line, read each of them again."""
    box = found.box
    reach = box.height / 2
    cuts = sorted(
        stroke.left
        for stroke in strokes
        if stroke.height > 1.5 * box.height
        and box.left + reach < stroke.left < box.right - reach
        and stroke.top < box.top < box.bottom < stroke.bottom + reach
    )
    if not cuts:
        yield Piece(found.text, box)
        return
    for left, right in pairwise([box.left - 2, *cuts, box.right + 2]):
        part = grey[max(int(box.top), 0) : int(box.bottom), max(int(left) + 2, 0) : int(right) - 1]
        result = _engine()(Image.fromarray(part), use_det=False) if min(part.shape) > 4 else None
        if result and result.txts and result.scores[0] > DOUBTFUL:
            yield Piece(result.txts[0].strip(), box._replace(left=left + 2, right=right - 2))
