"""Turn the conditions of a filled form into tests of rows, keeping to what the question says."""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from ragq.language import fold, message
from ragq.language.catalog import joined
from ragq.language.quantities import Quantity, sole_quantity
from ragq.pipelines.calculation import dates, query
from ragq.pipelines.calculation.columns import Column, key_of
from ragq.pipelines.calculation.figures import bare
from ragq.pipelines.calculation.form import Form, listed_values
from ragq.pipelines.calculation.mentions import Placed, cells_holding
from ragq.pipelines.calculation.periods import YEAR, Period, periods_in
from ragq.pipelines.calculation.phrasing import NAMES_A_DEADLINE, SAYS_PAST_ITS_DATE
from ragq.pipelines.calculation.query import Choice, Condition, Field, Operator, Unfit
from ragq.pipelines.calculation.schema import AVERAGE, TODAY, Written
from ragq.store.computing import RowTest, Series

MOST_SPELLED_OUT = 3
_EVERY_NUMBER = [(-math.inf, math.inf)]


class Conditions:
    """Reads the conditions of one form. `used` collects the mentions that they rest on."""

    def __init__(self, form: Form) -> None:
        self.used: list[Placed] = []
        self._form = form
        self._mentions = form.mentions

    def read(self, written: Iterable[Written]) -> list[Condition]:
        """Several values for one column become one condition, which any of them meets."""
        merged: dict[object, Condition] = {}
        for name, operator, value in dict.fromkeys(written):
            if name not in self._form.columns:
                raise Unfit(message("calculation_no_query"))
            new = self._condition(self._form.columns[name], operator, value.strip())
            can_merge = operator in ("=", "!=") and bool(value.strip()) and not new.field.is_derived
            key = (new.field.columns, new.field.kind, operator) if can_merge else len(merged)
            choices = merged[key].choices if key in merged else []
            is_repeat = any(each.words == new.choices[0].words for each in choices)
            merged[key] = replace(new, choices=choices if is_repeat else choices + new.choices)
        return list(merged.values())

    def on_figure(self, field: Field, operator: Operator, value: str) -> Condition:
        """Compare a field with one of the question's figures."""
        said = self._figure(value, field)
        is_column = field.kind == "number" and not field.is_derived
        figure = field.columns[0].figures.in_own_unit(said) if is_column else bare(said)
        if figure is None:
            raise Unfit(message("calculation_other_unit", figure=said.text, column=field.name))
        words = field.written(figure)
        if said.text.isdecimal() and said.text == words.replace(",", ""):
            words = said.text  # it may be a year or a serial number
        return _compared(field, operator, words, [(figure, figure)])

    def _condition(self, column: Column, operator: Operator, value: str) -> Condition:
        field, other = query.plain(column), self._form.columns.get(value)
        if not value:
            if operator not in ("=", "!="):
                raise Unfit(message("calculation_no_query"))
            test = RowTest(column.codes, ranges=_EVERY_NUMBER, is_negated=operator == "=")
            return Condition(
                query.as_text(column), operator, [Choice(message("calculation_blank"), test)]
            )
        if column.kind == "text":
            return self._on_text(column, operator, value)
        if other and other is not column and other.kind == column.kind:
            gap = query.difference(column, other)
            test = _test(gap.values, operator, [(0, 0)])
            return Condition(replace(gap, name=field.name), operator, [Choice(other.name, test)])
        if column.kind == "date":
            return self._on_dates(field, operator, value)
        if value == AVERAGE:
            mean = float(np.nanmean(field.values))
            words = message("calculation_the_average", value=field.written(mean))
            return _compared(field, operator, words, [(mean, mean)])
        if sole_quantity(value) is None and not any(
            e.text == value for e in self._mentions.figures
        ):
            if operator in ("=", "!="):
                return self._on_text(column, operator, value)
            return self._on_named_row(field, operator, value)
        return self.on_figure(field, operator, value)

    def _on_text(self, column: Column, operator: Operator, value: str) -> Condition:
        if operator not in ("=", "!="):
            raise Unfit(message("calculation_no_query"))
        column, codes = self._cells(column, value)
        named = [
            each
            for each in self._mentions.values
            if each.column is column and not set(codes).isdisjoint(each.codes)
        ]
        self.used += named
        is_said = bool(named) or fold(value) in fold(self._mentions.text)
        if not is_said and not set(codes) <= set(listed_values(column)):
            raise Unfit(message("calculation_invented", value=value))
        if len(codes) <= MOST_SPELLED_OUT:
            words = " / ".join(map(column.text_of, codes))
        else:
            words = message("calculation_any_with", words=value, count=len(codes))
        test = RowTest(column.codes, codes, is_negated=operator == "!=")
        return Condition(query.as_text(column), operator, [Choice(words, test)])

    def _cells(self, column: Column, value: str) -> tuple[Column, list[int]]:
        """Find the cells that a value means: whole, or as the question has it, or in part."""
        key = fold(value)
        if codes := column.codes_where(pc.equal(column.keys, key_of(value))):
            return column, codes
        for each in sorted(self._mentions.values, key=lambda each: each.column is not column):
            words, cell = fold(self._mentions.words(each)), fold(each.column.text_of(each.codes[0]))
            if key in (words, cell):
                return each.column, each.codes
        if codes := cells_holding(column, key):
            return column, codes
        raise Unfit(
            message("calculation_no_such_value", column=query.plain(column).name, value=value)
        )

    def _figure(self, value: str, field: Field) -> Quantity:
        meant = sole_quantity(value)
        for said in sorted(self._mentions.figures, key=lambda each: each.text != value):
            if said.text == value or (meant and bare(said) == bare(meant)):
                self.used += [each for each in self._mentions.figures if each.text == said.text]
                return said
        # "Any" may be over 0, and "out of stock" may be 0, but only in a column that has a 0.
        if meant and meant.value == 0 and (field.values <= 0).any():
            return meant
        raise Unfit(message("calculation_invented", value=value))

    def _on_named_row(self, field: Field, operator: Operator, value: str) -> Condition:
        """Compare with the figure in the one row that the question names, as in "more than Ann"."""
        for each in self._mentions.values:
            rows = np.flatnonzero(np.isin(each.column.codes, each.codes))
            if fold(self._mentions.words(each)) == fold(value) and len(rows) == 1:
                figure = float(field.values[rows[0]])
                if not math.isnan(figure):
                    self.used.append(each)
                    words = f"{field.written(figure)} ({each.column.cell(rows[0])})"
                    return _compared(field, operator, words, [(figure, figure)])
        raise Unfit(message("calculation_no_query"))

    def _on_dates(self, field: Field, operator: Operator, value: str) -> Condition:
        named = [each for each in self._mentions.periods if self._mentions.words(each) == value]
        self.used += [*named, *(each.lender for each in named if each.lender)]
        if not named and value == TODAY:
            is_meant = NAMES_A_DEADLINE.search(field.name) or SAYS_PAST_ITS_DATE.search(
                self._mentions.text
            )
            if not is_meant:
                raise Unfit(message("calculation_invented", value=value))
        elif not named:
            raise Unfit(message("calculation_unknown_period", value=value))
        period = named[-1] if named else periods_in(TODAY, self._form.today)[0]
        periods = [period]
        if not period.has_year:
            periods = _in_years_of(field.values, period)
            if len(periods) > 1 and operator not in ("=", "!="):
                raise Unfit(message("calculation_which_year", value=value))
        words = joined(" / ", (_written(each, operator) for each in periods))
        return _compared(field, operator, words, [(each.first, each.last) for each in periods])


