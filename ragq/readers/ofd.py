"""OFD, China's fixed-layout format (GB/T 33190): a zip of XML pages with positioned text."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, pairwise

from ragq.errors import Unreadable
from ragq.language import message, size
from ragq.readers.blocks import Block, Limits, Reading, picture_blocks
from ragq.readers.layout import blocks_of, page_text
from ragq.readers.margins import without_page_number
from ragq.readers.office.package import Element, Package
from ragq.readers.pieces import Box, Piece

SLACK_MM = 0.8
_PATH_STEP = re.compile(r"([A-Z])([^A-Z]*)")


def read(data: bytes, limits: Limits) -> Reading:
    package = Package(data)
    if "Encryptions.xml" in package.names():
        raise Unreadable(message("reading_locked"))
    blocks: list[Block] = []
    notes = []
    page_count = 0
    for root in package.xml("OFD.xml").iter("{*}DocRoot"):
        document = _Document(package, _resolved("", root.text))
        limits.check_pages(page_count + len(document.pages))
        for part in document.pages:
            page_count += 1
            blocks += (
                replace(block, page=page_count) for block in document.blocks(part, page_count)
            )
        if attached := document.count_attachments():
            notes.append(message("unread_objects", count=attached))
    return Reading(blocks, notes)


class _Document:
    """One of the documents in an OFD file, which nearly always has only one."""

    def __init__(self, package: Package, part: str) -> None:
        self._package, self._part = package, part
        self._root = package.xml(part)
        self.pages = [self._part_of(page) for page in self._root.iterfind("{*}Pages/{*}Page")]
        self._templates = {
            each.get("ID"): self._part_of(each) for each in self._root.iter("{*}TemplatePage")
        }
        self._images = {}
        for listed in self._root.iter("{*}DocumentRes", "{*}PublicRes"):
            index = _resolved(part, listed.text)
            resources = package.xml(index)
            folder = _resolved(index, resources.get("BaseLoc", "."))
            for media in resources.iter("{*}MultiMedia"):
                file = _resolved(f"{folder}/", media.findtext("{*}MediaFile"))
                self._images[media.get("ID")] = file

    def blocks(self, part: str, number: int) -> list[Block]:
        """Read a page together with its templates, which hold a form's labels and rules."""
        page = self._package.xml(part)
        pieces, strokes = list[Piece](), list[Box]()
        used = (each.get("TemplateID") for each in page.iter("{*}Template"))
        templates = [self._package.xml(self._templates.get(id_, "")) for id_ in used]
        for layer in [*templates, page]:
            for text in layer.iter("{*}TextObject"):
                pieces += _text(text)
            for path in layer.iter("{*}PathObject"):
                strokes += _strokes(path)
        # Text is made bold by printing it twice, a hair apart.
        distinct = {(each.text, round(each.box.left), round(each.box.top)): each for each in pieces}
        lines = page_text(list(distinct.values()), strokes, SLACK_MM).split("\n")
        if str(number) in re.findall(r"\d+", lines[-1]) and not without_page_number(lines[-1]):
            lines.pop()
        blocks = blocks_of("\n".join(lines))
        for image in page.iter("{*}ImageObject"):
            if data := self._package.read(self._images.get(image.get("ResourceID"), "")):
                blocks += picture_blocks(data)
        return blocks

    def count_attachments(self) -> int:
        lists = [_resolved(self._part, each.text) for each in self._root.iter("{*}Attachments")]
        return sum(len(self._package.xml(each).findall("{*}Attachment")) for each in lists)

    def _part_of(self, element: Element) -> str:
        return _resolved(self._part, element.get("BaseLoc"))


class _Placement:
    """Turns the points inside an object into points on the page."""

    def __init__(self, element: Element) -> None:
        self._left, self._top = _numbers(element.get("Boundary", "0 0"))[:2]
        self._matrix = _numbers(element.get("CTM", "1 0 0 1 0 0"))
        across, down = map(abs, self._matrix[:2])
        self.is_slanted = min(across, down) > 0.05 * max(across, down)

    def box(self, left: float, top: float, right: float, bottom: float) -> Box:
        a, b, c, d, e, f = self._matrix
        corners = [(left, top), (right, bottom)]
        xs = sorted(self._left + a * x + c * y + e for x, y in corners)
        ys = sorted(self._top + b * x + d * y + f for x, y in corners)
        return Box(xs[0], ys[0], xs[1], ys[1])


def _text(element: Element) -> Iterator[Piece]:
    """Yield an object's text, in a new piece wherever it jumps. A slanted watermark has none."""
    placement, height = _Placement(element), float(element.get("Size", 3))
    x = y = 0.0
    for code in [] if placement.is_slanted else element.iterfind("{*}TextCode"):
        text = code.text or ""
        x, y = float(code.get("X", x)), float(code.get("Y", y))
        widths = [height * (size(character) + 1) / 4 for character in text]
        steps = _steps(code.get("DeltaX", ""), len(text))
        drops = _steps(code.get("DeltaY", ""), len(text))
        xs = list(accumulate([*steps, *widths[len(steps) :]], initial=x))
        ys = list(accumulate([*drops, *[0.0] * (len(text) - len(drops))], initial=y))
        jumps = [
            i
            for i in range(1, len(text))
            if abs(ys[i] - ys[i - 1]) > height / 2 or not 0 <= xs[i] - xs[i - 1] < 2 * height
        ]
        for start, end in pairwise([0, *jumps, len(text)]):
            if text[start:end].strip():
                right = xs[end - 1] + widths[end - 1]
                top, bottom = ys[start] - 0.85 * height, ys[start] + 0.15 * height
                yield Piece(text[start:end], placement.box(xs[start], top, right, bottom))


def _steps(listed: str, most: int) -> list[float]:
    """Read the steps from each character to the next, where "g 3 5" is short for "5 5 5"."""
    steps: list[float] = []
    words = iter(listed.split())
    for word in words:
        times = min(int(next(words, 0)), most - len(steps)) if word == "g" else 1
        steps += [float(next(words, 0) if word == "g" else word)] * times
    return steps[:most]


def _strokes(element: Element) -> Iterator[Box]:
    placement = _Placement(element)
    start = here = (0.0, 0.0)
    for command, operands in _PATH_STEP.findall(element.findtext("{*}AbbreviatedData") or ""):
        numbers = _numbers(operands)
        there = (numbers[-2], numbers[-1]) if len(numbers) >= 2 else start
        if command in "LC":  # a line, or the line that closes a shape
            yield placement.box(*here, *there)
        elif command in "MS":
            start = there
        here = there


def _numbers(text: str) -> list[float]:
    return [float(each) for each in text.split()]


def _resolved(referring_part: str, location: str | None) -> str:
    path = posixpath.join("/", posixpath.dirname(referring_part), (location or "").strip())
    return posixpath.normpath(path).lstrip("/")
