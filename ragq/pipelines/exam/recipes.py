"""How each type of question is written. A type that has no recipe is written only by people."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from string import ascii_uppercase

from ragq.language import Language, size
from ragq.language.quantities import quantities
from ragq.pipelines.exam import asking, grammar, limits
from ragq.pipelines.exam.by_model import ModelWriter
from ragq.pipelines.exam.checks import Draft
from ragq.pipelines.exam.figures import figures_in, in_one_spelling
from ragq.pipelines.exam.items import Item, Items
from ragq.pipelines.exam.points import Point
from ragq.questions import BLANK, Data, Option, QuestionType, ScoringPoint
from ragq.questions.fill_blank import FillBlank
from ragq.questions.multiple_choice import MultipleChoice
from ragq.questions.single_choice import SingleChoice
from ragq.questions.subjective import Subjective
from ragq.questions.true_false import TrueFalse

OPTIONS = 4
FEWEST_OPTIONS = 3
LONGEST_OPTION = 180
LONGEST_ITEM = 110
MOST_ITEMS = 6


@dataclass(frozen=True)
class Workbench:
    """What a recipe has to hand for one question."""

    turn: int
    """The question's turn among those of its type. It spreads the keys evenly."""
    items: Items
    model: ModelWriter
    free_points: Sequence[Point]
    """The points that the exam has not used, the best first."""
    random: Random


@dataclass(frozen=True)
class Recipe:
    drafts: Callable[[Point, Workbench], Iterator[Draft]]
    suits: Callable[[Point], float]
    """How well a point suits the type: 1 at best, and 0 if it cannot be used."""
    share: float
    """Its weight in an exam whose mix is left to ragq."""
    case_tries: int = 0
    """How many calls to the model a situation is worth, before a plain question will do."""


def _single_choice(point: Point, bench: Workbench) -> Iterator[Draft]:
    key_place = bench.turn % OPTIONS
    for item in _choice_items(point, bench):
        if len(item.wrong_answers) + 1 < FEWEST_OPTIONS:
            continue
        if item.figure:
            texts = _figures_in_order(item, key_place)
        else:
            wrong = item.wrong_answers[: OPTIONS - 1]
            texts = bench.random.sample(wrong, len(wrong))
            texts.insert(key_place % (len(wrong) + 1), item.answer)
        if question := _worded(item, bench):
            key = ascii_uppercase[texts.index(item.answer)]
            shown = in_one_spelling(texts)
            if item.figure and "how often" in question.casefold():
                shown = [f"every {text}" for text in shown]
            content = SingleChoice(stem=question, data=_options(shown), answer=key)
            yield Draft(content, [point], item.level, [item.answer], _may_be_a_case(item))


def _worded(item: Item, bench: Workbench) -> str:
    """Grammar keeps a rule's sense best, so the model words only what grammar cannot."""
    return item.question or bench.model.question(item.point, item.answer)


def _choice_items(point: Point, bench: Workbench) -> Iterator[Item]:
    yield from bench.items.of(point)
    if point.duty:
        question, action = point.duty
        yield Item(point, question, action, bench.model.wrong_answers(point, question, [action]))


def _figures_in_order(item: Item, key_place: int) -> list[str]:
    """List figures in rising order with the key at this place, or else in falling order."""
    values = {text: quantities(text)[0].value for text in [item.answer, *item.wrong_answers]}
    smaller = [each for each in item.wrong_answers if values[each] < values[item.answer]]
    larger = [each for each in item.wrong_answers if values[each] > values[item.answer]]
    wrong_count, kept = OPTIONS - 1, set(item.borrowed[:2])
    fewest_below = max(wrong_count - len(larger), len(kept.intersection(smaller)))
    most_below = min(len(smaller), wrong_count - len(kept.intersection(larger)))
    # A key that is the smallest figure stands first in rising order, and last in falling order.
    rising = max(fewest_below, min(key_place, most_below))
    falling = max(fewest_below, min(wrong_count - key_place, most_below))
    is_falling = abs(wrong_count - falling - key_place) < abs(rising - key_place)
    below = smaller[: falling if is_falling else rising]
    chosen = [item.answer, *below, *larger[: wrong_count - len(below)]]
    return sorted(chosen, key=lambda text: values[text], reverse=is_falling)


