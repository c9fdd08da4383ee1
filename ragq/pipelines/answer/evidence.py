"""Choose the evidence: enough to answer, and no more. On a CPU, the prompt's length is the wait.

Segments are chosen by how their scores fall away. A likely one brings the paragraph, clause, list
or table that it is part of. Of a less likely one, only the sentences that bear on the question come.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from ragq.inference.chat import estimate_tokens
from ragq.language import size
from ragq.pipelines.answer.ranking import Finding
from ragq.pipelines.answer.segments import Layout, Segment, layout_of, sentences_of
from ragq.pipelines.answer.wholes import joined, runs_of, whole_of
from ragq.store.chunks import Chunk

MARGIN = 0.6
"""How far behind the best a segment may score and still be evidence."""
WHOLE_HANDICAP = 0.4
"""How much better it must score to come whole."""
NEWS_WEIGHT = 70
"""How much further behind it may be for holding the question's terms that no other does. That says
little of a question in other words than the documents, so the best's share of terms scales it."""
USUAL_TOKENS = 1150
"""No further segment is added to a side whose evidence would then be longer than this."""
SURE_SENTENCE = 3.0
"""The reranker's log-odds above which a sentence answers without the rest of its paragraph."""
AS_RELEVANT = 1.0
"""It must also be this near to its segment's log-odds, or else the answer is spread over more."""
SHORT_PARAGRAPH = 400


@dataclass(frozen=True)
class Excerpt:
    """Text from one section and one page of a document."""

    chunk: Chunk
    """The chunk in which it starts."""
    text: str
    segments: list[Segment]


@dataclass
class Evidence:
    excerpts: list[Excerpt] = field(default_factory=list)
    is_partial: bool = False
    """Whether the best list went on beyond the budget."""


def select(
    sides: Sequence[Sequence[Finding]], budget: int, *, depth: int = 1, count: int | None = None
) -> Evidence:
    """Choose evidence for every side, best first, within a `budget` of tokens.

    `depth` multiplies the usual amount. `count` asks for that many passages in its place.
    """
    selection = _Selection(budget)
    margin = MARGIN * depth * len(sides)
    usual = USUAL_TOKENS * depth / math.sqrt(len(sides) or 1) if count is None else budget
    is_narrow = depth == 1 and count is None and len(sides) == 1
    states = []
    for number, (best, *_) in enumerate(sides):
        spent = selection.add_best(best, len(sides) - number, is_narrow)
        news_weight = NEWS_WEIGHT * best.news(known=())
        is_sure = is_narrow and best.core_relevance >= SURE_SENTENCE
        least_score, room = best.score - margin, usual - spent
        states.append(_Side(least_score, room, set(best.terms), news_weight, is_sure))
    for offers in zip_longest(*map(_offers, sides)):
        for side, offer in zip(states, offers, strict=True):
            if offer is None:
                continue
            is_counted = offer.finding in selection.chosen or len(selection.chosen) < (count or 0)
            is_wanted = side.wants(offer) if count is None else is_counted
            if is_wanted and (spent := selection.add(offer, side.room)):
                side.room -= spent
                side.terms.update(offer.finding.terms)
    return Evidence(selection.excerpts(), selection.is_partial)


@dataclass(frozen=True)
class _Offer:
    """A finding as it might be added: whole, or only its core."""

    finding: Finding
    is_whole: bool

    @property
    def score(self) -> float:
        return self.finding.score - WHOLE_HANDICAP * self.is_whole


def _offers(side: Sequence[Finding]) -> list[_Offer]:
    offers = (_Offer(finding, is_whole) for finding in side[1:] for is_whole in (False, True))
    return sorted(offers, key=lambda offer: -offer.score)


@dataclass
class _Side:
    """How far the evidence for one side has got."""

    least_score: float
    room: float
    """The tokens that it may still take."""
    terms: set[str]
    """The question's terms that it has."""
    news_weight: float
    is_sure: bool
    gains: dict[Finding, float] = field(default_factory=dict)
    """What each finding gained for new terms when first offered. Its own core does not spend that."""

    def wants(self, offer: _Offer) -> bool:
        # Beside a sure answer, one missing term is more often a synonym than another aspect.
        is_an_aspect = not self.is_sure or len(offer.finding.terms.keys() - self.terms) > 1
        gain = self.news_weight * offer.finding.news(self.terms) * is_an_aspect
        return offer.score + self.gains.setdefault(offer.finding, gain) >= self.least_score


