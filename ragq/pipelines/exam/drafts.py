"""Drafts of questions, and how a question with its answers becomes a draft of each type."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from string import ascii_uppercase

from ragq.language import Language, size
from ragq.language.quantities import quantities, sole_quantity
from ragq.pipelines.exam import limits
from ragq.pipelines.exam.figures import Figure, figure_of, figures_in
from ragq.pipelines.exam.levels import Level
from ragq.pipelines.exam.points import Point
from ragq.questions import BLANK, Content, Data, Option, ScoringPoint
from ragq.questions.fill_blank import FillBlank
from ragq.questions.multiple_choice import MultipleChoice
from ragq.questions.single_choice import SingleChoice
from ragq.questions.subjective import Subjective
from ragq.questions.true_false import TrueFalse

OPTIONS = 4
FEWEST_OPTIONS = 3
LONGEST_FILLING = 24


@dataclass(frozen=True)
class Claim:
    """Something that a draft takes its source to state, or not to state."""

    point: Point
    answer: str
    question: str = ""
    """What it answers. Without one, the answer is a whole statement."""

    @property
    def statement(self) -> str:
        return f"{self.question} {self.answer}".strip()


@dataclass(frozen=True)
class Draft:
    """A question that has not yet been checked."""

    content: Content
    points: Sequence[Point]
    level: Level
    right: Sequence[Claim] = ()
    wrong: Sequence[Claim] = ()
    secrets: Sequence[str] = ()
    """The answers that the stem must not give away."""

    @property
    def gist(self) -> str:
        return " ".join([self.content.stem, *self.secrets])


@dataclass(frozen=True)
class Item:
    """A question with one short answer. It can be a choice, a blank or a statement to judge."""

    point: Point
    question: str
    answer: str
    wrong_answers: Sequence[str]
    """The likeliest mistakes come first."""
    level: Level
    grounds: Claim
    """What the source must state for the answer to be right."""
    borrowed: Sequence[str] = ()
    """The wrong answers that are right under a neighbouring rule. A choice should offer them."""

    @property
    def figure(self) -> Figure | None:
        quantity = sole_quantity(self.answer)
        return figure_of(quantity) if quantity else None

    def in_the_rule(self, answer: str) -> str | None:
        """Give the rule with this answer in place of the right one, if the rule can stand so."""
        whole_words = rf"(?<![A-Za-z\d十百千万]){re.escape(self.answer)}(?![A-Za-z\d])"
        found = list(re.finditer(whole_words, self.point.text))
        if len(found) != 1 or not self.point.stands_alone:
            return None
        return self.point.text[: found[0].start()] + answer + self.point.text[found[0].end() :]


def single_choice(item: Item, key_place: int, random: Random) -> Iterator[Draft]:
    wrong = _around_key(item, key_place) if item.figure else list(item.wrong_answers[: OPTIONS - 1])
    if len(wrong) + 1 < FEWEST_OPTIONS:
        return
    texts = [item.answer, *wrong]
    if item.figure or _differ_only_in_a_figure(texts):
        texts.sort(key=lambda text: quantities(text)[0].value)
    else:
        texts = random.sample(wrong, len(wrong))
        texts.insert(key_place % (len(wrong) + 1), item.answer)
    content = SingleChoice(
        stem=item.question,
        data=_options(texts),
        answer=ascii_uppercase[texts.index(item.answer)],
        explanation=quoting([item.point]),
    )
    # Each figure answers "what is the limit?", so one that is not the key is wrong.
    claims = (
        [] if item.figure else [Claim(item.point, each, item.grounds.question) for each in wrong]
    )
    yield Draft(content, [item.point], item.level, [item.grounds], claims, [item.answer])


def _around_key(item: Item, key_place: int) -> list[str]:
    """Choose wrong figures so that, in rising order, the key comes as near this place as it can."""
    key = quantities(item.answer)[0].value
    smaller = [each for each in item.wrong_answers if quantities(each)[0].value < key]
    larger = [each for each in item.wrong_answers if quantities(each)[0].value > key]
    wrong_count, kept = OPTIONS - 1, set(item.borrowed[:2])
    fewest_below = max(wrong_count - len(larger), len(kept.intersection(smaller)))
    most_below = wrong_count - len(kept.intersection(larger))
    below = smaller[: max(fewest_below, min(key_place, most_below))]
    return below + larger[: wrong_count - len(below)]


def _differ_only_in_a_figure(texts: list[str]) -> bool:
    found = [quantities(text) for text in texts]
    if any(len(each) != 1 for each in found):
        return False
    return len({text.replace(one.text, "") for text, (one,) in zip(texts, found, strict=True)}) == 1


def true_false(item: Item, truth: bool, random: Random) -> Iterator[Draft]:
    point, language = item.point, item.point.language
    likeliest = list(item.wrong_answers[:OPTIONS])
    false_answers = [*random.sample(likeliest, len(likeliest)), *item.wrong_answers[OPTIONS:]]
    verdict = language.message("statement_true" if truth else "statement_false")
    explanation = verdict + language.space + quoting([point])
    for answer in [item.answer] if truth else false_answers:
        if limits.follows_from(point.text.replace(item.answer, answer), point.text):
            continue
        statement = item.in_the_rule(answer)
        if statement and item.level != "apply":
            stem, claim = statement, Claim(point, statement)
        else:
            stem = language.message("proposed_answer", question=item.question, answer=answer)
            claim = Claim(point, answer, item.grounds.question)
        content = TrueFalse(stem=stem, answer=truth, explanation=explanation)
        wrong = [] if truth or answer in point.peers else [claim]
        yield Draft(content, [point], item.level, [item.grounds], wrong)


def fill_blank(item: Item) -> Iterator[Draft]:
    """A figure keeps its unit in the stem, so that only one answer fits."""
    gap, accepted = BLANK, [item.answer]
    if figure := item.figure:
        gap = figure.with_numeral(BLANK)
        accepted = list(dict.fromkeys([figure.numeral[0], item.answer]))
    elif size(item.answer) > LONGEST_FILLING or item.answer not in item.point.text:
        return  # Nobody could be expected to give these very words.
    stem = item.in_the_rule(gap)
    if not stem or item.level == "apply":
        stem = item.point.language.message("answer_in_blank", question=item.question, gap=gap)
    content = FillBlank(
        stem=stem, data=Data(blank_count=1), answer=[accepted], explanation=quoting([item.point])
    )
    yield Draft(content, [item.point], item.level, [item.grounds], secrets=[item.answer])


def multiple_choice(
    stem: str, right: Sequence[Claim], wrong: Sequence[Claim], level: Level, random: Random
) -> Draft:
    claims = random.sample([*right, *wrong], len(right) + len(wrong))
    points = list(dict.fromkeys(claim.point for claim in claims))
    content = MultipleChoice(
        stem=stem,
        data=_options([claim.answer for claim in claims]),
        answer=[ascii_uppercase[place] for place, claim in enumerate(claims) if claim in right],
        explanation=quoting(points),
    )
    return Draft(content, points, level, right, wrong, [claim.answer for claim in right])


def written(stem: str, point: Point, answers: Sequence[str], level: Level) -> Draft:
    """Each of the answers is a scoring point, and they weigh the same."""
    texts = [_as_sentence(answer, point.language) for answer in answers]
    data = Data(
        scoring_points=[
            ScoringPoint(point=text, weight=round(1 / len(texts), 4)) for text in texts
        ],
        keywords=[figure.quantity.text for text in texts for figure in figures_in(text)],
    )
    content = Subjective(
        stem=stem, data=data, answer="\n".join(texts), explanation=quoting([point])
    )
    return Draft(content, [point], level, secrets=answers)


def quoting(points: Sequence[Point]) -> str:
    """Write an explanation. It names no option's letter, since options may be shuffled."""
    return "\n".join(map(_quotation, points))


def _quotation(point: Point) -> str:
    language = point.language
    quote = language.space.join(filter(None, [point.background, point.snippet]))
    said = language.message("source_says", place=point.place, quote=quote)
    # A table's row means nothing without its header.
    return language.space.join([point.text, said]) if point.cell else said


def _as_sentence(text: str, language: Language) -> str:
    return text.rstrip(".。;；,，") + language.full_stop


def _options(texts: Sequence[str]) -> Data:
    lettered = zip(ascii_uppercase, texts, strict=False)
    return Data(options=[Option(key=letter, content=text) for letter, text in lettered])