def _true_false(point: Point, bench: Workbench) -> Iterator[Draft]:
    """True and false statements are made of the same points, so that their kind tells nothing."""
    truth = bench.turn % 2 == 0
    if falsehoods := _falsehoods(point, bench)[:2]:
        stem = grammar.as_claim(point.text) if truth else bench.random.choice(falsehoods)
        yield Draft(TrueFalse(stem=stem, answer=truth), [point], "recall")


def _falsehoods(point: Point, bench: Workbench) -> list[str]:
    """Make a rule false by another figure or party, or by lifting its ban."""
    changed = [text for item in bench.items.of(point) for text in item.false_statements()]
    return changed or list(filter(None, [grammar.ban_lifted(point.text)]))


def _fill_blank(point: Point, bench: Workbench) -> Iterator[Draft]:
    """Only a figure has one right wording. Its unit stays in the stem."""
    for item in bench.items.of(point):
        # In "___ week", the unit would give the answer away.
        if item.figure and not (item.figure.value == 1 and item.answer.isascii()):
            accepted = list(dict.fromkeys([item.figure.numeral[0], item.answer]))
            stem = item.statement(item.figure.with_numeral(BLANK))
            content = FillBlank(stem=stem, data=Data(blank_count=1), answer=[accepted])
            yield Draft(content, [point], "recall", [item.answer], _may_be_a_case(item))


def _may_be_a_case(item: Item) -> bool:
    """A situation has to meet the rule's condition, so that cannot be what is asked."""
    point = item.point
    in_condition = item.answer in grammar.opening_condition(point.text) or any(
        figure.text == item.answer for figure in limits.conditions_in(point.text)
    )
    return not point.background and not in_condition


def _multiple_choice(point: Point, bench: Workbench) -> Iterator[Draft]:
    """Offer the items of a list among invented ones, or four rules of which some are made false."""
    # Two or three options are right, so that their number gives nothing away.
    wrong_count = bench.random.randint(1, 2)
    if point.shape == "list":
        stem = _list_question(point, bench)
        wrong = bench.model.wrong_answers(point, stem, point.items) if stem else []
        wrong = wrong[: max(wrong_count, OPTIONS - len(point.items))]
        right = bench.random.sample(point.items, min(len(point.items), OPTIONS - len(wrong)))
        points = [point]
    else:
        stem = point.language.message("which_are_true")
        points = _four_rules(point, bench)
        can_be_false = [each for each in points if _falsehoods(each, bench)]
        false = {each: _falsehoods(each, bench)[0] for each in can_be_false[:wrong_count]}
        wrong = [_under_heading(text, each, points) for each, text in false.items()]
        right = [
            _under_heading(grammar.as_claim(each.text), each, points)
            for each in points
            if each not in false
        ]
    if wrong and len(right) + len(wrong) == OPTIONS:
        texts = bench.random.sample([*right, *wrong], OPTIONS)
        keys = [ascii_uppercase[place] for place, text in enumerate(texts) if text in right]
        content = MultipleChoice(stem=stem, data=_options(texts), answer=keys)
        yield Draft(content, points, "explain", right)


def _four_rules(point: Point, bench: Workbench) -> list[Point]:
    """Take this rule and three other short ones, from its section if it has them."""
    if not _falsehoods(point, bench):
        return []
    chosen: list[Point] = []
    for each in [point, *_neighbours(point, bench)]:
        is_new = not any(each.overlaps(taken.snippet) for taken in chosen)
        if is_new and each.shape != "list" and size(each.text) <= LONGEST_OPTION:
            chosen.append(each)
        if point not in chosen or len(chosen) == OPTIONS:
            break
    return bench.random.sample(chosen, len(chosen))


def _under_heading(statement: str, point: Point, together: Sequence[Point]) -> str:
    """Where a question has rules of several sections, each needs its own heading."""
    if not point.heading or len({each.place for each in together}) == 1:
        return statement
    return point.language.message("labelled_stem", label=point.heading, stem=statement)


