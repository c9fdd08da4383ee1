"""Check liteparse's text against the characters that pdfium sees on the page.

Some programs make text bold by printing it twice. liteparse then doubles the letters, or drops the
rest of the line. It also drops slanted text and the signs of symbol fonts, and misses exponents.
"""

import ctypes
import math
import re
from collections import defaultdict
from collections.abc import Iterator

import pypdfium2
from pypdfium2 import raw

from ragq.readers.inline import PRIVATE_SYMBOL, raised, without_private_symbols
from ragq.readers.pieces import Box, Piece

SAME_PLACE = 0.12
"""Two like characters closer than this share of their height are one, printed twice."""
_HYPHENS_AT_BREAK = "\x02\ufffe"
_WORD = re.compile(r"[^\W_]+")
_UNSPACED = re.compile(r"\S+")
_FIGURE = re.compile(r"\d\d*+(?:(?:\r\n)?[-−+]\d+|\r\n\d+|(?<=\d\d))")
_DOUBLED = re.compile(r"(\w)\1")


class Viewport:
    """Turns pdfium's coordinates into liteparse's: from the top left of the page as it is shown."""

    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self._bounds, self._turns = page.get_bbox(), page.get_rotation() // 90

    def box(self, left: float, bottom: float, right: float, top: float) -> Box:
        page_left, page_bottom, page_right, page_top = self._bounds
        box = Box(left - page_left, page_top - top, right - page_left, page_top - bottom)
        width, height = page_right - page_left, page_top - page_bottom
        for _ in range(self._turns):
            box = Box(height - box.bottom, box.left, height - box.top, box.right)
            width, height = height, width
        return box


