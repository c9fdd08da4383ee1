"""The figures that a question can ask for, and the wrong figures that a trainee might give."""

import re
from dataclasses import dataclass
from decimal import Decimal

from ragq.language import HAN
from ragq.language.quantities import Quantity, quantities, sole_quantity
from ragq.language.quantities.numerals import IN_CHARACTERS, IN_WORDS, value_of
from ragq.pipelines.exam.limits import Side, is_condition, side_of

_NUMERAL = re.compile(
    rf"(?P<clock>\d\d?:\d\d)|(?P<digits>\d[\d,]*(?:\.\d+)?)"
    rf"|(?P<characters>{IN_CHARACTERS})|(?i:{IN_WORDS})"
)
_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()
_ROUND = (1, 2, 3, 5, 7, 10, 15, 20, 30, 45, 60, 90, 120, 180)
_ROUND_MONTHS = (1, 2, 3, 6, 9, 12, 18, 24, 36, 48)
"""The figures that rules tend to have, and so the ones that get mixed up."""
_RANGE_SIGN = r"\s*(?:to|or|and|[-–—~至到/x×])\s*"
_NAME_BEFORE = re.compile(r"(?:第|[A-Z]\w*\.? |[#§(（]|\) )$")
_NOUN_AFTER = re.compile(rf" [a-z]{{3}}|(?!号)[{HAN}]")


