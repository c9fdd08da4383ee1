"""The record of one quantity in a text, and how two of them compare."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

_FAMILIES = {
    "working time": "duration",
    "day of year": "date",
    "month of a year": "date",
    "day of month": "date",
    "month": "date",
    "year": "date",
}


class Reading(NamedTuple):
    """One thing that a quantity may mean: what it measures, and how much in that kind's base unit."""

    kind: str
    value: Fraction


@dataclass(frozen=True)
class Quantity:
    """A figure with its unit, an amount of money, a share, a date or a time of day."""

    text: str
    """As written: `source[start:end]`."""
    start: int
    end: int
    readings: tuple[Reading, ...]
    """What it may mean, the likeliest first. "5 pounds" is money or a mass."""
    implied: tuple[Reading, ...] = ()
    """What it also states, less exactly. "1 May 2024" states "May 2024" and "2024"."""
    is_incidental: bool = False
    """Whether it may be no quantity at all, as in "one of them", "a day" or "十分重要"."""

    @property
    def kind(self) -> str:
        return self.readings[0].kind

    @property
    def value(self) -> Fraction:
        return self.readings[0].value

    @property
    def family(self) -> str:
        """What it is about. All money is one family, and so are days and working days."""
        return _family(self.kind)

    def equals(self, other: "Quantity") -> bool:
        """Whether the two are the same in their likeliest readings, as 90 minutes and 1.5 hours."""
        return self.readings[0] == other.readings[0]

    def supports(self, claimed: "Quantity") -> bool:
        """Whether a source that says this bears out the claimed quantity.

        A bare figure bears out that figure with any unit, since a table has its units in the header.
        """
        if self.kind == "number" and not self.is_incidental and self.readings[0] in claimed.implied:
            return True
        return any(reading in (*self.readings, *self.implied) for reading in claimed.readings)

    def is_comparable_to(self, other: "Quantity") -> bool:
        """Whether one could stand in the other's place, as 7 months for 7 years but not for 7 kg."""
        return any(_family(reading.kind) == other.family for reading in self.readings)


def _family(kind: str) -> str:
    return "money" if kind.startswith("money") else _FAMILIES.get(kind, kind)
