"""Show a workbook's dates and times as its formats do.

anydoc writes every date in full and every time with seconds, and leaves the serial number where it
does not know the format. Full dates are fine. For the rest, a format is swapped for one that gives
the serial number behind a mark, and the cell is written from that.
"""

import re
from datetime import datetime, timedelta

from lxml import etree

from ragq.readers.office.model import MARK
from ragq.readers.office.package import Element, sibling_tag

DATE_MARK = f"{MARK}@"
_FULL_DATE = "{0:%Y-%m-%d}"
_CLOCK = "{0.hour}:{0:%M}"
# The formats that a file names only by number. Those from 27 up are as in Chinese Excel.
BUILT_IN = {
    16: "d-mmm",
    17: "mmm-yy",
    18: "h:mm AM/PM",
    20: "h:mm",
    22: "m/d/yy h:mm",
    45: "mm:ss",
    **dict.fromkeys([27, 36, 50, 52, 57], "yyyy年m月"),
    **dict.fromkeys([28, 29, 51, 53, 54, 58], "m月d日"),
    **dict.fromkeys([30, 31], "yyyy年m月d日"),
    **dict.fromkeys([32, 34, 55], "h时mm分"),
    **dict.fromkeys([33, 35, 56], "h时mm分ss秒"),
}
_NOT_A_FIELD = re.compile(r'"[^"]*"|\\.|[_*].|\[(?![hms]+\])[^\]]*\]|am/pm|a/p|general')
_FIRST_OWN_ID = 5000


def pattern_for(format_id: int, code: str) -> str | None:
    """Give the pattern that writes a date in this format, or None if anydoc does it well."""
    is_built_in = not code
    code = code or BUILT_IN.get(format_id, "")
    fields = _NOT_A_FIELD.sub("", code.lower()).partition(";")[0]
    if re.search("[0#?@]", fields):
        return None
    has_day = bool(re.search("(?<!d)dd?(?!d)", fields))
    has_year, has_hour, has_second = (letter in fields for letter in "yhs")
    unknown_to_anydoc = is_built_in and format_id > 22
    if "[h" in fields:
        return None if has_second else "{1}:{0:%M}"
    if has_hour and has_second:
        return f"{_CLOCK}:{{0:%S}}" if not has_day else None
    if has_hour:
        return "{0:%Y-%m-%d %H:%M}" if has_day else _CLOCK
    if has_second:
        return "{0:%M:%S}" if fields == "mm:ss" else None
    if has_year and "m" in fields and not has_day:
        return "{0.year}年{0.month}月" if "年" in code else "{0:%Y-%m}"
    if has_day and "m" in fields and not has_year:
        return "{0.month}月{0.day}日" if "月" in code else "{0.day} {0:%b}"
    return _FULL_DATE if (unknown_to_anydoc and has_day) or "aaa" in fields else None


class Dates:
    """The formats of one workbook that were swapped."""

    def __init__(self, styles: Element, counts_from_1904: bool) -> None:
        """Swap the formats in the workbook's styles."""
        self._first_day = datetime(1904, 1, 1) if counts_from_1904 else datetime(1899, 12, 30)
        self.patterns: list[str] = []
        codes = {
            each.get("numFmtId"): each.get("formatCode", "")
            for each in styles.iterfind("{*}numFmts/{*}numFmt")
        }
        for style in styles.iterfind("{*}cellXfs/{*}xf"):
            format_id = style.get("numFmtId", "0")
            if pattern := pattern_for(int(format_id), codes.get(format_id, "")):
                if pattern not in self.patterns:
                    self._add_format(styles, pattern)
                style.set("numFmtId", str(_FIRST_OWN_ID + self.patterns.index(pattern)))

    def shown(self, cell: str) -> str:
        """Write a cell that holds DATE_MARK as the date or time that it is."""
        sign, _, rest = cell.partition(DATE_MARK)
        number, _, serial = rest.partition("=")
        try:
            elapsed = timedelta(seconds=round(float(serial) * 86400))
            hours = elapsed // timedelta(hours=1)
            return sign + self.patterns[int(number)].format(self._first_day + elapsed, hours)
        except OverflowError:  # a number in a date's format, far too large to be one
            return sign + serial.rstrip("0").rstrip(".")

    def _add_format(self, styles: Element, pattern: str) -> None:
        if styles.find("{*}numFmts") is None:
            styles.insert(0, etree.Element(sibling_tag(styles, "numFmts")))
        number = len(self.patterns)
        etree.SubElement(
            styles.find("{*}numFmts"),
            sibling_tag(styles, "numFmt"),
            numFmtId=str(_FIRST_OWN_ID + number),
            formatCode=f'"{DATE_MARK}{number}="0.00000000',
        )
        self.patterns.append(pattern)
