"""Dates, weekdays and times of day, in Chinese and English."""

import re
from collections.abc import Callable, Iterator
from fractions import Fraction

from ragq.language.quantities.numerals import BELOW_HUNDRED_IN_WORDS, value_of
from ragq.language.quantities.readings import Quantity, Reading

_MONTHS = (
    "january february march april may june july august september october november december"
).split()
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_MONTH_NAME = rf"(?:{'|'.join(f'{name}|{name[:3]}' for name in _MONTHS)}|sept)(?![a-z])"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?(?![a-z\d:%]|[.,]\d{1,3}\b)"
_YEAR = r"(?P<year>[12]\d{3})(?!\d)"
_SMALL = r"(?:\d{1,2}|[零〇一二两三四五六七八九十]{1,3})"
_CHINESE_YEAR = r"(?P<year>[12]\d{3}|[一二][零〇一二三四五六七八九]{3}) ?年"
_HOUR = rf"(?P<hour>\d{{1,2}}|{BELOW_HUNDRED_IN_WORDS})"
_HALF_OF_DAY = (
    r"(?: ?(?P<half>[ap])(?:\.m\.|m)(?![a-z])| in the (?P<part>morning|afternoon|evening))"
)
_PART_OF_DAY = "(?:(?P<part>凌晨|清晨|早上|早晨|上午|中午|下午|傍晚|晚上|夜里|早|晚) ?)?"
_BEFORE_NOON = ("a", "morning", "凌晨", "清晨", "早上", "早晨", "上午", "早")
_MINUTES_IN_WORDS = {"半": 30, "一刻": 15, "三刻": 45, "half": 30, "quarter": 15}
_START = r"(?<![a-z\d])(?<!\d[.:/])(?<![零〇一二两三四五六七八九十百千万第])"

_Reader = Callable[[re.Match[str], str], Quantity | None]


def moments(text: str, plain: str) -> Iterator[Quantity]:
    """Yield the dates and times in a text, which may overlap. `plain` is the text in one spelling."""
    for hint, patterns in _PATTERNS:
        if hint.search(plain):
            for pattern, read in patterns:
                for match in pattern.finditer(plain):
                    if found := read(match, text[match.start() : match.end()]):
                        yield found


def _number(numeral: str | None) -> int | None:
    if not numeral:
        return None
    if numeral[:3] in (short_names := [name[:3] for name in _MONTHS]):
        return short_names.index(numeral[:3]) + 1
    value = value_of(numeral)
    return None if value is None else int(value)


def _reading(kind: str, *parts: int) -> Reading:
    """Join the parts of a date into one number, as 20240501."""
    return Reading(kind, Fraction("".join(f"{part:02}" for part in parts)))


def _date_readings(year: int | None, month: int | None, day: int | None) -> list[Reading]:
    """Return all that a date states, the most exact first. An impossible date states nothing."""
    if not (month and month <= 12) or not (day is None or 1 <= day <= 31):
        return []
    readings = []
    if year and day:
        readings.append(_reading("date", year, month, day))
    if day:
        readings += [_reading("day of year", month, day), _reading("day of month", day)]
    if year:
        readings += [_reading("month of a year", year, month), _reading("year", year)]
    return [*readings, _reading("month", month)]


def _date(match: re.Match[str], written: str) -> Quantity | None:
    parts = match.groupdict()
    readings = _date_readings(*(_number(parts.get(name)) for name in ("year", "month", "day")))
    if not readings or (parts["month"] == "may" and "may" in written and not parts.get("year")):
        return None
    return Quantity(written, *match.span(), (readings[0],), tuple(readings[1:]))


def _date_in_either_order(match: re.Match[str], written: str) -> Quantity | None:
    """Read 01/02/2024, which is in February in most places and in January in some."""
    first, second, year = int(match["first"]), int(match["second"]), int(match["year"])
    both = (_date_readings(year, second, first), _date_readings(year, first, second))
    possible = [readings for readings in both if readings]
    if not possible:
        return None
    exact = tuple(dict.fromkeys(readings[0] for readings in possible))
    implied = tuple(reading for readings in possible for reading in readings[1:])
    return Quantity(written, *match.span(), exact, implied)


def _month(match: re.Match[str], written: str) -> Quantity | None:
    if not written[0].isupper() and match[0] in ("march", "may"):
        return None
    reading = _reading("month", _MONTHS.index(match[0]) + 1)
    return Quantity(written, *match.span(), (reading,), is_incidental=match[0] == "may")


def _weekday(match: re.Match[str], written: str) -> Quantity:
    name = match["name"].replace("天", "日")
    number = _WEEKDAYS.index(name) if name.isascii() else "一二三四五六日".index(name)
    return Quantity(written, *match.span(), (_reading("weekday", number + 1),))


