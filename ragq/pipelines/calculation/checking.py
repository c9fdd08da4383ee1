"""Make a query of a filled form, and check it against the question.

A wrong figure is worse than none. So a query is refused if it has a value that the question does
not, or leaves out a value, period or figure that the question has.
"""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from ragq.language import NEGATION, fold, message
from ragq.language.keywords import word_terms
from ragq.language.quantities import sole_quantity
from ragq.pipelines.calculation.conditions import Conditions
from ragq.pipelines.calculation.figures import bare
from ragq.pipelines.calculation.form import Form, listed_values
from ragq.pipelines.calculation.mentions import Placed, Run, content_terms, overlap
from ragq.pipelines.calculation.phrasing import (
    ASKS_FOR_MORE,
    ASKS_WHICH,
    NAMES_A_QUANTITY,
    RANKED_NOUN,
    SAYS_HOW_MANY,
    SAYS_OR,
    SAYS_SINGLE_ROWS,
)
from ragq.pipelines.calculation.query import Field, Measure, Query, Unfit
from ragq.pipelines.calculation.schema import WHOLE_ROW, Filled, spellings_of

QUOTED_AFTER_NEGATION = 20


class LeavesOut(Unfit):
    """The query ignores something that the question names."""

    def __init__(self, mention: Placed, words: str) -> None:
        super().__init__(message("calculation_leaves_out", words=words))
        self.mention = mention


def query_of(filled: Filled, form: Form) -> Query:
    try:
        query = _shape(filled, form)
    except KeyError as error:  # the model found no query, or its server ignored the schema
        raise Unfit(message("calculation_no_query")) from error
    reader = Conditions(form)
    if filled.percent_of and not filled.where:
        raise Unfit(message("calculation_no_query"))
    _check_figures_are_used_once(filled, form)
    query = replace(query, conditions=reader.read(filled.where), among=reader.read(filled.among))
    if filled.having and query.measure and query.group:
        query = replace(query, having=reader.on_figure(_result_of(query.measure), *filled.having))
    used = reader.used + [each for each in form.mentions.figures if each.value == query.limit]
    _check_nothing_is_left_out(form, used)
    _check_negation(query, form, used)
    _check_nothing_is_beyond_it(query, form)
    group = query.group or _currency(query, form)
    return replace(query, group=group, also=_quantity_meant(query, form))


def _shape(filled: Filled, form: Form) -> Query:
    """Look up what is measured, grouped, ranked or listed."""
    if filled.rank_by:
        group, measure = form.groups[filled.select or ""], form.measures[filled.rank_by]
        ranking = Query(
            direction="asc" if filled.want == "lowest" else "desc", limit=filled.top or 1
        )
        is_of_rows = not group.is_derived and group.columns[0].is_unique
        is_by_a_figure = measure.field and measure.function != "distinct"
        if is_by_a_figure and (is_of_rows or measure.field is group):
            return replace(ranking, listed=group, order=measure.field)
        if is_by_a_figure and _ranks_single_rows(form):
            is_named = group.columns[0] in form.mentions.columns
            return replace(ranking, listed=group if is_named else None, order=measure.field)
        return replace(ranking, measure=measure, group=group)
    if filled.list:
        return Query(listed=None if filled.list == WHOLE_ROW else form.fields[filled.list])
    if filled.percent_of:
        return Query(replace(form.measures[filled.percent_of], is_share=True))
    each = form.groups[filled.for_each] if filled.for_each else None
    return Query(form.measures[filled.select or ""], group=each)


def _ranks_single_rows(form: Form) -> bool:
    """In a table of expenses, "the biggest expenses" are rows, and not groups of them."""
    text = form.mentions.text
    nouns = content_terms(" ".join(RANKED_NOUN.findall(text)))
    asks_for_a_group = any(c.kind == "text" and not c.is_unique for c in form.mentions.columns)
    names_the_rows = nouns & content_terms(form.title) and not asks_for_a_group
    return bool(SAYS_SINGLE_ROWS.search(text) or (names_the_rows and not ASKS_WHICH.match(text)))


def _result_of(measure: Measure) -> Field:
    """Give a field in whose unit a group's figure is."""
    if measure.field and measure.field.kind == "number" and not measure.is_share:
        return measure.field
    return Field("", "number", lambda: np.empty(0), "{:g}".format, ())


