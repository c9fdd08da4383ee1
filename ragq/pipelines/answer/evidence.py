"""Choose the evidence: enough to answer, and no more. On a CPU, the prompt's length is the wait.

Segments are chosen by how their scores fall away. Each then brings the paragraph, clause, list or
table that it is part of.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from ragq.inference.chat import estimate_tokens
from ragq.pipelines.answer.ranking import Finding
from ragq.pipelines.answer.segments import Segment
from ragq.pipelines.answer.wholes import joined, runs_of, whole_of
from ragq.store.chunks import Chunk

MARGIN = 0.5
"""How far behind the best a segment may score and still be evidence."""
NEWS_WEIGHT = 20
"""How much further behind it may be for holding the question's terms that no other does."""
USUAL_TOKENS = 1150
"""No further segment is added to a side whose evidence would then be longer than this."""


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
    states = []
    for number, (best, *_) in enumerate(sides):
        spent = selection.add_best(best, sides_left=len(sides) - number)
        states.append(_Side(best.score - margin, usual - spent, set(best.terms)))
    for findings in zip_longest(*(side[1:] for side in sides)):
        for side, finding in zip(states, findings, strict=True):
            if finding is None:
                continue
            is_wanted = side.wants(finding) if count is None else selection.count < count
            if is_wanted and (spent := selection.add(finding, side.room)):
                side.room -= spent
                side.terms.update(finding.terms)
    return Evidence(selection.excerpts(), selection.is_partial)


@dataclass
class _Side:
    """How far the evidence for one side has got."""

    least_score: float
    room: float
    """The tokens that it may still take."""
    terms: set[str]
    """The question's terms that it has."""

    def wants(self, finding: Finding) -> bool:
        return finding.score + NEWS_WEIGHT * finding.news(self.terms) >= self.least_score


class _Selection:
    """The segments that are chosen so far, and the tokens that are left."""

    def __init__(self, budget: int) -> None:
        self.segments: dict[tuple[int, int, int], Segment] = {}
        self.is_partial = False
        self._budget = budget
        self._findings: list[Finding] = []

    @property
    def count(self) -> int:
        return len(self._findings)

    def add_best(self, finding: Finding, sides_left: int) -> int:
        """Add a side's best finding with as much of its whole as fits. Return the tokens spent."""
        if finding.segment.place in self.segments:
            return 0
        whole, share = self._new(whole_of(finding.segment)), self._budget / sides_left
        while _tokens(whole) > share and len(whole) > 1:
            whole.pop(0 if whole[-1] == finding.segment else -1)
            self.is_partial = True
        return self._take(finding, whole)

    def add(self, finding: Finding, room: float) -> int:
        """Add a finding with its whole, or else alone, if that fits. Return the tokens spent."""
        if any(each.body == finding.segment.body for each in self._of_same_document(finding)):
            return 0
        for segments in (self._new(whole_of(finding.segment)), [finding.segment]):
            if _tokens(segments) <= min(room, self._budget):
                return self._take(finding, segments)
        return 0

    def excerpts(self) -> list[Excerpt]:
        """Join neighbouring segments. Excerpts are in the order of their best findings."""
        in_order = [self.segments[place] for place in sorted(self.segments)]
        ranked = []
        for run in runs_of(in_order):
            own = (n for n, finding in enumerate(self._findings) if finding.segment in run)
            # A list that runs over a page break has findings on one page only.
            rank = next(own, self._rank_of_nearest(run[0]))
            ranked.append((rank, Excerpt(run[0].chunk, joined(run), run)))
        return [excerpt for _, excerpt in sorted(ranked, key=lambda pair: pair[0])]

    def _rank_of_nearest(self, segment: Segment) -> int:
        def distance(finding: Finding) -> tuple[bool, int]:
            own, other = segment.chunk, finding.segment.chunk
            return own.document_id != other.document_id, abs(own.position - other.position)

        return self._findings.index(min(self._findings, key=distance))

    def _of_same_document(self, finding: Finding) -> Iterator[Segment]:
        document = finding.segment.chunk.document_id
        return (each for each in self.segments.values() if each.chunk.document_id == document)

    def _new(self, segments: Iterable[Segment]) -> list[Segment]:
        return [segment for segment in segments if segment.place not in self.segments]

    def _take(self, finding: Finding, segments: list[Segment]) -> int:
        self._findings.append(finding)
        self.segments |= {segment.place: segment for segment in segments}
        self._budget -= _tokens(segments)
        return _tokens(segments)


def _tokens(segments: Iterable[Segment]) -> int:
    return sum(estimate_tokens(segment.body) + 1 for segment in segments)
