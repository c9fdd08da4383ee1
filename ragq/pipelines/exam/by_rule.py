"""Write plain questions with no chat model, from the figures, tables and lists of a document."""

import re
from collections.abc import Iterator, Sequence
from random import Random

from ragq.language import size
from ragq.language.quantities import sole_quantity
from ragq.pipelines.exam import drafts, grammar, limits, mistakes
from ragq.pipelines.exam.drafts import OPTIONS, Claim, Draft, Item
from ragq.pipelines.exam.figures import Figure, asking_words, figure_of, figures_in
from ragq.pipelines.exam.levels import Level
from ragq.pipelines.exam.points import Point

LONGEST_OPTION = 180
MOST_ITEMS = 6

_IN_THESE_CASES = re.compile("有(?:下列|以下)情[形况]之一的?")
_THE_FOLLOWING = re.compile("(?:下列|以下|如下)(.+?)(?=[的，:：])")


def items(point: Point, level: Level) -> Iterator[Item]:
    """Ask for a table's cell, or for a figure of a sentence that stands alone."""
    if point.cell:
        yield _cell_item(point, level)
    elif point.shape == "sentence" and point.stands_alone:
        for figure in figures_in(point.text):
            if not re.search(r"[A-Za-z\d]-[a-z]", figure.quantity.text):  # as in "a 30-day period"
                asking = _replaced(point.text, figure, asking_words(figure, point.text))
                yield _figure_item(point, grammar.as_question(asking), figure, level)


def _cell_item(point: Point, level: Level) -> Item:
    quantity = sole_quantity(point.cell)
    if quantity and (figure := figure_of(quantity)):
        return _figure_item(point, point.lead, figure, level)
    wrong = mistakes.wrong_cells(point)
    return Item(point, point.lead, point.cell, wrong, "explain", Claim(point, point.text))


def _figure_item(point: Point, question: str, figure: Figure, level: Level) -> Item:
    wrong = mistakes.wrong_figures(point, figure, level)
    borrowed = mistakes.neighbours(point, figure, level)
    reached: Level = "explain" if borrowed else "recall"
    grounds = Claim(point, point.text)
    return Item(point, question, figure.quantity.text, wrong, reached, grounds, borrowed)


def _replaced(text: str, figure: Figure, words: str) -> str:
    before, after = text[: figure.quantity.start], text[figure.quantity.end :]
    return before + (words if before else words[0].upper() + words[1:]) + after


def multiple_choice(point: Point, others: Sequence[Point], random: Random) -> Iterator[Draft]:
    """Set this rule beside others of its section or document, and make one or two of them false."""
    # Under another heading, only a short sentence that opens its paragraph is clear by itself.
    nearby = [other for other in others if other.place == point.place] + [
        other
        for other in others
        if other.chunk.path == point.chunk.path and other.opens_paragraph and not other.cell
    ]
    chosen: dict[Point, str] = {}
    for candidate in [point, *nearby]:
        is_new = not any(_have_an_answer_in_common(candidate, each) for each in chosen)
        is_short = size(candidate.text) <= LONGEST_OPTION
        if is_new and is_short and (falsehood := _falsehood(candidate, random)):
            chosen[candidate] = falsehood
        if point not in chosen or len(chosen) == OPTIONS:
            break
    if len(chosen) < OPTIONS:
        return
    falsified = random.sample(list(chosen), random.randint(1, 2))
    right = [Claim(each, each.text) for each in chosen if each not in falsified]
    wrong = [Claim(each, chosen[each]) for each in falsified]
    stem = point.language.message("which_are_true")
    yield drafts.multiple_choice(stem, right, wrong, "explain", random)


def _have_an_answer_in_common(one: Point, other: Point) -> bool:
    ours, theirs = ([f.quantity.text for f in figures_in(each.text)[:1]] for each in (one, other))
    return one.overlaps(other.snippet) or ours == theirs


def _falsehood(point: Point, random: Random) -> str | None:
    for item in items(point, "recall"):
        statements = filter(None, map(item.in_the_rule, item.wrong_answers[:OPTIONS]))
        false = [each for each in statements if not limits.follows_from(each, point.text)]
        if item.figure and false:
            return random.choice(false)
    return None


def written(point: Point) -> Iterator[Draft]:
    """Ask for the items of a list that is short enough to be remembered."""
    if point.shape != "list" or len(point.parts) > MOST_ITEMS:
        return
    lead = point.lead.rstrip(":：")
    asking = _IN_THESE_CASES.sub("在哪些情形下", point.lead)
    asking = _THE_FOLLOWING.sub(r"哪些\1", asking, count=1).rstrip(":：")
    if asking == lead:
        stem = point.language.message("give_the_items", count=len(point.parts), lead=lead)
    else:
        stem = grammar.as_question(asking)
    yield drafts.written(stem, point, point.parts, "recall")
