"""Read a column's cells as figures in one unit.

A column has many figures and few ways of writing them. So the digits of all its cells are read at
once, and `language.quantities` is asked only what each sign or unit around them means.
"""

import math
import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ragq.language.quantities import Quantity, quantities, sole_quantity

MOST_READ_SINGLY = 1000
"""How many different units, and how many figures in words, are read in one column."""
MOST_PLACES = 6
_DIGITS = r"(?:\d[\d,.' ]*\d|\d|\.\d+)(?:[eE][-+]?\d\d?)?"
_REMARK = r" ?[(\[（].*[)\]）]$"
# Neither 007 nor a card's long number is a figure.
_WELL_FORMED = r"^(?:0|[1-9]\d{0,14}|[1-9]\d{0,3}(?:,\d{2,4}){0,4},\d{3,4})?(?:\.\d+)?(?:[eE].+)?$"
_DECIMAL_COMMA = r",\d\d?$|\.\d{3}[.,]|^0,|\d{4},\d{3}$"
_DECIMAL_POINT = r"\.\d\d?$|,\d{3}[.,]|^0\.|\d{4}\.\d{3}$"
_POINT_THEN_THREE = r"^[1-9]\d{0,2}\.\d{3}$"
_SHAPE = re.compile(
    r"(?P<sign>[-−(（+]?)(?P<before>[^#\d(（−-]{0,5}?)(?P<late_sign> ?[-−(]?)#"
    r"(?P<after>[^#\d()（）]{0,14}?)(?P<end>[)）-]?)"
)
_UNIT_IN_NAME = re.compile(
    r"[(（\[/,，] ?(?:in |单位[:：])?([^()（）\[\]/,，]+)[)）\]]?$| ([^\s(（\[]+)$"
)


@dataclass(frozen=True)
class Unit:
    """What stands around a figure, as in $#, #万元 or # kg."""

    before: str = ""
    after: str = ""
    kind: str = "number"
    size: float = 1
    """How many of its kind's base unit it is."""
    multiplier: float = 1
    """The part of its size that a word such as 万 or "million" gives."""


@dataclass(frozen=True, eq=False)
class Figures:
    values: np.ndarray
    """One for each text, in `unit`. NaN for a text that is no figure, or one of another kind."""
    unit: Unit
    places: int
    """The decimal places that the cells have."""
    is_converted: bool
    """Whether some cells were in another unit."""

    def written(self, value: float) -> str:
        """Write a result as the cells are written, with more decimal places if it needs them."""
        leading_zeros = -math.floor(math.log10(abs(value))) if value else 0
        most = max(self.places + 3 * self.is_converted, 2, min(leading_zeros + 2, MOST_PLACES))
        whole, decimals = f"{abs(value):,.{most}f}".split(".")
        fewest = 0 if self.is_converted else self.places
        digits = f"{whole}.{decimals.rstrip('0').ljust(fewest, '0')}".removesuffix(".")
        sign = "-" if round(value, most) < 0 else ""
        return f"{sign}{self.unit.before}{digits}{self.unit.after}"

    def spans(self, said: Quantity) -> bool:
        """Tell whether a figure of the question lies between the lowest and the highest of these."""
        figure = self.in_own_unit(said)
        return figure is not None and bool(
            np.nanmin(self.values) <= figure <= np.nanmax(self.values)
        )

    def in_own_unit(self, said: Quantity) -> float | None:
        """Convert a figure of the question. Give None if it measures something else."""
        unit, figure = self.unit, bare(said)
        if said.kind == "number":
            has_multiplier = len({each for each in said.implied if each.kind == "number"}) > 1
            return figure / unit.multiplier if has_multiplier else figure
        for reading in said.readings:
            if reading.kind == unit.kind != "temperature":
                return float(reading.value) / unit.size
        if said.kind == "share" and unit.kind == "number" and np.nanmax(abs(self.values)) <= 1:
            return float(said.value)
        is_other_currency = said.family == "money" and unit.kind.startswith("money")
        return None if is_other_currency else figure / unit.multiplier


def bare(said: Quantity) -> float:
    """Give a figure with its 万 or "million", and without its unit."""
    return float(next((each.value for each in said.implied if each.kind == "number"), said.value))


def unit_in_name(name: str) -> Unit | None:
    """Find the unit that ends a column's name, as in 金额（万元） or "Weight, kg"."""
    found = _UNIT_IN_NAME.search(name)
    if not found:
        return None
    spelling = (found[1] or found[2]).strip()
    sign, rest = spelling[0], re.sub("^'?000s?$", "thousand", spelling[1:].strip())
    for before, after in (("", spelling), ("", spelling.removesuffix("s")), (sign, rest)):
        unit = _unit(before, after)
        if unit and (unit.multiplier != 1 or sole_quantity(f"{before}1 {after}")):
            return Unit("", "", unit.kind, unit.size, unit.multiplier)
    return None


