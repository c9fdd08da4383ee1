"""Correct the slips that small models make in a form, where the question leaves no doubt."""

import re
from collections.abc import Iterable, Iterator

from ragq.language import NEGATION, fold, han_count, language_of
from ragq.language.keywords import without_filler
from ragq.language.quantities import Quantity, quantities
from ragq.pipelines.calculation import phrasing
from ragq.pipelines.calculation.figures import bare
from ragq.pipelines.calculation.form import Form, label_of, listed_values
from ragq.pipelines.calculation.mentions import Run, Value, content_terms, overlap
from ragq.pipelines.calculation.query import Operator
from ragq.pipelines.calculation.recognising import CalculationRequests
from ragq.pipelines.calculation.schema import TODAY, Filled, Written, spellings_of

LONGEST_RANKING = 100


class Corrector:
    def __init__(self, form: Form, requests: CalculationRequests) -> None:
        self._form = form
        self._mentions = form.mentions
        self._requests = requests

    def corrected(self, filled: Filled) -> Filled:
        top, having, select, rank_by = filled.top, filled.having, filled.select, filled.rank_by
        # A figure that gives the length of a ranking, or a bound on groups, is no test of rows.
        spoken_for: list[Quantity] = []
        if rank_by:
            rank_by = self._measure(rank_by, is_of_groups=True)
            if length := self._length_of_ranking():
                top, spoken_for = int(length.value), [length]
        elif select:
            select = self._measure(select, is_of_groups=bool(filled.for_each))
        if having:
            having, spoken_for = (self._operator(*having), having[1]), self._figures(having[1])

        grouped = select if rank_by else filled.for_each
        among = self._conditions(filled.among)
        where = [
            (name, operator, value)
            for name, operator, value in self._conditions(filled.where)
            if not any(value in spellings_of(each) for each in spoken_for)
            and (name != grouped or self._is_said(value))
        ]
        where += self._values_left_out([*where, *among])
        where = [each for each in self._only_unfinished(where) if each not in among]
        if not where:  # a share of rows among those very rows was meant as one of the whole table
            where, among = among, []
        changes = {"top": top, "having": having, "select": select, "rank_by": rank_by}
        changes["percent_of"] = filled.percent_of and self._whole(filled.percent_of, where + among)
        return filled.model_copy(update={**changes, "where": tuple(where), "among": tuple(among)})

    # Conditions

    def _conditions(self, written: Iterable[Written]) -> list[Written]:
        compared = ((name, self._operator(sign, value), value) for name, sign, value in written)
        corrected = dict.fromkeys(self._right_way_round(self._in_range(each)) for each in compared)
        return [each for each in corrected if not self._is_made_up(each)]

    def _operator(self, operator: Operator, value: str) -> Operator:
        mentions, text = self._mentions, self._mentions.text
        for period in reversed(mentions.periods):
            if mentions.words(period) == value:
                is_excluded = phrasing.is_excluded(text, period, mentions.periods)
                plain: Operator = "!=" if is_excluded or operator == "!=" else "="
                return phrasing.comparison(text, period, mentions.periods) or plain
        figures = self._figures(value)
        if len(figures) == 1:
            return phrasing.comparison(text, figures[0], mentions.figures) or operator
        is_excluded = any(
            phrasing.is_excluded(text, each, mentions.sure_values) for each in self._named(value)
        )
        return "!=" if is_excluded and operator == "=" else operator

    def _in_range(self, condition: Written) -> Written:
        """A figure that names no column is of the one column whose values it lies among."""
        name, operator, value = condition
        columns, figures = self._form.columns, self._figures(value)
        if not figures or name not in columns or columns[name] in self._mentions.columns:
            return condition
        if columns[name].kind != "number" or columns[name].figures.unit.kind != "number":
            return condition  # its unit is evidence enough
        fitting = [
            each for each in self._form.names("number") if columns[each].figures.spans(figures[0])
        ]
        return (fitting[0], operator, value) if len(fitting) == 1 else condition

    def _right_way_round(self, condition: Written) -> Written:
        """In "below the minimum", the column that follows the comparison is the bound."""
        name, _, value = condition
        text = self._mentions.text
        if value in self._form.columns:
            for compared, bound in ((name, value), (value, name)):
                for said in re.finditer(re.escape(bound), text, re.IGNORECASE):
                    if operator := phrasing.comparison(text, Run(*said.span()), []):
                        return compared, operator, bound
        return condition

    def _figures(self, value: str) -> list[Quantity]:
        return [each for each in self._mentions.figures if value in spellings_of(each)]

    def _named(self, value: str) -> list[Value]:
        """List the mentions that the model may mean by a value."""
        form, mentions = self._form, self._mentions
        return [
            each
            for each in mentions.values
            if fold(value) in (fold(form.words_of(each)), fold(mentions.words(each)))
        ]

    def _is_said(self, value: str) -> bool:
        is_named = bool(self._named(value) or self._figures(value))
        return is_named or fold(value) in fold(self._mentions.text)

    def _listed(self, name: str) -> list[str]:
        column = self._form.columns.get(name)
        return [column.text_of(code) for code in listed_values(column)] if column else []

    def _is_made_up(self, condition: Written) -> bool:
        """Tell whether a value was only copied from the table's description."""
        name, operator, value = condition
        values, text = self._listed(name), self._mentions.text
        is_negative = phrasing.SAYS_BLANK.search(text) or NEGATION.search(text)
        if value == name:
            return value not in values
        if not value:
            return operator == "=" and not is_negative
        if value not in values or operator != "=" or self._named(value):
            return False
        column = self._form.columns[name]
        if any(each.column is column for each in self._mentions.sure_values):
            return language_of(value) is language_of(text)  # the question names another value
        is_a_flag = len(values) <= 2 and column in self._mentions.columns  # as in "Damaged: Yes"
        is_a_code = value.isascii() and len(value) <= 2  # such as F, with no meaning to compare
        if is_a_flag or is_a_code:
            return False
        if is_negative and value in self._requests.unfinished_among(values):  # "unpaid" is "Open"
            return False
        return not (self._rest() and self._requests.may_mean(self._rest(), value, values))

    def _rest(self) -> str:
        """Give the words of the question that name nothing in the table."""
        mentions, names = self._mentions, [self._form.title, *self._form.columns]
        text, known = fold(mentions.text), content_terms(" ".join(names))
        for words in (*map(mentions.words, mentions.named), *filter(han_count, names)):
            text = text.replace(fold(words), " ")
        rest = phrasing.OF_ANY_CALCULATION.sub(" ", without_filler(text)).split()
        return " ".join(word for word in rest if not content_terms(word) <= known)

    def _values_left_out(self, written: list[Written]) -> Iterator[Written]:
        """Add a condition for each category that the question names, if only one column has it."""
        mentions = self._mentions
        used = [each for _, _, value in written for each in self._named(value)]
        known = content_terms(" ".join([self._form.title, *self._form.columns]))
        for each in mentions.sure_values:
            rivals = [other for other in mentions.sure_values if overlap(each, other)]
            is_plain = len(rivals) == 1 and listed_values(each.column) and len(each.codes) == 1
            if is_plain and each not in used and not content_terms(mentions.words(each)) <= known:
                value = self._form.words_of(each)
                yield label_of(each.column), self._operator("=", value), value

    def _only_unfinished(self, where: list[Written]) -> list[Written]:
        """What is past its date is overdue only while its state says that it is not over."""
        if not any(value == TODAY and operator in ("<", "<=") for _, operator, value in where):
            return where
        named = {label_of(each.column) for each in self._mentions.sure_values}
        for name in self._form.names("text"):
            states = [] if name in named else self._requests.unfinished_among(self._listed(name))
            if states:
                others = [each for each in where if each[0] != name]
                return [*others, *((name, "=", state) for state in states)]
        return where

    # Measures

    def _measure(self, written: str, *, is_of_groups: bool) -> str:
        """Groups are compared by their totals unless the question says otherwise."""
        form, text = self._form, self._mentions.text
        measure = form.measures.get(written)
        field = measure.field if measure else None
        if not (measure and field) or field.kind != "number" or field.is_derived:
            return written
        (column,) = field.columns
        adds_up_years = measure.function == "sum" and not column.is_an_amount
        if adds_up_years and column not in self._mentions.columns:
            return "count(*)"
        if phrasing.NAMES_A_PRICE.search(column.name):
            # Prices add up to something only when they are multiplied by their quantities.
            amounts = filter(phrasing.NAMES_A_QUANTITY.search, form.names("number"))
            worth = f"sum({next(amounts, '')} * {column.name})"
            return worth if measure.function == "sum" and worth in form.measures else written
        if not is_of_groups or not column.is_an_amount or column.figures.unit.kind == "share":
            return written
        means_a_total = measure.function == "avg" or phrasing.SAYS_MOST_IN_ALL.search(text)
        is_average = phrasing.SAYS_AVERAGE.search(text)
        return f"sum({column.name})" if means_a_total and not is_average else written

    def _whole(self, written: str, conditions: list[Written]) -> str:
        """A share is of the amount that the question names, unless that only picks the rows."""
        tested = {text for name, _, value in conditions for text in (name, value)}
        asked = content_terms(self._mentions.text)
        for name, column in self._form.columns.items():
            own = content_terms(re.split("[(（]", name)[0])
            if (
                written == "count(*)"
                and own
                and own <= asked
                and name not in tested
                and column.is_an_amount
            ):
                return f"sum({name})"
        return written

    def _length_of_ranking(self) -> Quantity | None:
        """Find the 3 of "top 3": a small, bare number that is no bound and follows no column's name."""
        mentions, text = self._mentions, self._mentions.text
        names = tuple(fold(name) for name in self._form.columns)
        for each in quantities(text):
            before = fold(text[: each.start]).rstrip()
            is_free = each in mentions.figures or before.endswith("前")
            is_a_count = each.kind == "number" and bare(each) in range(1, LONGEST_RANKING + 1)
            is_a_bound = phrasing.comparison(text, each, mentions.figures) or before.endswith(names)
            if is_free and is_a_count and not is_a_bound:
                return each
        return None
