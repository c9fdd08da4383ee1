"""The text on a PDF's page: liteparse's pieces, corrected, and with a form's values added."""

from itertools import pairwise

from liteparse.types import AnnotationRect, FormField, ParsedPage, TextItem

from ragq.readers.blocks import unwrap
from ragq.readers.pdf.characters import Characters, retyped
from ragq.readers.pieces import Box, Piece, line_text, lines_of

_TICKED_FIELDS = ("checkbox", "radio", "radiobutton")


class PageText:
    """A page's pieces. They keep liteparse's numbers, by which its blocks refer to them."""

    def __init__(self, parsed: ParsedPage) -> None:
        self._parsed = parsed
        self.pieces = [Piece(item.text, box_of(item)) for item in parsed.text_items]
        self.set_aside: list[str] = []
        """Text that is no part of the page's flow, such as a watermark."""
        self._changed: set[int] = set()
        self._exponents: dict[int, list[str]] = {}

    def correct(self, characters: Characters) -> None:
        """Check the pieces against the page's characters."""
        missing = characters.missing_from(self.pieces)
        slanted = [index for index in missing if characters.is_slanted(index)]
        if slanted:
            self.set_aside += characters.slanted_lines()
        has_lost_words = len(missing) > len(slanted)
        if has_lost_words or self._has_overlaps() or characters.has_doubled_letters():
            self._undo_overprinting(characters)
        if signs := characters.symbols():
            for number, piece in enumerate(self.pieces):
                if (text := piece.text.translate(signs)) != piece.text:
                    self._change(number, text)
        for place, flat, shown in characters.exponents():
            for number, (text, box) in enumerate(self.pieces):
                if flat in text and box.holds(place):
                    self.pieces[number] = Piece(_replaced_near(text, box, place, flat, shown), box)
                    self._exponents.setdefault(number, []).append(shown)

    def fill_in(self, field: FormField) -> None:
        """Set a tick box's state, or a value that is not drawn, beside its label."""
        if not (field.rect and self.pieces):
            return
        box = box_of(field.rect)
        inside = self.inside(box)
        if field.type in _TICKED_FIELDS:
            for number in inside:  # a tick, drawn with a letter of a pictorial font
                if len(self.pieces[number].text.strip()) == 1:
                    self._change(number, "")
            self._set_beside_label("☑" if field.checked else "☐", box, label_may_follow=True)
        elif field.value and not inside:
            self._set_beside_label(field.value, box, label_may_follow=False)

    @property
    def is_corrected(self) -> bool:
        return bool(self._changed or self._exponents)

    def outdates(self, text: str, numbers: list[int]) -> bool:
        """Tell whether liteparse's text for these pieces lacks a correction."""
        exponents = (each for number in numbers for each in self._exponents.get(number, []))
        return not self._changed.isdisjoint(numbers) or any(each not in text for each in exponents)

    def inside(self, box: Box) -> list[int]:
        """List the numbers of the pieces in a box."""
        return [number for number, piece in enumerate(self.pieces) if box.holds(piece.box)]

    def joined(self, numbers: list[int]) -> str:
        """Write these pieces as one paragraph."""
        lines = lines_of(self.pieces[number] for number in numbers if self.pieces[number].text)
        texts = [line_text(line).strip() for line in lines]
        return unwrap("".join(text if text.endswith("-") else f"{text} " for text in texts))

    def _has_overlaps(self) -> bool:
        """Tell whether a piece stands on its neighbour and repeats some of its text."""
        return any(
            (one.text in other.text and other.box.holds(one.box))
            or (other.text in one.text and one.box.holds(other.box))
            for one, other in pairwise(self.pieces)
        )

    def _undo_overprinting(self, characters: Characters) -> None:
        printed = characters.printed_once()
        if printed is None:
            return
        # pdfium misses single characters if the machine has no font for them.
        known = {character.text[-1] for character in printed}
        for number, text in enumerate(retyped(self.pieces, printed)):
            old = "".join(self.pieces[number].text.split())
            is_level = not self._parsed.text_items[number].rotation
            is_known = all(each in known for each in old if each.isalnum())
            if is_level and is_known and text.replace(" ", "") != old:
                self._change(number, text)

    def _set_beside_label(self, value: str, field: Box, *, label_may_follow: bool) -> None:
        def remoteness(number: int) -> tuple[bool, float]:
            text, box = self.pieces[number]
            is_out_of_place = not text.strip() or (box.left > field.left and not label_may_follow)
            return is_out_of_place, distance(box, field)

        number = min(range(len(self.pieces)), key=remoteness)
        label, box = self.pieces[number]
        self._change(number, f"{value} {label}" if box.left > field.left else f"{label} {value}")

    def _change(self, number: int, text: str) -> None:
        self.pieces[number] = Piece(text, self.pieces[number].box)
        self._changed.add(number)


def box_of(place: AnnotationRect | TextItem) -> Box:
    return Box(place.x, place.y, place.x + place.width, place.y + place.height)


def distance(one: Box, other: Box) -> float:
    """Measure the gap between two boxes. One line down counts as far as several words along."""
    across = max(one.left - other.right, other.left - one.right, 0)
    y = other.centre[1]
    return across + 10 * max(one.top - y, y - one.bottom, 0)


def _replaced_near(text: str, box: Box, place: Box, old: str, new: str) -> str:
    """Replace the occurrence that is nearest to a place, in a line that may hold several."""
    estimate = len(text) * (place.left - box.left) / (box.width or 1)
    starts = [start for start in range(len(text)) if text.startswith(old, start)]
    start = min(starts, key=lambda start: abs(start - estimate))
    return text[:start] + new + text[start + len(old) :]