def _written(point: Point, bench: Workbench) -> Iterator[Draft]:
    """Ask for the items of a list, or ask two questions together, on one section if it has two."""
    if point.shape == "list":
        if stem := _list_question(point, bench):
            yield _with_scoring_points(stem, [point], point.items)
        return
    if not (first := _open_question(point, bench)):
        return
    for partner in _neighbours(point, bench):
        is_free = partner.shape != "list" and not partner.overlaps(point.snippet)
        if is_free and (second := _open_question(partner, bench)):
            both = [point, partner]
            one, two = _under_heading(first, point, both), _under_heading(second, partner, both)
            stem = f"(1) {one} (2) {two}"
            yield _with_scoring_points(stem, both, [point.text, partner.text])
            return


def _neighbours(point: Point, bench: Workbench) -> list[Point]:
    """List the free points of a point's document, with those of its own section first."""
    others = [each for each in bench.free_points if each.chunk.path == point.chunk.path]
    return sorted(others, key=lambda each: each.place != point.place)


def _open_question(point: Point, bench: Workbench) -> str:
    if point.duty:
        return point.duty.question
    return next(filter(None, (_worded(item, bench) for item in bench.items.of(point))), "")


def _list_question(point: Point, bench: Workbench) -> str:
    """An English lead-in seldom turns into a question, so the model is asked before grammar."""
    return (
        asking.for_chinese_list(point.lead)
        or bench.model.question(point, "; ".join(point.items))
        or asking.for_english_list(point.lead)
    )


def _with_scoring_points(stem: str, points: Sequence[Point], answers: Sequence[str]) -> Draft:
    texts = [_as_sentence(answer, points[0].language) for answer in answers]
    weight = round(1 / len(texts), 4)
    data = Data(
        scoring_points=[ScoringPoint(point=text, weight=weight) for text in texts],
        keywords=[figure.quantity.text for text in texts for figure in figures_in(text)],
    )
    content = Subjective(stem=stem, data=data, answer="\n".join(texts))
    return Draft(content, points, "explain", answers)


def _as_sentence(text: str, language: Language) -> str:
    return grammar.capitalised(text.rstrip(".。;；,，")) + language.full_stop


def _options(texts: Sequence[str]) -> Data:
    lettered = zip(ascii_uppercase, map(grammar.capitalised, texts), strict=False)
    return Data(options=[Option(key=letter, content=text) for letter, text in lettered])


def _suits_a_choice(point: Point) -> float:
    """A duty comes second, because its wrong answers are the model's and not the document's."""
    return 1 if point.has_short_answer else 0.4 * bool(point.duty)


def _suits_a_statement(point: Point) -> float:
    if point.background:
        return 0  # It would not be clear which of two sentences is to be judged.
    return 1 if point.has_short_answer else 0.5 * bool(grammar.ban_lifted(point.text))


def _suits_a_blank(point: Point) -> float:
    return float(bool(point.figures))


def _suits_several_statements(point: Point) -> float:
    is_a_rule = point.shape == "sentence" and point.binds and not point.background
    return max(0.5 * _suits_a_statement(point), 0.3 * _suits_as_a_list(point), 0.1 * is_a_rule)


def _suits_a_written_answer(point: Point) -> float:
    has_question = (point.has_short_answer or bool(point.duty)) and not point.background
    return _suits_as_a_list(point) or 0.5 * has_question


def _suits_as_a_list(point: Point) -> bool:
    is_short = all(size(text) <= LONGEST_ITEM for text in (point.lead, *point.items))
    return is_short and 0 < len(point.items) <= MOST_ITEMS


RECIPES: dict[QuestionType, Recipe] = {
    FillBlank.type_name: Recipe(_fill_blank, _suits_a_blank, share=2, case_tries=1),
    SingleChoice.type_name: Recipe(_single_choice, _suits_a_choice, share=4, case_tries=3),
    Subjective.type_name: Recipe(_written, _suits_a_written_answer, share=1.2),
    TrueFalse.type_name: Recipe(_true_false, _suits_a_statement, share=2.5),
    MultipleChoice.type_name: Recipe(_multiple_choice, _suits_several_statements, share=1.2),
}
"""In the order of writing. Those that use several points come late, and take what is left."""