def _in_years_of(days: Series, period: Period) -> list[Period]:
    """Place a period that has no year in each year in which the column has such a day."""
    inside = days[(days % YEAR >= period.first) & (days % YEAR <= period.last)]
    years = np.unique(inside // YEAR) if len(inside) else [np.nanmax(days) // YEAR]
    return [period.in_year(int(year)) for year in years]


def _written(period: Period, operator: Operator) -> str:
    first, last = dates.written(period.first), dates.written_end(period.last)
    if operator in ("=", "!=") and first != last:
        return message("calculation_from_to", first=first, last=last)
    return last if operator in (">", "<=") else first


def _compared(
    field: Field, operator: Operator, words: str, ranges: list[tuple[float, float]]
) -> Condition:
    return Condition(field, operator, [Choice(words, _test(field.values, operator, ranges))])


def _test(values: Series, operator: Operator, ranges: list[tuple[float, float]]) -> RowTest:
    """Compare with a figure, or with a period: "after March" is after its last day."""
    # A figure that was converted from another unit may be off in its last bits.
    ranges = [(low - 4 * math.ulp(low), high + 4 * math.ulp(high)) for low, high in ranges]
    low, high = ranges[0]
    beyond = {
        ">": (math.nextafter(high, math.inf), math.inf),
        ">=": (low, math.inf),
        "<": (-math.inf, math.nextafter(low, -math.inf)),
        "<=": (-math.inf, high),
    }
    if operator in beyond:
        return RowTest(values, ranges=[beyond[operator]])
    return RowTest(values, ranges=ranges, is_negated=operator == "!=")
