"""Figures with their units: measures, money, shares, counts and ordinals."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from ragq.language.quantities.numerals import IN_CHARACTERS, IN_DIGITS, IN_WORDS, value_of
from ragq.language.quantities.readings import Quantity, Reading
from ragq.language.quantities.units import (
    CURRENCY_SIGNS,
    MEASURE_WORDS,
    MULTIPLIERS,
    PLAIN_NUMBER,
    UNITS,
    Unit,
)


def _any_of(spellings: Iterable[str]) -> str:
    """Return a pattern for the longest of the spellings that does not end inside a word."""
    longest_first = sorted(spellings, key=len, reverse=True)
    return rf"(?:{'|'.join(map(re.escape, longest_first))})(?!(?<=[a-z])[a-z])"


_HALF = Fraction(1, 2)
_WORD_VALUES = {
    **dict.fromkeys(("a", "an", "once"), Fraction(1)),
    **dict.fromkeys(("twice", "俩"), Fraction(2)),
    **dict.fromkeys(("half a", "half an", "半"), _HALF),
    **dict.fromkeys(("quarter of a", "quarter of an"), Fraction(1, 4)),
    "仨": Fraction(3),
    "百": Fraction(100),
}
_UNIT = _any_of(UNITS)
_FIGURE = re.compile(
    rf"(?P<ordinal>第 ?)?(?P<out_of>(?:[百千万]|[二三四五六七八九十]{{1,3}})分之)?"
    rf"(?:(?<![a-z])(?P<currency>{_any_of(CURRENCY_SIGNS)}) ?)?"
    r"(?P<minus>零下|负(?=[\d一二三四五六七八九十])|\bminus |(?<![a-z\d)%°℃.-])-(?=[\d.]))?"
    # Digits that are joined to letters belong to a name, such as XR-200 or CO2.
    rf"(?:(?(currency)|(?:(?<![a-z\d_])(?<![a-z]-)(?<![a-z\d]\.)|(?<=\dh)))(?P<digits>{IN_DIGITS})"
    rf"|(?<![a-z])(?P<words>{IN_WORDS})|(?P<characters>{IN_CHARACTERS}|(?<=分之)百)"
    rf"|(?P<other>(?<![a-z])(?:half an?|quarter of an?|an?|once|twice)\b|[俩仨半]))"
)
_TAIL = re.compile(
    r"(?P<half_before> and a half|个半)?(?:[多余+](?=\S)|\+| or (?:more|less|fewer)(?= ))?"
    rf"(?: ?(?!{_UNIT})(?P<multiplier>{_any_of(MULTIPLIERS)})[多余]?)?"
    rf"(?:[ -]?(?P<unit>{_UNIT})(?P<half_after> and a half|半(?![年天日月个小]))?"
    r"|(?P<suffix>st|nd|rd|th|号)(?![a-z]))?"
)
_BETWEEN_ENDS_OF_RANGE = re.compile(r" ?(?:[-–—~至到或]|to|and|or) ?")
_BETWEEN_PARTS = re.compile(r" ?(?:and |零|又)?")
_NUMBERING = re.compile(r"\[\d+\]|【\d+】|\(\d\d?\)|^[ \t]*\d\d?(?:[.)](?!\d)|、)", re.MULTILINE)
# After a Chinese numeral these are often part of another word: 十分, 一度, 一块, 一成不变.
_DOUBTFUL_UNITS = ("分", "度", "块", "成", "日", "月", "周", "升", "克")


@dataclass(frozen=True)
class _Amount:
    """A figure as it was written, before its unit is applied."""

    start: int
    end: int
    figure: Fraction
    multiplier: Fraction
    spelling: str
    """Of its unit, or of what marks it as an ordinal. Empty if it has neither."""
    is_incidental: bool


def amounts(text: str, plain: str) -> list[Quantity]:
    """Return the figures in a text, in order. `plain` is the text in one spelling."""
    plain = _NUMBERING.sub(lambda number: "\0" * len(number[0]), plain)
    written = list(_amounts_as_written(plain))
    found: list[Quantity] = []
    for amount, following in zip(written, [*written[1:], None], strict=False):
        quantity = _quantity(text, amount)
        if following and _opens_range(plain, amount, following):
            quantity = _with_unit_of_range(text, amount, following)
        if found and (whole := _joined(text, plain, found[-1], quantity)):
            found[-1] = whole
        else:
            found.append(quantity)
    return found


def _amounts_as_written(plain: str) -> Iterator[_Amount]:
    position = 0
    while head := _FIGURE.search(plain, position):
        head_end = head.end()
        if head["characters"] and plain[head_end - 1 : head_end + 1] in UNITS:
            # The 千 of 五千克 belongs to the unit.
            head = _FIGURE.match(plain, head.start(), head_end - 1) or head
        tail = _TAIL.match(plain, head.end())
        assert tail, "every part of the pattern is optional"
        amount = _amount(head, tail)
        position = amount.end if amount else head.end()
        if amount:
            yield amount


def _amount(head: re.Match[str], tail: re.Match[str]) -> _Amount | None:
    numeral = head["digits"] or head["words"] or head["characters"] or head["other"]
    figure = _WORD_VALUES.get(numeral) or value_of(numeral)
    unit, multiplier = tail["unit"] or "", Fraction(MULTIPLIERS.get(tail["multiplier"], 1))
    is_letter_after_word = (
        len(unit) == 1 and unit.isalpha() and unit.isascii() and not head["digits"]
    )
    if is_letter_after_word or (unit == "成" and len(numeral) > 1):  # as in 1993成立
        unit = ""
    if head["currency"] and unit == "m":
        unit, multiplier = "", Fraction(10**6)
    has_tail = unit or multiplier != 1 or tail["suffix"] or tail["half_before"]
    end = tail.end() if has_tail else head.end()
    following = head.string[end : end + 1]
    is_count = following != "" and following in MEASURE_WORDS
    if figure is None or (head["digits"] and following.isascii() and following.isalpha()):
        return None
    if head["other"] and not (unit or is_count or numeral in ("once", "twice")):
        return None
    if tail["half_before"] or tail["half_after"]:
        figure += _HALF
    spelling = head["currency"] or unit
    if head["out_of"]:
        whole = head["out_of"].removesuffix("分之")
        figure = 100 * figure / (MULTIPLIERS.get(whole) or value_of(whole) or 1)
        spelling = "%"
    elif head["ordinal"] or tail["suffix"]:
        spelling = "号" if tail["suffix"] else "第"
    is_incidental = _is_incidental(numeral, spelling, is_count) and not head["digits"]
    signed = -figure if head["minus"] else figure
    return _Amount(head.start(), end, signed, multiplier, spelling, is_incidental)


def _is_incidental(numeral: str, spelling: str, is_count: bool) -> bool:
    """Tell whether a number in words may be only an article or a part of another word."""
    if numeral in ("a", "an", "once") or (numeral in ("一", "十") and spelling in _DOUBTFUL_UNITS):
        return True
    if spelling:
        return spelling == "第" and numeral == "一"
    if numeral in ("one", "一", "半", "zero", "零"):
        return True
    return len(numeral) == 1 and not is_count


def _quantity(text: str, amount: _Amount) -> Quantity:
    figure = amount.figure * amount.multiplier
    units: list[Unit] = UNITS.get(amount.spelling, [PLAIN_NUMBER])
    readings = [Reading(unit.kind, unit.in_base_units(figure)) for unit in units]
    implied = [Reading("number", figure), Reading("number", amount.figure)]
    is_year = figure.denominator == 1 and 1000 <= figure <= 2200 and amount.multiplier == 1
    if amount.spelling == "年" and is_year:
        readings = [Reading("year", figure)]
    elif amount.spelling == "月" and figure <= 12:
        readings.insert(0, Reading("month", figure))
    elif amount.spelling in ("日", "号") and figure <= 31:
        readings.append(Reading("day of month", figure))
    elif not amount.spelling and is_year:
        readings.append(Reading("year", figure))
    elif readings[0].kind == "working time":
        implied.append(Reading("duration", readings[0].value))
    elif readings[0].kind == "share":
        implied.append(Reading("number", readings[0].value))
    written = text[amount.start : amount.end]
    return Quantity(
        written, amount.start, amount.end, tuple(readings), tuple(implied), amount.is_incidental
    )


def _opens_range(plain: str, amount: _Amount, following: _Amount) -> bool:
    between = _BETWEEN_ENDS_OF_RANGE.fullmatch(plain, amount.end, following.start)
    return bool(between) and not amount.spelling and following.spelling in UNITS


def _with_unit_of_range(text: str, low: _Amount, high: _Amount) -> Quantity:
    """Read the 3 of "3 to 5 days" as 3 days, and the 3 of 3至5万元 as 30,000 yuan."""
    shares_multiplier = low.multiplier == 1 and low.figure < high.figure
    multiplier = high.multiplier if shares_multiplier else low.multiplier
    whole = replace(
        low, spelling=high.spelling, multiplier=multiplier, is_incidental=high.is_incidental
    )
    return _quantity(text, whole)


def _joined(text: str, plain: str, first: Quantity, second: Quantity) -> Quantity | None:
    """Return the sum of two quantities if they are the parts of one, as in "1 hour 30 minutes"."""
    if first.kind not in ("duration", "length", "mass") or second.is_incidental:
        return None
    rest = next((each for each in second.readings if each.kind == first.kind), None)
    if not rest or not _BETWEEN_PARTS.fullmatch(plain, first.end, second.start):
        return None
    figure = first.implied[0].value
    is_in_a_smaller_unit = figure > 0 and rest.value < first.value / figure
    if not is_in_a_smaller_unit:
        return None
    total = Reading(first.kind, first.value + rest.value)
    parts = (*first.implied, *first.readings, rest)
    return Quantity(text[first.start : second.end], first.start, second.end, (total,), parts)