class _Selection:
    """The text that is chosen so far."""

    def __init__(self, budget: int) -> None:
        self.chosen: dict[Finding, list[Segment]] = {}
        self.is_partial = False
        self._budget = budget

    def add_best(self, finding: Finding, sides_left: int, is_narrow: bool) -> int:
        """Add a side's best finding with as much of its whole as fits. Return the tokens spent."""
        whole, share = whole_of(finding.segment), self._left() / sides_left
        if is_narrow and finding.core and _answers_alone(finding, whole):
            whole = _with_next_sentence(finding.core, whole)
        while self._cost(whole) > share and len(whole) > 1:
            whole.pop(0 if whole[-1] == finding.segment else -1)
            self.is_partial = True
        return self._take(finding, whole)

    def add(self, offer: _Offer, room: float) -> int:
        """Add what is offered, if that fits and is no copy. Return the tokens spent."""
        finding, segment = offer.finding, offer.finding.segment
        if any(each.body == segment.body for each in self._others_of_its_document(segment)):
            return 0
        choices = [whole_of(segment), [segment]] if offer.is_whole else [[finding.core or segment]]
        for segments in choices:
            if self._cost(segments) <= min(room, self._left()):
                return self._take(finding, segments)
        return 0

    def excerpts(self) -> list[Excerpt]:
        """Join neighbouring segments. Excerpts are in the order of their best findings."""
        ranked = []
        for run in runs_of(sorted(self._segments(), key=lambda segment: segment.place)):
            rank, finding = next(
                (rank, finding)
                for rank, (finding, segments) in enumerate(self.chosen.items())
                if any(held.holds(each) for held in run for each in segments)
            )
            text = joined(run)
            text = text if finding.title in text else f"{finding.title}\n{text}"
            ranked.append((rank, Excerpt(run[0].chunk, text, run)))
        return [excerpt for _, excerpt in sorted(ranked, key=lambda pair: pair[0])]

    def _segments(self, more: Iterable[Segment] = ()) -> list[Segment]:
        """List the chosen segments and any `more`, without a core whose segment is there too."""
        every = {*more, *(each for segments in self.chosen.values() for each in segments)}
        kept: list[Segment] = []
        for segment in sorted(every, key=lambda each: (each.place, -each.end, each.lead)):
            if not kept or not kept[-1].holds(segment):
                kept.append(segment)
        return kept

    def _others_of_its_document(self, segment: Segment) -> Iterator[Segment]:
        for each in self._segments():
            if each.chunk.document_id == segment.chunk.document_id and not each.holds(segment):
                yield each

    def _left(self) -> int:
        return self._budget - _tokens(self._segments())

    def _cost(self, segments: list[Segment]) -> int:
        return _tokens(self._segments(segments)) - _tokens(self._segments())

    def _take(self, finding: Finding, segments: list[Segment]) -> int:
        cost = self._cost(segments)
        self.chosen.setdefault(finding, []).extend(segments)
        return cost


def _answers_alone(finding: Finding, whole: list[Segment]) -> bool:
    """Tell whether a finding is a sure sentence in long prose, where the rest would only distract."""
    lines = [line for segment in whole for line in segment.body.split("\n")]
    is_prose = all(layout_of(line) is Layout.PARAGRAPH for line in lines)
    is_long = sum(map(size, lines)) > SHORT_PARAGRAPH
    bar = max(SURE_SENTENCE, *(odds - AS_RELEVANT for odds in finding.relevances))
    return is_prose and is_long and finding.core_relevance >= bar


def _with_next_sentence(core: Segment, whole: list[Segment]) -> list[Segment]:
    """An exception usually follows its rule at once."""
    sentences = (sentence for segment in whole for sentence in sentences_of(segment))
    later = [each for each in sentences if each.place > core.place and not core.holds(each)]
    return [core, *later[:1]]


def _tokens(segments: Iterable[Segment]) -> int:
    return sum(estimate_tokens(segment.body) + 1 for segment in segments)