def _check_figures_are_used_once(filled: Filled, form: Form) -> None:
    """A model that cannot tell which column a figure is of tries it on several."""
    figures = form.mentions.figures
    for figure in figures:
        uses = sum(value in spellings_of(figure) for _, _, value in filled.where)
        if uses > sum(bare(each) == bare(figure) for each in figures):
            raise Unfit(message("calculation_no_query"))


def _check_nothing_is_beyond_it(query: Query, form: Form) -> None:
    """Refuse what no query can say, in place of answering an easier question."""
    mentions, names = form.mentions, fold(" ".join(form.columns))
    numbers = (form.columns[name] for name in form.names("number"))
    gives_shares = (query.measure and query.measure.is_share) or any(
        "%" in c.cell(0) for c in numbers
    )
    for said in ASKS_FOR_MORE.finditer(mentions.text, mentions.own_start):
        is_a_value = any(overlap(Run(*said.span()), each) for each in mentions.named)
        is_a_name = is_a_value or fold(said[0]) in names
        if not is_a_name and not (gives_shares and said["share"]):
            raise Unfit(message("calculation_leaves_out", words=said[0]))
    for one, other in pairwise(mentions.sure_values):
        if one.column is not other.column and SAYS_OR.fullmatch(
            mentions.text[one.end : other.start]
        ):
            raise Unfit(
                message("calculation_leaves_out", words=mentions.text[one.start : other.end])
            )


def _check_nothing_is_left_out(form: Form, used: list[Placed]) -> None:
    mentions = form.mentions
    # A year in the file's name, or a word of a column's name, needs no condition.
    known = set(word_terms(" ".join([form.title.replace("_", " "), *form.columns])))
    for each in mentions.named:
        words = mentions.words(each)
        is_covered = any(overlap(each, other) for other in used)
        is_known = known.issuperset(word_terms(words.removesuffix("年")))
        if each.start >= mentions.own_start and not is_covered and not is_known:
            raise LeavesOut(each, words)


def _check_negation(query: Query, form: Form, used: list[Placed]) -> None:
    """See that a "not" in the question has had some effect."""
    mentions = form.mentions
    negation = NEGATION.search(mentions.text, mentions.own_start)
    if negation is None or query.having:
        return
    # "No more than 5" is <=, "not paid" may be = Open, and 不合格 may be a value or a column.
    conditions = [*query.conditions, *query.among]
    has_unnamed = sum(len(each.choices) for each in conditions) > len({each.start for each in used})
    names = " ".join([*form.columns, *map(mentions.words, mentions.sure_values)])
    is_in_a_name = fold(negation[0]) in NEGATION.findall(fold(names))
    if not (has_unnamed or is_in_a_name or any(each.operator != "=" for each in conditions)):
        words = mentions.text[negation.start() :][:QUOTED_AFTER_NEGATION].rstrip("?？ ")
        raise Unfit(message("calculation_leaves_out", words=words))


def _quantity_meant(query: Query, form: Form) -> Measure | None:
    """In "How many pumps were ordered?", either the rows or their quantities may be meant."""
    if query.measure != Measure("count") or query.group:
        return None
    mentions = form.mentions
    counts_a_value = any(
        SAYS_HOW_MANY.search(mentions.text[: v.start]) for v in mentions.sure_values
    )
    compared = [each.field for each in query.conditions if each.field.kind == "number"]
    tested = [column for field in compared for column in field.columns]
    for name, column in form.columns.items():
        is_meant = column in mentions.columns or (counts_a_value and NAMES_A_QUANTITY.search(name))
        if is_meant and column not in tested and column.is_an_amount:
            return Measure("sum", form.fields[name])
    return None


def _currency(query: Query, form: Form) -> Field | None:
    """Find a column that names several currencies, since their amounts must not be added up."""
    measure = query.measure
    if measure is None or measure.function not in ("sum", "avg") or measure.is_share:
        return None
    for name, column in form.columns.items():
        units = [sole_quantity(f"1 {column.text_of(code)}") for code in listed_values(column)]
        currencies = {unit.kind for unit in units if unit and unit.family == "money"}
        if len(currencies) > 1:
            return form.fields[name]
    return None