def _time(match: re.Match[str], written: str) -> Quantity | None:
    parts = match.groupdict()
    hour, said_minutes = _number(parts["hour"]), parts.get("minute") or ""
    minute = _MINUTES_IN_WORDS.get(said_minutes) or _number(said_minutes) or 0
    if hour is None or hour > 24 or minute > 59:
        return None
    if parts.get("side") == "to":
        minute = -minute
    part_of_day = parts.get("half") or parts.get("part")
    if hour > 12 or (parts["hour"].startswith("0") and not part_of_day):
        hours = [hour]
    elif not part_of_day:
        hours = [hour, hour + 12]
    elif part_of_day in _BEFORE_NOON:
        hours = [12 if hour == 12 and part_of_day == "上午" else hour % 12]
    elif part_of_day == "中午":
        hours = [hour if hour > 10 else hour + 12]
    else:
        is_midnight = hour == 12 and part_of_day in ("晚上", "夜里", "晚")
        hours = [0 if is_midnight else hour % 12 + 12]
    second = int(parts.get("second") or 0)
    seconds = [((each * 60 + minute) * 60 + second) % 86_400 for each in hours]
    # 三点 is also "three points", and 一点 and 一时 are "a little" and "for a while".
    is_incidental = not (part_of_day or said_minutes or re.search(r"\d|钟|整|clock", match[0]))
    readings = tuple(Reading("time", Fraction(each)) for each in seconds)
    return Quantity(written, *match.span(), readings, is_incidental=is_incidental)


def _noon_or_midnight(match: re.Match[str], written: str) -> Quantity:
    hour = 0 if match[0] in ("midnight", "午夜") else 12
    return Quantity(written, *match.span(), (Reading("time", Fraction(hour * 3600)),))


def _group(
    hint: str, *patterns: tuple[str, _Reader]
) -> tuple[re.Pattern[str], list[tuple[re.Pattern[str], _Reader]]]:
    """Compile patterns that are tried only on a text in which the quick `hint` is found."""
    return re.compile(hint), [(re.compile(pattern), read) for pattern, read in patterns]


_PATTERNS = [
    _group(
        r"\d[-/.]\d\d?[-/.]\d",
        (rf"{_START}{_YEAR}([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)(?!\.?\d)", _date),
        (rf"{_START}(?P<first>\d\d?)([-/.])(?P<second>\d\d?)\2{_YEAR}", _date_in_either_order),
    ),
    _group(
        "月",
        (
            rf"{_START}(?:{_CHINESE_YEAR} ?)?(?P<month>{_SMALL}) ?月 ?(?P<day>{_SMALL}) ?[日号]",
            _date,
        ),
        (rf"{_START}{_CHINESE_YEAR} ?(?P<month>{_SMALL}) ?月份?", _date),
    ),
    _group(
        rf"\b{_MONTH_NAME}",
        (rf"{_START}{_DAY}(?: of |[ -])(?P<month>{_MONTH_NAME})(?:\.?,?[ -]{_YEAR})?", _date),
        (rf"\b(?P<month>{_MONTH_NAME})\.? (?:the )?{_DAY}(?:,? ?{_YEAR})?", _date),
        (rf"\b(?P<month>{_MONTH_NAME})\.?,? {_YEAR}", _date),
        (rf"\b(?:{'|'.join(_MONTHS)})\b", _month),
    ),
    _group(
        "day|周|星期|礼拜",
        (rf"\b(?P<name>{'|'.join(_WEEKDAYS)})s?\b", _weekday),
        # 每周三次 is "three times a week".
        (
            rf"{_START}(?:周|星期|礼拜)(?P<name>[一二三四五六日]|(?<!周)天)(?![次天个十]|小时)",
            _weekday,
        ),
    ),
    _group(
        r"\d:\d",
        (
            rf"{_PART_OF_DAY}(?<![\d:.])(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d))?(?!:?\d)"
            r"(?: ?(?P<half>[ap])(?:\.m\.|m)(?![a-z]))?",
            _time,
        ),
    ),
    _group(
        r"[\d ][ap]\.?m\b|clock|half past|quarter (?:past|to)|in the (?:morn|aftern|even)",
        (rf"{_START}{_HOUR}(?:[.:](?P<minute>\d\d))?{_HALF_OF_DAY}", _time),
        (rf"{_START}{_HOUR} o'? ?clock{_HALF_OF_DAY}?", _time),
        (rf"\b(?P<minute>half|quarter) (?P<side>past|to) {_HOUR}{_HALF_OF_DAY}?", _time),
    ),
    _group(
        "[点时]",
        (
            # 三点五 is the decimal 3.5, and 八点零五 is five past eight.
            rf"{_PART_OF_DAY}{_START}(?P<hour>{_SMALL}) ?(?:点|时(?![间候期]))"
            r"(?:钟|整|(?P<minute>半|[一三]刻|\d\d?|[二三四五]?十[一二三四五六七八九]?|零[一二三四五六七八九]"
            r"|[一二三四五六七八九](?=分))分?|(?![零一二三四五六七八九]))",
            _time,
        ),
    ),
    _group(
        "noon|mid|午", (r"\b(?:12 )?noon\b|\b(?:midday|midnight)\b|正午|午夜", _noon_or_midnight)
    ),
]
