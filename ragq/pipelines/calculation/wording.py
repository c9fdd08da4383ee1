"""Write a result in the question's language: first the figures, then how they were reached."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from ragq.language import Language, message
from ragq.language.catalog import translate
from ragq.passage import as_row
from ragq.pipelines.calculation.columns import Column
from ragq.pipelines.calculation.query import Condition, Field, Measure, Query, plain
from ragq.pipelines.calculation.results import Result, unreadable_cells
from ragq.pipelines.calculation.tables import Table

MOST_LINES = 30
MOST_EXTREME_ROWS = 5
LONGEST_CELL = 80
_MEASURES = {
    "distinct": "calculation_distinct",
    "sum": "calculation_sum",
    "avg": "calculation_average",
    "min": "calculation_lowest",
    "max": "calculation_highest",
}
_DATE_MEASURES = {"min": "calculation_earliest", "max": "calculation_latest"}
_OPERATORS = {
    "=": "calculation_is",
    "!=": "calculation_is_not",
    ">": "calculation_over",
    ">=": "calculation_at_least",
    "<": "calculation_under",
    "<=": "calculation_at_most",
}
_DATE_OPERATORS = _OPERATORS | {
    ">": "calculation_after",
    ">=": "calculation_from",
    "<": "calculation_before",
    "<=": "calculation_until",
}
_LIKE_A_CITATION = re.compile(r"\[(\d+)\]")


@dataclass(frozen=True)
class Wording:
    language: Language
    table: Table
    table_name: str
    columns: list[Column]
    """Those that are shown of a whole row."""
    query: Query
    result: Result

    def answer(self, remarks: list[str]) -> str:
        method = [self._method(), *self._caveats(), *map(self._own, remarks)]
        text = f"{self._figures()}\n\n{self.language.space.join(method)}"
        return _LIKE_A_CITATION.sub(r"(\1)", text)

    def _say(self, key: str, **values: object) -> str:
        return self.language.message(key, **values)

    def _own(self, text: str) -> str:
        return translate(text, self.language.code)

    # The figures

    def _figures(self) -> str:
        query, result, measure = self.query, self.result, self.query.measure
        is_count = measure and measure.function in ("count", "distinct") and not query.group
        if not result.row_count and not is_count:
            return self._say("calculation_no_rows")
        if measure is None:
            return self._listing()
        if query.group:
            return self._groups(measure, query.group)
        if result.sides:
            return self._sides(measure)
        lines = [
            self._say("calculation_pair", name=self._name(each), value=self._value(each, value))
            for each, value in ((measure, result.value), (query.also, result.also))
            if each
        ]
        return "\n".join(lines + self._rows(result.rows, self.columns, MOST_EXTREME_ROWS))

    def _name(self, measure: Measure) -> str:
        if measure.field is None:
            return self._say(
                "calculation_share_of_rows" if measure.is_share else "calculation_count"
            )
        keys = _DATE_MEASURES if measure.field.kind == "date" else _MEASURES
        key = "calculation_share" if measure.is_share else keys[measure.function]
        return self._say(key, column=measure.field.name)

    def _value(self, measure: Measure, value: float | None) -> str:
        def written(figure: float) -> str:
            if measure.field is None or measure.function == "distinct":
                return f"{figure:,.0f}"
            return self._own(measure.field.written(figure))

        whole = self.result.whole
        if value is None or (measure.is_share and not whole):
            return self._say("calculation_no_figure")
        if measure.is_share and whole:
            share = f"{value / whole:.2%}"
            return self._say(
                "calculation_part_of", share=share, part=written(value), whole=written(whole)
            )
        return written(value)

    def _item(self, name: str, value: str) -> str:
        return "- " + self._say("calculation_pair", name=name, value=value)

    def _sides(self, measure: Measure) -> str:
        sides = self.result.sides
        lines = [self._say("calculation_list", name=self._name(measure))]
        lines += [self._item(self._own(name), self._value(measure, value)) for name, value in sides]
        together = self._value(measure, self.result.value)
        lines.append(self._item(self._say("calculation_together"), together))
        figures = [value for _, value in sides if value is not None]
        is_of_dates = measure.field and measure.field.kind == "date"
        if len(sides) == len(figures) == 2 and not is_of_dates:
            gap = self._value(measure, abs(figures[0] - figures[1]))
            lines.append(self._item(self._say("calculation_difference"), gap))
        return "\n".join(lines)

    def _groups(self, measure: Measure, group: Field) -> str:
        groups = self.result.groups
        name = self._say("calculation_by", name=self._name(measure), group=group.name)
        if having := self.query.having:
            name = self._say(
                "calculation_having", name=name, having=self._condition(having).strip()
            )
        lines = [self._headline(name, len(groups))]
        for each in groups[:MOST_LINES]:
            key = self._say("calculation_blank") if each.key is None else _key(group, each.key)
            lines.append(self._item(key, self._value(measure, each.value)))
        return "\n".join(lines + self._more(len(groups) - MOST_LINES))

    def _headline(self, name: str, count: int) -> str:
        if not self.query.limit:
            return self._say("calculation_list_of", name=name, count=f"{count:,}")
        is_top = self.query.direction == "desc"
        return self._say("calculation_top" if is_top else "calculation_bottom", name=name)

    def _listing(self) -> str:
        query, rows = self.query, self.result.rows
        listed, order = query.listed, query.order
        name = listed.name if listed else self._say("calculation_rows")
        if order:
            name = self._say("calculation_by", name=name, group=order.name)
        if listed is None or (order and listed.columns == order.columns):
            return "\n".join([self._headline(name, len(rows)), *self._rows(rows, self.columns)])
        if order:
            items = [
                self._item(self._cell(listed, r), self._cell(order, r)) for r in rows[:MOST_LINES]
            ]
            count = len(rows)
        else:
            cells = Counter(self._cell(listed, row) for row in rows)
            items = [f"- {cell}" + f" (×{n})" * (n > 1) for cell, n in cells.items()]
            count = len(cells)
        return "\n".join(
            [self._headline(name, count), *items[:MOST_LINES], *self._more(count - MOST_LINES)]
        )

    def _cell(self, field: Field, row: int) -> str:
        if not field.is_derived:
            text = field.columns[0].cell(row)[:LONGEST_CELL]
        else:
            text = "" if np.isnan(field.values[row]) else field.written(field.values[row])
        return self._own(text) or self._say("calculation_blank")

    def _rows(self, rows: list[int], columns: list[Column], most: int = MOST_LINES) -> list[str]:
        if not rows:
            return []
        header = [self._own(plain(column).name) for column in columns]
        cells = [[column.cell(row)[:LONGEST_CELL] for column in columns] for row in rows[:most]]
        lines = map(as_row, [header, ["---"] * len(columns), *cells])
        return ["", *lines, *self._more(len(rows) - most)]

    def _more(self, count: int) -> list[str]:
        return ["", self._say("calculation_more", count=f"{count:,}")] if count > 0 else []

    # How they were reached

    def _method(self) -> str:
        query = self.query
        figures = {"table": self.table_name, "total": f"{self.table.row_count:,}"}
        if not query.conditions and not query.among:
            return self._say("calculation_from_all", **figures)
        conditions = self._conditions([*query.among, *query.conditions])
        count = f"{self.result.row_count:,}"
        method = self._say("calculation_from_some", count=count, conditions=conditions, **figures)
        if query.among:
            base = self._say("calculation_share_among", conditions=self._conditions(query.among))
            return f"{method}{self.language.space}{base}"
        return method

    def _conditions(self, conditions: list[Condition]) -> str:
        return self._say("calculation_and").join(map(self._condition, conditions))

    def _condition(self, condition: Condition) -> str:
        field = condition.field
        is_of_dates = any(column.kind == "date" for column in field.columns)
        key = (_DATE_OPERATORS if is_of_dates else _OPERATORS)[condition.operator]
        value = self._say("calculation_or").join(self._own(c.words) for c in condition.choices)
        name = "" if condition is self.query.having else field.name
        return self._say(key, column=name, value=value)

    def _caveats(self) -> list[str]:
        caveats = []
        if left_out := self.table.left_out:
            caveats.append(self._say("calculation_left_out", count=len(left_out)))
        for column, rows in unreadable_cells(self.query):
            cell = column.cell(rows[0])[:LONGEST_CELL]
            unread = message(
                "calculation_unreadable", column=column.name, count=len(rows), cell=cell
            )
            caveats.append(self._own(unread))
        return caveats


def _key(group: Field, key: float) -> str:
    """Write a group's key as its cells have it: a year has no thousands separator."""
    if group.kind == "number" and not group.is_derived:
        return group.columns[0].cell(int(np.argmax(group.values == key)))
    return group.written(key)[:LONGEST_CELL]
