"""Find what a question names: a table's values and columns, periods, and figures."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple, Protocol

import pyarrow as pa
import pyarrow.compute as pc

from ragq.language import HAN, fold, han_count
from ragq.language.keywords import without_filler, word_terms
from ragq.language.quantities import Quantity, quantities
from ragq.pipelines.calculation.columns import MOST_CATEGORIES, Column
from ragq.pipelines.calculation.periods import Period, periods_in

LONGEST_VALUE = 16
"""In words or Chinese characters."""
MOST_WORDS_TRIED = 24
MUCH_OF_A_CELL = 0.4
_WORD = re.compile(f"[{HAN}]|[^\\W_{HAN}]+|\\S")
_NOT_A_LETTER = r"[^\p{Latin}\d]"


class Placed(Protocol):
    """Something that stands at a place in the question."""

    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


class Run(NamedTuple):
    start: int
    end: int


@dataclass(frozen=True, eq=False)
class Value:
    """Words of the question that are in a column's cells."""

    start: int
    end: int
    column: Column
    codes: list[int]
    is_sure: bool
    """Whether they are a whole cell or much of one, and so hardly there by chance."""


@dataclass(frozen=True)
class Mentions:
    text: str
    """The question, after the earlier ones that it leans on."""
    own_start: int
    """Where the question itself begins."""
    values: list[Value]
    periods: list[Period]
    figures: list[Quantity]
    columns: list[Column]
    """Those whose names share a word with the question."""

    @property
    def question(self) -> str:
        return self.text[self.own_start :]

    @property
    def sure_values(self) -> list[Value]:
        return [each for each in self.values if each.is_sure]

    @property
    def named(self) -> list[Placed]:
        """All that a query must take into account."""
        return [*self.sure_values, *self.periods, *self.figures]

    def words(self, placed: Placed) -> str:
        return self.text[placed.start : placed.end]


def overlap(one: Placed, other: Placed) -> bool:
    return one.start < other.end and other.start < one.end


def mentions_in(
    question: str, earlier: str, title: str, columns: list[Column], today: date
) -> Mentions:
    """A word of the table's `title`, or of a column's name, is not taken for part of a value."""
    text = f"{earlier}\n{question}" if earlier else question
    # Folded a character at a time, so that each keeps its place.
    folded = "".join(each if len(each := fold(char)) == 1 else char for char in text)
    words = list(_WORD.finditer(folded))
    searched = [column for column in columns if column.kind == "text"]
    values = _longest(list(_whole_values(text, folded, words, searched)))
    periods = [each for each in periods_in(text, today) if not _is_inside(each, values)]
    values = [each for each in values if not _is_inside(each, periods)]
    figures = [
        each
        for each in quantities(text)
        if not each.is_incidental
        and each.kind not in ("date", "day of year", "month of a year", "weekday", "time")
        and not _is_inside(each, [*values, *periods])
    ]
    names = " ".join(column.name for column in columns)
    if any(column.kind == "date" for column in columns):
        figures = [each for each in figures if each.kind != "month"]
    # The year of "1970 census" picks a column, and no rows.
    figures = [each for each in figures if len(each.text) != 4 or each.text not in names]
    taken: list[Placed] = [*values, *periods, *figures]
    values += _longest(
        list(_partial_values(text, folded, words, searched, f"{title} {names}", taken))
    )
    # "And in Hull?" takes the place of the site that was asked about before.
    own_start = len(text) - len(question)
    named_anew = {each.column for each in values if each.start >= own_start and each.is_sure}
    values = [each for each in values if each.start >= own_start or each.column not in named_anew]
    asked = content_terms(text)
    named = [column for column in columns if asked & content_terms(column.name)]
    return Mentions(text, own_start, values, periods, figures, named)


def content_terms(text: str) -> set[str]:
    """Find the stems of a text's words, and its pairs of Chinese characters."""
    return {term for term in word_terms(without_filler(text)) if len(term) > 1}


def cells_holding(column: Column, words: str) -> list[int]:
    """List the codes of the values that have these folded words in them."""
    edge = "" if han_count(words) else f"(?:^|$|{_NOT_A_LETTER})"
    literal = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", words)
    return column.codes_where(pc.match_substring_regex(column.keys, f"{edge}{literal}{edge}"))


def _whole_values(
    text: str, folded: str, words: list[re.Match[str]], columns: list[Column]
) -> Iterator[Value]:
    places: dict[str, tuple[int, int]] = {}
    for number, first in enumerate(words):
        for last in words[number : number + LONGEST_VALUE]:
            run = folded[first.start() : last.end()]
            plurals = [run.removesuffix("s"), run.removesuffix("es"), f"{run}s"]
            for spelling in [run, *plurals] if len(run) > 3 else [run]:
                places[spelling] = first.start(), last.end()
    runs = pa.array(list(places), pa.string())
    for column in columns:
        for key in set(column.keys.filter(pc.is_in(column.keys, runs)).to_pylist()):
            start, end = places[key]
            codes = column.codes_where(pc.equal(column.keys, key))
            if codes and _could_be_a_value(text, start, end, column.text_of(codes[0])):
                yield Value(start, end, column, codes, is_sure=True)


def _could_be_a_value(text: str, start: int, end: int, cell: str) -> bool:
    """A grade "A" or a department "IT" counts only in the cell's own capitals."""
    said = text[start:end]
    if said.isascii() and (len(said) <= 2 or not without_filler(said).strip()):
        return said == cell and said.isalnum() and not said.islower() and start > 0
    return True


def _partial_values(
    text: str,
    folded: str,
    words: list[re.Match[str]],
    columns: list[Column],
    names: str,
    taken: list[Placed],
) -> Iterator[Value]:
    """Find the words that are part of a cell, as "Acme" is of "Acme Tools Ltd"."""
    name_terms = content_terms(names)
    runs = []
    for number, word in enumerate(words):
        is_han = bool(han_count(word[0]))
        last = words[min(number + is_han, len(words) - 1)]
        run = Run(word.start(), last.end())
        said = folded[run.start : run.end]
        is_long_enough = han_count(said) == 2 if is_han else len(said) > 2
        is_free = not any(overlap(run, each) for each in taken)
        if is_long_enough and is_free and content_terms(said) - name_terms:
            runs.append(run)
    for column in columns:
        found: list[Value] = []
        for run in runs[-MOST_WORDS_TRIED:]:
            goes_on = found and run.start <= found[-1].end + 1
            if goes_on and (codes := cells_holding(column, folded[found[-1].start : run.end])):
                found[-1] = _part(text, found[-1].start, run.end, column, codes)
            elif codes := cells_holding(column, folded[run.start : run.end]):
                found.append(_part(text, run.start, run.end, column, codes))
        yield from found


def _part(text: str, start: int, end: int, column: Column, codes: list[int]) -> Value:
    shortest = min(len(column.text_of(code)) for code in codes[:MOST_CATEGORIES])
    is_a_name = start > 0 and text[start].isupper()
    return Value(start, end, column, codes, is_a_name or end - start >= MUCH_OF_A_CELL * shortest)


def _is_inside(inner: Placed, others: Sequence[Placed]) -> bool:
    length = inner.end - inner.start
    return any(overlap(inner, each) and each.end - each.start > length for each in others)


def _longest(values: list[Value]) -> list[Value]:
    """Keep "North East" and not "North", in the question's order."""
    kept = [each for each in values if not _is_inside(each, values)]
    return sorted(kept, key=lambda each: each.start)
