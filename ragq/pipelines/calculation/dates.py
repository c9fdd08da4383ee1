"""Read a column's cells as dates. A date is a number here, such as 20260304."""

import re
from calendar import monthrange
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ragq.language.quantities import quantities

LONGEST_DATE = 40
MOST_DAYS = 40_000
_TIME_OF_DAY = r"[ T,]+\d\d?:\d\d.*"
_SERIAL = re.compile(r"([2-6]\d{4})(?:\.\d+)?")
_EXCEL_EPOCH = date(1899, 12, 30)
_ISO = r"^[12]\d{3}-(?:0[1-9]|1[0-2])(?:-[0-3]\d)?$"


@dataclass(frozen=True, eq=False)
class Dates:
    values: np.ndarray
    """One for each text, and NaN for a text that is no date. A month counts as its first day."""
    doubtful: str = ""
    """A cell such as 01/02/2026, if nothing in the column shows whether the day comes first."""


def number_of(day: date) -> int:
    return day.year * 10_000 + day.month * 100 + day.day


def written(number: float) -> str:
    digits = str(int(number))
    return f"{digits[:4]}-{digits[4:6]}-{digits[6:]}"


def written_end(number: int) -> str:
    """Write the last day of a period, in which the 31st stands for the end of any month."""
    year_and_month, day = divmod(number, 100)
    return written(100 * year_and_month + min(day, monthrange(*divmod(year_and_month, 100))[1]))


def read_dates(texts: pa.Array, *, has_serials: bool = False) -> Dates:
    """`has_serials` allows Excel's count of days, as which a date without its format is saved."""
    days = pc.replace_substring_regex(texts, _TIME_OF_DAY, "").dictionary_encode()
    is_iso = pc.match_substring_regex(days.dictionary, _ISO)
    digits = pc.if_else(is_iso, pc.replace_substring(days.dictionary, "-", ""), None)
    values = digits.cast(pa.float64()).to_numpy(zero_copy_only=False).copy()
    values = np.where(values < 10**6, values * 100 + 1, values)

    others = np.flatnonzero(np.isnan(values))[:MOST_DAYS].tolist()
    spelled = dict(
        zip(others, days.dictionary.take(pa.array(others, "int64")).to_pylist(), strict=True)
    )
    readings = {index: _readings(text, has_serials) for index, text in spelled.items()}
    orders = {_order_shown(spelled[index], found) for index, found in readings.items()} - {None}
    doubtful = ""
    for index, found in readings.items():
        if len(found) > 1 and len(orders) != 1:
            doubtful = spelled[index]
        if found:
            values[index] = found[-1] if orders == {"month first"} else found[0]
    return Dates(values[days.indices.to_numpy()], doubtful)


def _readings(text: str, has_serials: bool) -> list[int]:
    """List the dates that a cell may be: with its day first, and then with its month first."""
    if has_serials and (serial := _SERIAL.fullmatch(text)):
        return [number_of(_EXCEL_EPOCH + timedelta(days=int(serial[1])))]
    said = next(iter(quantities(text)), None) if len(text) <= LONGEST_DATE else None
    if said is None or 2 * len(said.text) < len(text):
        return []
    if said.kind == "month of a year":
        return [int(said.value) * 100 + 1]
    return [int(each.value) for each in said.readings if each.kind == "date"]


def _order_shown(text: str, readings: list[int]) -> str | None:
    """Tell the order of a cell such as 25/03/2026, which can be read only one way."""
    first, second, *_ = [*text.replace("-", "/").replace(".", "/").split("/"), ""]
    if len(readings) != 1 or len(first) > 2 or not (first.isdecimal() and second.isdecimal()):
        return None
    if int(first) == int(second):
        return None
    return "day first" if int(first) > int(second) else "month first"
