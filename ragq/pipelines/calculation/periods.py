"""Find the periods that a question names: days, months, quarters and years, and "last month"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta

from ragq.language.quantities import quantities
from ragq.language.quantities.numerals import one_spelling
from ragq.pipelines.calculation.dates import number_of

YEAR = 10_000
"""What a year adds to a date's number."""
NEAR = 15
_WHOLE_YEAR = (101, 1231)
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "上": 1, "下": 2}
_ORDINALS |= {each: number % 4 + 1 for number, each in enumerate("1234一二三四")}
_PART_OF_YEAR = re.compile(
    r"(?<![a-z])(?P<letter>[qh])([1-4])(?!\d)|第?([1-4一二三四])季度|([上下])(?P<half>半)年"
    r"|\b(first|second|third|fourth|[1-4](?=st|nd|rd|th))\w* (?P<word>quarter|half)\b"
)
_MONTHS_IN = {"year": 12, "年": 12, "quarter": 3, "季度": 3, "month": 1, "月": 1}
_STEPS = {"this": 0, "last": -1, "next": 1, "本": 0, "这": 0, "今": 0, "上": -1, "去": -1}
_STEPS |= {"下": 1, "明": 1, "昨": -1, "前": -2, "to": 0, "yester": -1}
_RELATIVE = re.compile(
    r"\b(this|last|next) (year|quarter|month|week)\b|\b(to|yester)(day)\b"
    r"|([本这上下])个?(季度|月|周|星期)|(?<![\d日月年之以目])([今去明前昨本])(年|天)"
)
_BEFORE_A_SPAN = re.compile(r"(?:(?P<ahead>\bnext |未来|今后)|\b(?:last|past) |最?近|过去)的?$")
_LOWER_CASE_MONTH = re.compile(r"(?<=\b(?:in|of|to) )ma(?=y\b|rch\b)")
_SHORT_ISO = re.compile(r"(?<![\d-])([12]\d{3})[-/](0[1-9]|1[0-2])(?![\d/-])")


@dataclass(frozen=True)
class Period:
    start: int
    end: int
    """Its place in the question."""
    first: int
    last: int
    """Its first and last days, as 20260301 and 20260331, or with no year as 301 and 331."""
    lender: "Period | None" = None
    """The mention of a year that is there only to complete this period."""

    @property
    def has_year(self) -> bool:
        return self.first > YEAR

    @property
    def is_a_year(self) -> bool:
        return self.has_year and self.last - self.first == _WHOLE_YEAR[1] - _WHOLE_YEAR[0]

    def in_year(self, year: int) -> "Period":
        return replace(self, first=self.first + year * YEAR, last=self.last + year * YEAR)


def periods_in(text: str, today: date) -> list[Period]:
    """List the periods in order. One without a year takes that of its nearest neighbour."""
    found: list[Period] = []
    every = [*_relative(text, today), *_parts_of_years(text), *_stated(text, today)]
    for period in sorted(every, key=lambda each: (each.start, -each.end)):
        if not found or period.start >= found[-1].end:
            found.append(period)
    # The 2000 of "over 2000 in March" is no year.
    dated = [
        each
        for each in found
        if each.has_year and (not each.is_a_year or abs(each.first // YEAR - today.year) <= NEAR)
    ]
    completed = [each if each.has_year or not dated else _dated(each, dated) for each in found]
    lenders = [each.lender for each in completed]
    return [each for each in completed if each not in lenders]


def _dated(period: Period, dated: list[Period]) -> Period:
    def gap(other: Period) -> int:
        return max(other.start - period.end, period.start - other.end)

    nearest = min(dated, key=gap)
    period = period.in_year(nearest.first // YEAR)
    if not nearest.is_a_year:
        return period
    if gap(nearest) <= 1:  # as in "Q2 2026"
        start, end = min(period.start, nearest.start), max(period.end, nearest.end)
        period = replace(period, start=start, end=end)
    return replace(period, lender=nearest)


def _stated(text: str, today: date) -> Iterator[Period]:
    for said in _SHORT_ISO.finditer(text):
        first = int(f"{said[1]}{said[2]}01")
        yield Period(*said.span(), first, first + 30)
    for each in quantities(_LOWER_CASE_MONTH.sub("Ma", text)):
        readings = {reading.kind: int(reading.value) for reading in reversed(each.readings)}
        place = each.start, each.end
        lead = _BEFORE_A_SPAN.search(text[: each.start].lower())
        if lead and "duration" in readings:
            days = timedelta(days=min(round(readings["duration"] / 86_400), 36_500))
            ends = (today, today + days) if lead["ahead"] else (today - days, today)
            yield Period(lead.start(), each.end, number_of(ends[0]), number_of(ends[1]))
        elif day := readings.get("date") or readings.get("day of year"):
            yield Period(*place, day, day)
        elif month := readings.get("month of a year") or readings.get("month"):
            if each.start or not each.is_incidental:  # "May I ask" names no month
                yield Period(*place, 100 * month + 1, 100 * month + 31)
        elif "year" in readings and "," not in each.text:
            yield Period(*place, *_WHOLE_YEAR).in_year(readings["year"])


def _parts_of_years(text: str) -> Iterator[Period]:
    for said in _PART_OF_YEAR.finditer(one_spelling(text)):
        number = next(_ORDINALS[each] for each in said.groups() if each in _ORDINALS)
        months = 6 if said["half"] or said["letter"] == "h" or said["word"] == "half" else 3
        if number * months <= 12:
            yield Period(
                *said.span(), 100 * (months * (number - 1) + 1) + 1, 100 * months * number + 31
            )


def _relative(text: str, today: date) -> Iterator[Period]:
    for said in _RELATIVE.finditer(one_spelling(text)):
        which, unit = filter(None, said.groups())
        step = _STEPS[which]
        if months := _MONTHS_IN.get(unit):
            this_month = 12 * today.year + today.month - 1
            year, month = divmod((this_month // months + step) * months, 12)
            first, last = 100 * (month + 1) + 1, 100 * (month + months) + 31
            yield Period(*said.span(), first, last).in_year(year)
        else:
            days = 1 if unit in ("day", "天") else 7
            start = today + timedelta(days=step * days - today.weekday() % days)
            yield Period(
                *said.span(), number_of(start), number_of(start + timedelta(days=days - 1))
            )
