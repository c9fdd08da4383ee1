"""The form that the chat model fills in: its choices and its prompt.

Its expressions look like SQL, which small models know well. But each is only the name of a choice
that was made here from the real columns, so nothing that the model writes is parsed or run.
"""

import json
from datetime import date
from functools import cache
from itertools import combinations, permutations
from pathlib import Path

import yaml

from ragq.inference.chat import Messages, dialogue
from ragq.pipelines.calculation import query
from ragq.pipelines.calculation.columns import MOST_CATEGORIES, Column, Kind
from ragq.pipelines.calculation.mentions import Mentions, Value
from ragq.pipelines.calculation.query import Field, Measure, Shape, Span
from ragq.pipelines.calculation.tables import GROUP, PART
from ragq.store.computing import Function

MOST_LISTED_VALUES = 12
LONGEST_VALUE = 30
MOST_PAIRED_COLUMNS = 6
_FUNCTIONS: dict[Kind, tuple[Function, ...]] = {
    "number": ("sum", "avg", "min", "max"),
    "date": ("min", "max"),
    "text": (),
}
_SPANS: tuple[Span, ...] = ("year", "quarter", "month")
_ADDED_NAMES = {PART: "Sheet or heading", GROUP: "Group"}


class Form:
    """The choices for one question over these columns, by the names that the model sees."""

    def __init__(
        self, shape: Shape, title: str, columns: list[Column], mentions: Mentions, today: date
    ) -> None:
        self.shape = shape
        self.title = title
        self.mentions = mentions
        self.today = today
        self.columns = {label_of(column): column for column in columns}
        self.fields = {name: query.plain(column) for name, column in self.columns.items()}
        self.groups = self.fields | {
            f"{span}({name})": query.by_span(span, self.columns[name])
            for name in self.names("date")
            for span in _SPANS
        }
        self.measures = self._measures()

    def messages(self) -> Messages:
        """What never changes comes first, and then the table, so that the server can reuse both."""
        mentions = self.mentions
        lines = [f"Table: {self.title}", *map(_described, self.columns.values())]
        if earlier := mentions.text[: mentions.own_start].strip():
            lines.append(f"Earlier: {earlier}")
        lines.append(f"Q: {mentions.question}")
        found = [f"{label_of(v.column)} {_quoted(self.words_of(v))}" for v in mentions.sure_values]
        if self.names("date"):
            found += (f"date {_quoted(mentions.words(each))}" for each in mentions.periods)
        found += (f"figure {_quoted(each.text)}" for each in mentions.figures)
        if found:
            lines.append(f"Found: {', '.join(dict.fromkeys(found))}")
        return dialogue(*_lessons(self.shape), "\n".join(lines))

    def names(self, kind: Kind) -> list[str]:
        return [name for name, column in self.columns.items() if column.kind == kind]

    def words_of(self, value: Value) -> str:
        """Spell a value as its cell does, or as the question does if several cells have it."""
        is_one = len(value.codes) == 1
        return value.column.text_of(value.codes[0]) if is_one else self.mentions.words(value)

    def _measures(self) -> dict[str, Measure]:
        measures = {"count(*)": Measure("count")}
        named = {name: c for name, c in self.columns.items() if c in self.mentions.columns}
        for name, column in (named or self.columns).items():
            measures[f"count(distinct {name})"] = Measure("distinct", query.as_text(column))
        for name, field in (self.fields | self._pairs()).items():
            measures |= {f"{each}({name})": Measure(each, field) for each in _FUNCTIONS[field.kind]}
        return measures

    def _pairs(self) -> dict[str, Field]:
        def likeliest(names: list[str]) -> list[str]:
            ranked = sorted(names, key=lambda name: self.columns[name] not in self.mentions.columns)
            return ranked[:MOST_PAIRED_COLUMNS]

        numbers, dates = likeliest(self.names("number")), likeliest(self.names("date"))
        pairs: dict[str, Field] = {}
        for left, right in combinations(numbers, 2):
            product = query.product(self.columns[left], self.columns[right])
            pairs |= {f"{left} * {right}": product, f"{right} * {left}": product}
        for left, right in [*permutations(numbers, 2), *permutations(dates, 2)]:
            pairs[f"{left} - {right}"] = query.difference(self.columns[left], self.columns[right])
        return pairs


def label_of(column: Column) -> str:
    return _ADDED_NAMES.get(column.name, column.name)


def listed_values(column: Column) -> list[int]:
    """List the codes of all a column's values, if they are few enough for the prompt to show."""
    if column.kind != "text" or len(column.texts) > MOST_CATEGORIES:
        return []
    is_category = len(column.commonest) <= min(MOST_LISTED_VALUES, 0.7 * len(column.indices))
    return list(column.commonest.tolist()) if is_category else []


@cache
def _lessons(shape: Shape) -> list[str]:
    lessons = yaml.safe_load(Path(__file__).with_name("lessons.yaml").read_bytes())
    return [lessons["instruction"], *lessons[shape]]


def _described(column: Column) -> str:
    """Give a column's values, or else its kind. A model would copy a sample into its query."""
    values = (_quoted(column.text_of(code)[:LONGEST_VALUE]) for code in listed_values(column))
    return f"{label_of(column)}: {', '.join(values) or column.kind}"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