@dataclass(frozen=True)
class Figure:
    """A quantity whose numeral can be taken out or changed. "$1,200" has the numeral "1,200"."""

    quantity: Quantity
    numeral: re.Match[str]
    """Found in the quantity's own text."""
    value: Decimal
    """Of the numeral. For a time of day it is the minutes since midnight."""

    @property
    def is_time_of_day(self) -> bool:
        return bool(self.numeral["clock"])

    @property
    def is_a_term_of_work(self) -> bool:
        """Whether it is a period, a time or a sum of money, and not a mere measurement."""
        return self.quantity.family in ("duration", "money", "time")

    def with_numeral(self, numeral: str) -> str:
        text = self.quantity.text
        return text[: self.numeral.start()] + numeral + text[self.numeral.end() :]

    def others(self, side: Side) -> list[str]:
        """List other figures on one side, nearest first, each written as this one is."""
        values = self._values_beyond(side)
        if self.quantity.kind == "share" and self.value <= 100:
            values = [value for value in values if value <= 100]
        return [self._written(value) for value in values if value > 0]

    def respelling(self, other: "Figure") -> str:
        """Write another figure of the same unit as this one is written, in words or in digits."""
        if bool(other.numeral["digits"]) and bool(self.numeral["digits"]):
            return other.quantity.text
        return self._written(other.value)

    def _values_beyond(self, side: Side) -> list[Decimal]:
        if self.is_time_of_day:
            times = (self.value + side * 30 * steps for steps in range(1, 5))
            hours = range(1, 12) if re.search("(?i)[ap].?m", self.quantity.text) else range(24)
            return [minutes for minutes in times if minutes // 60 in hours]
        usual = _ROUND_MONTHS if re.search("month|月", self.quantity.text) else _ROUND
        if self.value in usual and self.quantity.family == "duration":
            beyond = [Decimal(each) for each in usual if (each - self.value) * side > 0]
            return beyond[::side][:4]
        # Step in the figure's own last digit, so that it is no rounder than the others.
        last_digit = Decimal(10) ** int(self.value.normalize().as_tuple().exponent)
        step = last_digit * max(1, round(self.value / last_digit / 8))
        if self.value == last_digit >= 10:
            step = last_digit / 2  # Otherwise nothing would lie below 10, 100 or 1,000.
        return [self.value + side * step * steps for steps in range(1, 5)]

    def _written(self, value: Decimal) -> str:
        if self.is_time_of_day:
            return self.with_numeral("{}:{:02}".format(*divmod(int(value), 60)))
        if digits := self.numeral["digits"]:
            grouping = "," if "," in digits else ""
            numeral = f"{value:{grouping}.{len(digits.partition('.')[2])}f}"
        elif self.numeral["characters"]:
            import cn2an

            numeral = str(cn2an.an2cn(f"{value.normalize():f}"))
            if numeral == "二" and self.quantity.kind != "share":
                numeral = "两"
        else:
            numeral = _WORDS[int(value)] if value in range(len(_WORDS)) else f"{value:f}"
        return self._in_agreement(self.with_numeral(numeral), value)

    def _in_agreement(self, text: str, value: Decimal) -> str:
        """Make an English unit singular or plural to suit a new value."""
        if not re.search(" [a-z]{3,}$", text) or self.quantity.family != "duration":
            return text
        return text.removesuffix("s") + ("" if value == 1 else "s")


def figure_of(quantity: Quantity) -> Figure | None:
    """Find a quantity's numeral, if it has exactly one."""
    numerals = list(_NUMERAL.finditer(quantity.text))
    if len(numerals) != 1 or re.search("半|half", quantity.text):
        return None
    (numeral,) = numerals
    if numeral["clock"]:
        hours, minutes = map(int, numeral[0].split(":"))
        return Figure(quantity, numeral, Decimal(60 * hours + minutes))
    value = value_of(numeral[0].lower())
    if not value or quantity.kind == "time":
        return None
    return Figure(quantity, numeral, Decimal(value.numerator) / value.denominator)


def sole_figure(text: str) -> Figure | None:
    """Give the figure that a text consists of, if it is one figure and nothing else."""
    quantity = sole_quantity(text)
    return figure_of(quantity) if quantity else None


def in_one_spelling(texts: list[str]) -> list[str]:
    """Write a choice's figures in digits, if some are in digits and others in words."""
    figures = list(filter(None, map(sole_figure, texts)))
    if len(figures) < len(texts) or not any(each.numeral["digits"] for each in figures):
        return texts
    return [
        text
        if figure.numeral["digits"] or figure.is_time_of_day
        else figure.with_numeral(str(figure.value))
        for text, figure in zip(texts, figures, strict=True)
    ]


def figures_in(text: str) -> list[Figure]:
    """List the figures that are worth asking for, with a rule's conditions last."""
    found = quantities(text)
    figures = [figure_of(each) for each in found if _is_worth_asking(text, each, found)]
    return sorted(filter(None, figures), key=lambda figure: is_condition(text, figure.quantity))


def _is_worth_asking(text: str, quantity: Quantity, all_found: list[Quantity]) -> bool:
    """Dates, the numbers of things and the ends of ranges are not, nor is what is said twice."""
    before, after = text[: quantity.start], text[quantity.end :]
    if quantity.is_incidental or quantity.family in ("date", "weekday") or "第" in quantity.text:
        return False
    is_in_range = re.match(rf"{_RANGE_SIGN}\W?\d|[至到]|.?以上.{{1,8}}以下", after) or re.search(
        rf"(?:\d\S{{0,2}}{_RANGE_SIGN}|[至到]|以上)$", before
    )
    is_restated = re.match(r" ?[(（]\W?\d", after) or sum(map(quantity.equals, all_found)) > 1
    # "A 30-day period" and "上一年" are fixed phrases, which a question would break.
    is_in_phrase = re.search(r"\w-[a-z]", quantity.text) or re.match(
        "[上下每同]一", before[-1:] + quantity.text
    )
    is_in_name = re.match(r":\d", after) or re.search(r"\d:$", before)  # as in "1:1s"
    if is_in_range or is_restated or is_in_name or is_in_phrase or before.endswith(("(", "（")):
        return False
    if quantity.kind == "number":
        is_plain = 2 < quantity.value < 10_000 and not re.search(r"^0|\d[a-z]", quantity.text)
        # "There are two ways" counts things, and sets no limit.
        is_in_words = quantity.text.isascii() and quantity.text.isalpha()
        if (is_in_words or after.startswith(tuple("个种类项"))) and not side_of(text, quantity):
            return False
        return is_plain and bool(_NOUN_AFTER.match(after)) and not _NAME_BEFORE.search(before)
    return True
