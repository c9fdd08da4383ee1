"""Compare what a student wrote in a blank with what the key accepts."""

import re
from dataclasses import dataclass
from datetime import date, timedelta
from difflib import SequenceMatcher
from typing import Literal

from ragq.language import HAN, size, squeeze, terms
from ragq.language.quantities import Quantity, quantities, sole_quantity
from ragq.questions.spelling import canonical, is_blank, trimmed

NEAR_SPELLING = 0.75
"""The share of their letters that a word and a misspelling of it have in common."""
LONGEST_COMPARED = 200
SECONDS_IN_A_DAY = 86_400
SPREADSHEET_DAY_ZERO = date(1899, 12, 30)
# With three digits after it, a comma groups thousands.
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d\d?(?![\d,]))")
_WORD = re.compile(rf"[^\W\d_]{{2}}|[{HAN}]")

Match = Literal["same", "near", "other words", "wrong"]
"""From the best to the worst. Only a model can tell whether other words are a synonym."""
_BEST_FIRST: tuple[Match, ...] = ("same", "near", "other words", "wrong")


@dataclass(frozen=True)
class Filling:
    """What a student wrote in one blank, with the words of the stem on either side of it."""

    said: str
    accepted: list[str]
    before: str = ""
    after: str = ""

    @property
    def match(self) -> Match:
        if is_blank(self.said):
            return "wrong"
        return min(map(self._match_with, self.accepted), key=_BEST_FIRST.index)

    def _match_with(self, key: str) -> Match:
        if canonical(self.said) == canonical(key):
            return "same"
        given, wanted = _quantity_in(self.said), sole_quantity(trimmed(key))
        if given and wanted:
            return _match_quantities(given, wanted, self._with_unit_of_stem(trimmed(key)))
        return _match_words(self.said, key)

    def _with_unit_of_stem(self, key: str) -> Quantity | None:
        """Read a key in its place, where the stem may give its unit: "___ days" or "$___"."""
        before = self.before[-10:]
        found = quantities(before + key + self.after[:30])
        return next((each for each in found if each.start <= len(before) < each.end), None)


def _quantity_in(said: str) -> Quantity | None:
    """Read an answer that is one quantity, which may be written with a decimal comma."""
    text = trimmed(said)
    return sole_quantity(text) or sole_quantity(_DECIMAL_COMMA.sub(".", text))


def _match_quantities(given: Quantity, wanted: Quantity, in_stem: Quantity | None) -> Match:
    if in_stem and in_stem.kind not in ("number", wanted.kind) and given.equals(in_stem):
        return "same"
    if given.kind == "number" and _is_spreadsheet_number(given, wanted):
        return "same"
    as_time = sole_quantity(given.text.replace(".", ":")) if wanted.kind == "time" else None
    if as_time and as_time.equals(wanted):
        return "near"  # "8.30" may be half past eight.
    if in_stem and in_stem.kind != "number" and given.kind != "number":
        wanted = in_stem
    return "near" if given.supports(wanted) or wanted.supports(given) else "wrong"


def _is_spreadsheet_number(number: Quantity, wanted: Quantity) -> bool:
    """Tell whether a number is a time or a date as a spreadsheet shows it when its format is lost."""
    if wanted.kind == "time" and 0 < number.value < 1:
        return abs(number.value * SECONDS_IN_A_DAY - wanted.value) < 1
    if wanted.kind == "date" and 10_000 <= number.value < 100_000:
        day = SPREADSHEET_DAY_ZERO + timedelta(days=int(number.value))
        return int(f"{day:%Y%m%d}") == wanted.value
    return False


def _match_words(said: str, key: str) -> Match:
    given, wanted = set(_figures(said)), set(_figures(key))
    if wanted and given and not wanted & given:
        return "wrong"
    if (wanted and wanted <= given) or _is_near_spelling(said, key):
        return "near"
    # A symbol or a figure, such as C++ or 12, has no synonyms.
    return "other words" if _WORD.search(said) and _WORD.search(key) else "wrong"


def _is_near_spelling(said: str, key: str) -> bool:
    """Tell whether some words are the key with a slip, or with words added or left out."""
    ours, theirs = squeeze(key)[:LONGEST_COMPARED], squeeze(said)[:LONGEST_COMPARED]
    if min(size(ours), size(theirs)) < 3:
        return False
    key_terms, said_terms = set(terms(key)), set(terms(said))
    is_part = key_terms <= said_terms or said_terms <= key_terms
    has_letters_swapped = sorted(ours) == sorted(theirs)
    # A Chinese word is two or three characters, so one slip is a large share of it.
    has_one_slip = len(ours) == len(theirs) > 1 and _differences(ours, theirs) == 1
    is_misspelt = SequenceMatcher(None, ours, theirs).ratio() >= NEAR_SPELLING
    return is_part or has_letters_swapped or has_one_slip or is_misspelt


def _figures(text: str) -> list[str]:
    """Return the figures in a text, each in a form that is equal only for the same figure."""
    return re.findall(r"<[^<>]+>|\d+(?:\.\d+)*", canonical(text))


def _differences(one: str, other: str) -> int:
    return sum(first != second for first, second in zip(one, other, strict=True))