class Characters:
    """The characters of one page, in the order in which they are drawn."""

    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self._viewport, self._textpage = Viewport(page), page.get_textpage()
        self._handle = self._textpage.raw
        self._text: str = self._textpage.get_text_range()
        count = self._textpage.count_chars()
        if len(self._text) != count:  # it left some out, so that its offsets are not theirs
            codes = (raw.FPDFText_GetUnicode(self._handle, index) for index in range(count))
            self._text = "".join(chr(code) if code < 0x110000 else " " for code in codes)

    def symbols(self) -> dict[int, str]:
        """Give the sign for each private character on the page, going by its font."""
        signs = {}
        for found in PRIVATE_SYMBOL.finditer(self._text):
            name = ctypes.create_string_buffer(256)
            raw.FPDFText_GetFontInfo(self._handle, found.start(), name, len(name), None)
            signs[ord(found[0])] = without_private_symbols(found[0], name.value.decode("latin-1"))
        return signs

    def missing_from(self, pieces: list[Piece]) -> list[int]:
        """List the offsets of the words that no piece has, and in whose place none stands."""
        kept = " ".join([piece.text for piece in pieces]).split()
        joined = "".join(kept)
        strays = set(self._text.split()).difference(kept)
        words = {word for stray in strays for word in _WORD.findall(stray) if word not in joined}
        missing = []
        for index in map(self._text.find, words):
            place = self._box(index)
            if self.is_slanted(index) or not any(piece.box.holds(place) for piece in pieces):
                missing.append(index)
        return missing

    def is_slanted(self, index: int) -> bool:
        degrees = math.degrees(raw.FPDFText_GetCharAngle(self._handle, index)) % 90
        if not 2 < degrees < 88:
            return False
        # Sheared letters, a false italic, have an angle too; but their baseline is level.
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self._handle, index, matrix)
        return bool(2 < math.degrees(math.atan2(matrix.b, matrix.a)) % 90 < 88)

    def slanted_lines(self) -> list[str]:
        """List the distinct lines of slanted text: a watermark, or a chart's labels."""
        lines = []
        for line in re.finditer(r"[^\r\n]+", self._text):
            words = _UNSPACED.finditer(self._text, *line.span())
            lines.append(" ".join(word[0] for word in words if self.is_slanted(word.start())))
        return list(dict.fromkeys(filter(None, lines)))

    def has_doubled_letters(self) -> bool:
        """Tell whether some pair of like letters stands in one place."""
        first, second = raw.FS_RECTF(), raw.FS_RECTF()
        for pair in _DOUBLED.finditer(self._text):
            raw.FPDFText_GetLooseCharBox(self._handle, pair.start(), first)
            raw.FPDFText_GetLooseCharBox(self._handle, pair.start() + 1, second)
            distance = abs(first.left - second.left) + abs(first.top - second.top)
            if distance < SAME_PLACE * (first.top - first.bottom) and self._are_two(pair.start()):
                return True
        return False

    def exponents(self) -> Iterator[tuple[Box, str, str]]:
        """Yield each figure that ends in raised digits: its place, as it was read, and as shown."""
        x, y = ctypes.c_double(), ctypes.c_double()

        def baseline(index: int) -> float:
            raw.FPDFText_GetCharOrigin(self._handle, index, x, y)
            return y.value

        for figure in _FIGURE.finditer(self._text):
            first, last = figure.start(), figure.end() - 1
            level = baseline(first)
            if baseline(last) - level < 1 or raw.FPDFText_GetCharAngle(self._handle, first):
                continue
            base, end = self._box(first), self._box(last)
            is_beside = 0 < end.left - base.left < len(figure[0]) * base.height
            if is_beside and 0.15 < (baseline(last) - level) / (base.height or 1) < 0.8:
                low = sum(baseline(index) - level < 1 for index in range(first, last))
                plain, high = figure[0][:low].strip(), figure[0][low:].strip()
                yield base, plain + high, plain + raised(high)

    def printed_once(self) -> list[Piece] | None:
        """List the characters without their second printings. Give None if there are none."""
        kept: list[Piece] = []
        places: dict[tuple[str, int], list[Box]] = defaultdict(list)
        has_repeats = False
        for index, character in self._level_characters():
            text, box = character
            reach = SAME_PLACE * box.height
            band = round(box.top / 4)
            near = (other for step in (-1, 0, 1) for other in places[text, band + step])
            is_repeat = any(
                abs(other.left - box.left) < reach and abs(other.top - box.top) < reach
                for other in near
            )
            if is_repeat and self._are_two(index - 1):
                has_repeats = True
                continue
            places[text, band].append(box)
            follows_space = self._text[index - 1 : index] == " "
            kept.append(Piece(f" {text}", box) if follows_space else character)
        return kept if has_repeats else None

    def _level_characters(self) -> Iterator[tuple[int, Piece]]:
        for index, text in enumerate(self._text):
            if not text.isspace() and not self.is_slanted(index):
                yield index, Piece("-" if text in _HYPHENS_AT_BREAK else text, self._box(index))

    def _box(self, index: int) -> Box:
        return self._viewport.box(*self._textpage.get_charbox(index, loose=True))

    def _are_two(self, index: int) -> bool:
        """Tell whether a character and the next are drawn apart. A ligature's "ff" is not."""
        if self._text[index] != self._text[index + 1]:
            return True
        objects = (raw.FPDFText_GetTextObject(self._handle, each) for each in (index, index + 1))
        first, second = (ctypes.cast(each, ctypes.c_void_p).value for each in objects)
        box_of = self._textpage.get_charbox
        return first != second or box_of(index) != box_of(index + 1)


def retyped(pieces: list[Piece], characters: list[Piece]) -> list[str]:
    """Give each piece its text anew, from the characters on its line that are nearest to it."""
    owned: list[list[Piece]] = [[] for _ in pieces]
    by_height: dict[int, list[int]] = defaultdict(list)
    for number, (_, box) in enumerate(pieces):
        for height in range(max(int(box.top), 0), min(int(box.bottom), int(box.top) + 200) + 1):
            by_height[height].append(number)

    def remoteness(box: Box, character: Box) -> tuple[float, float]:
        x, y = character.centre
        return max(box.left - x, x - box.right, 0) + abs(box.centre[1] - y) // 3, -box.width

    for character in characters:
        if on_line := by_height[int(character.box.centre[1])]:
            nearest = min(on_line, key=lambda each: remoteness(pieces[each].box, character.box))
            owned[nearest].append(character)
    return [
        "".join(each.text for each in sorted(own, key=lambda each: each.box.left)).strip()
        for own in owned
    ]