def read_figures(texts: pa.Array, named: Unit | None = None) -> Figures:
    """Read cells as figures. `named` is the unit that the column's name or title gives."""
    texts = _without_remarks(texts)
    shapes = pc.replace_substring_regex(texts, _DIGITS, "#").dictionary_encode()
    shape_of_text = shapes.indices.to_numpy()
    counts = np.bincount(shape_of_text, minlength=len(shapes.dictionary))
    signs, units, around = np.ones(len(counts)), dict[int, Unit](), set("#")
    for number in np.argsort(-counts, kind="stable")[:MOST_READ_SINGLY].tolist():
        shape = _SHAPE.fullmatch(shapes.dictionary[number].as_py())
        if shape and (unit := _unit(shape["before"], shape["after"])):
            units[number] = unit
            signs[number] = (
                -1 if (shape["sign"] + shape["late_sign"] + shape["end"]).strip("+ ") else 1
            )
            around.update(shape[0])

    own = _main_unit({unit: int(counts[number]) for number, unit in units.items()}, named)
    factors = np.full(len(counts), np.nan)
    for number, unit in units.items():
        factors[number] = _factor(unit, own, is_named=own is named)
    numbers, places = _numbers(_digits_alone(texts, around))
    values = numbers * (signs * factors)[shape_of_text]
    is_converted = bool(np.any(factors[~np.isnan(factors)] != 1))
    figures = Figures(values, own, places, is_converted)
    _read_singly(texts, np.flatnonzero(~np.isin(shape_of_text, list(units))), figures)
    return figures


def _without_remarks(texts: pa.Array) -> pa.Array:
    """Drop what follows a figure in brackets, as in "844 (49.8%)" or "12[3]"."""
    if pc.any(pc.match_substring_regex(texts, rf"\d[^(]*{_REMARK}")).as_py():
        return pc.replace_substring_regex(texts, rf"(\d[^(\[（]*?){_REMARK}", r"\1")
    return texts


def _unit(before: str, after: str) -> Unit | None:
    """Ask what a figure of 1 means between these. A word that is no known unit is its own kind."""
    if not before and after in ("st", "nd", "rd", "th"):
        return Unit()
    text = f"{before}1 {after.strip()}".strip()
    said = next(iter(quantities(text)), None)
    if said is None or said.start or not said.implied:
        return None
    unknown = text[said.end :].strip().lower().removesuffix("s")
    kind = f"{said.kind} {unknown}" if unknown else said.kind
    return Unit(before, after, kind, float(said.value), float(said.implied[0].value))


def _main_unit(counts: dict[Unit, int], named: Unit | None) -> Unit:
    """Choose the unit of a column's results: the commonest of its commonest kind, 元 before 万元."""
    kinds = [unit.kind for unit in counts if unit.kind != "number"] or ["number"]
    if named and (kinds[0] in ("number", named.kind) or Unit() in counts):
        return named
    alike = [unit for unit in counts if unit.kind == kinds[0]]
    return min(alike, key=lambda unit: (unit.multiplier, -counts[unit]), default=Unit())


def _factor(unit: Unit, own: Unit, *, is_named: bool) -> float:
    """Give what turns a figure in `unit` into one in the column's own, or NaN if nothing does."""
    if unit == Unit() and is_named:
        return 1
    if unit.kind == own.kind:
        return unit.size / own.size
    if unit.kind == "number" or own.kind == "number":
        return unit.multiplier / own.multiplier
    return np.nan


def _digits_alone(texts: pa.Array, around: set[str]) -> pa.Array:
    """Trim the signs and units. The point of ".5" stays."""
    ends = pc.utf8_rtrim(texts, "".join(around))
    return pc.utf8_ltrim(ends, "".join(around - {"."}))


def _numbers(digits: pa.Array) -> tuple[np.ndarray, int]:
    """Read runs of digits and separators, and count their decimal places.

    The column as a whole shows whether its comma groups thousands or marks the decimals.
    """

    def count(pattern: str) -> int:
        return int(pc.sum(pc.match_substring_regex(digits, pattern)).as_py() or 0)

    commas = count(_DECIMAL_COMMA)
    if (grouped := count(_POINT_THEN_THREE)) and grouped == count(r"\."):
        commas += count(r"^\d{3}$")  # 1.141 beside 812 is a thousand and more
    if commas and commas > count(_DECIMAL_POINT):
        for old, new in ((".", " "), (",", ".")):
            digits = pc.replace_substring(digits, old, new)
    for separator in " '":
        digits = pc.replace_substring(digits, separator, ",")
    is_number = pc.and_(
        pc.match_substring_regex(digits, _WELL_FORMED),
        pc.match_substring_regex(digits, f"^{_DIGITS}$"),
    )
    plain = pc.if_else(is_number, pc.replace_substring(digits, ",", ""), None)
    places = 0
    while places < MOST_PLACES and count(rf"\.\d{{{places + 1}}}"):
        places += 1
    return plain.cast(pa.float64()).to_numpy(zero_copy_only=False), places


def _read_singly(texts: pa.Array, unread: np.ndarray, figures: Figures) -> None:
    """Fill in the figures that are not one run of digits, such as 三万元 or "1 hour 30 minutes"."""
    for index in unread[:MOST_READ_SINGLY].tolist():
        said = sole_quantity(texts[index].as_py()[:100])
        if said and said.kind in ("number", figures.unit.kind) and "/" not in said.text:
            value = figures.in_own_unit(said)
            figures.values[index] = np.nan if value is None else value
