"""Gather what the judge and plain code can tell about an answer and each scoring point."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ragq.inference.judge import Judge, Verdict
from ragq.language import language_of, sentences, size, squeeze, terms
from ragq.language.quantities import Quantity, quantities, respelled, unsupported
from ragq.pipelines.grading import wording
from ragq.pipelines.grading.likeness import Likeness
from ragq.pipelines.grading.points import Point, Rubric

GIVEN_AWAY = 0.3
LONGEST_PASSAGE = 1000
LONGEST_FRAME = 40
_AGREEMENT = "That is true."

_Pair = tuple[str, str]


@dataclass(frozen=True)
class Evidence:
    """All that is known about whether one answer states one point."""

    point: Point
    quote: str
    """The clause of the answer that is most like the point, in the student's own spelling."""
    fits: list[float]
    """How like the point each clause of the answer is, from 0 to 2."""
    shared_terms: float
    shared_meaning: float
    stated: Verdict
    """Whether the answer states the point."""
    answered: Verdict
    """The same, with the point read as a reply to the question."""
    stated_alone: Verdict
    """The same, with no question before either."""
    implied: Verdict
    """Whether the point states what the quoted clause does."""
    all_stated: Verdict
    """Whether the answer states the whole reference."""
    replaced: list[tuple[Verdict, Verdict]]
    """If the clause is a near copy: its changed words against the point's, each way round."""
    disowned: float
    """How surely the few words around a copy of the point say that it is not so."""
    is_translated: bool
    """Whether the answer is in another language than the point, so that they share few terms."""
    is_verbatim: bool
    is_whole_clause: bool
    """Whether the quoted clause is the point and nothing more."""
    only_omits: bool
    changes_a_sign: bool
    is_exchanged: bool
    """Whether the answer gives this point's part to something else, and that thing's part to it."""
    has_rival_quantity: bool
    """Whether it offers a figure that the key lacks, of the same kind as one of the point's."""
    lacks_quantity: bool
    wrong_quantity: tuple[Quantity, Quantity] | None
    """A quantity of the answer, and the point's quantity in whose place it stands."""

    @property
    def has_measure(self) -> bool:
        """Whether the point has a figure with a unit, which code can check."""
        measures = (each for each in quantities(self.point.claim) if each.kind != "number")
        return any(not each.is_incidental for each in measures)


class _Pairs(NamedTuple):
    """The premises and hypotheses to judge for one point. Evidence says what each shows."""

    stated: _Pair
    answered: _Pair
    stated_alone: _Pair
    implied: _Pair
    all_stated: _Pair
    replaced: list[_Pair]
    frames: list[_Pair]

    def all(self) -> list[_Pair]:
        other_way_round = [(second, first) for first, second in self.replaced]
        whole = [self.stated, self.answered, self.stated_alone, self.implied, self.all_stated]
        return whole + self.replaced + other_way_round + self.frames


class EvidenceReader:
    def __init__(self, judge: Judge, likeness: Likeness, rubric: Rubric) -> None:
        self._judge = judge
        self._likeness = likeness
        self._rubric = rubric

    def read(self, answer: str) -> list[Evidence]:
        """Return the evidence for each point of the rubric."""
        rubric, likeness = self._rubric, self._likeness
        # The judge cannot convert units, so equal quantities are first spelled alike.
        text = respelled(answer, rubric.key_text)
        quotes = wording.clauses(answer, of_procedure=rubric.order != "free") or [answer]
        clauses = [respelled(quote, rubric.key_text) for quote in quotes]
        strays = unsupported(text, f"{rubric.question}\n{rubric.key_text}")
        said = f"{rubric.question}\n{text}"
        lacking = {point: unsupported(point.claim, said) for point in rubric.points}
        wrong = {point: _in_place_of(strays, lacking[point]) for point in rubric.points}
        # A figure that is wrong for one point is no rival to the right figure of another.
        rivals = [
            each for each in strays if all(each not in pair for pair in wrong.values() if pair)
        ]
        crossed = self._crossed_points(clauses)

        fits = {point: [self._fit(point, each) for each in clauses] for point in rubric.points}
        nearest = {point: row.index(max(row)) for point, row in fits.items()}
        pairs = {point: self._pairs(point, text, clauses[nearest[point]]) for point in fits}
        # They are judged in one call, so that all the cores are used.
        distinct = list(dict.fromkeys(pair for each in pairs.values() for pair in each.all()))
        verdicts = dict(zip(distinct, self._judge.verdicts(distinct), strict=True))

        def evidence_for(point: Point) -> Evidence:
            asked, clause = pairs[point], clauses[nearest[point]]
            quote = quotes[nearest[point]]
            if wrong_quantity := wrong[point]:
                figure = wrong_quantity[0].text
                quote = next((each for each in (quote, *quotes) if figure in each), figure)
            return Evidence(
                point=point,
                quote=quote,
                fits=fits[point],
                shared_terms=likeness.of_terms(point, text),
                shared_meaning=max(likeness.of_meaning(point, each) for each in (clause, text)),
                stated=verdicts[asked.stated],
                answered=verdicts[asked.answered],
                stated_alone=verdicts[asked.stated_alone],
                implied=verdicts[asked.implied],
                all_stated=verdicts[asked.all_stated],
                replaced=[(verdicts[pair], verdicts[pair[1], pair[0]]) for pair in asked.replaced],
                disowned=max((verdicts[pair].contradiction for pair in asked.frames), default=0),
                is_translated=language_of(text) is not language_of(point.claim),
                is_verbatim=self._is_verbatim(point, text),
                is_whole_clause=wording.contains(point.text, clause),
                only_omits=wording.only_omits(point.claim, clause),
                changes_a_sign=wording.changes_a_sign(point.claim, text),
                is_exchanged=point in crossed or wording.has_exchange(point.claim, clause),
                has_rival_quantity=any(
                    rival.is_comparable_to(wanted) and rival.kind != "number"
                    for wanted in quantities(point.claim)
                    for rival in rivals
                ),
                lacks_quantity=bool(lacking[point]),
                wrong_quantity=wrong_quantity,
            )

        return [evidence_for(point) for point in rubric.points]

    @cached_property
    def _given_away(self) -> set[Point]:
        """The points that the judge reads into the question itself, and so into any reply to it."""
        question, points = self._rubric.question, self._rubric.points
        pairs = [(question, wording.as_sentence(point.statement)) for point in points]
        verdicts = self._judge.verdicts(pairs) if question.strip() else []
        return {
            point
            for point, verdict in zip(points, verdicts, strict=False)
            if verdict.entailment >= GIVEN_AWAY
        }

    def _fit(self, point: Point, clause: str) -> float:
        return self._likeness.of_terms(point, clause) + self._likeness.of_meaning(point, clause)

    def _passage_for(self, point: Point, answer: str) -> str:
        """Return a short answer whole. Of a long one, return the sentences that bear on the point.

        The judge loses a claim among much other text, and would read all of it for each point.
        """
        if size(answer) <= LONGEST_PASSAGE:
            return answer
        distinct = list(dict.fromkeys(sentences(answer)))
        chosen, length = set(), 0
        for sentence in sorted(distinct, key=lambda each: -self._fit(point, each)):
            if length >= LONGEST_PASSAGE / 2:
                break
            chosen.add(sentence)
            length += size(sentence)
        return " ".join(sentence for sentence in distinct if sentence in chosen)

    def _pairs(self, point: Point, answer: str, clause: str) -> _Pairs:
        rubric = self._rubric
        question = "" if point in self._given_away else rubric.question

        def as_reply(text: str) -> str:
            return f"{question} {wording.as_sentence(text)}".strip()

        # A long copy blinds the judge to what is changed in it or said about it, so those words
        # are also judged on their own.
        passage = self._passage_for(point, answer)
        frames = [wording.around(clause, point.claim)[0], *wording.around(answer, rubric.reference)]
        return _Pairs(
            stated=(as_reply(passage), wording.as_sentence(point.statement)),
            answered=(as_reply(passage), as_reply(point.statement)),
            stated_alone=(wording.as_sentence(passage), wording.as_sentence(point.statement)),
            implied=(as_reply(point.statement), as_reply(clause)),
            all_stated=(as_reply(answer), wording.as_sentence(rubric.all_points)),
            replaced=wording.replacements(point.claim, clause),
            frames=[(each, _AGREEMENT) for each in frames if 0 < size(each) <= LONGEST_FRAME],
        )

    def _is_verbatim(self, point: Point, answer: str) -> bool:
        """Tell whether the answer has the point's very words, and not only inside a longer point."""
        for other in self._rubric.points:
            if len(other.claim) > len(point.claim) and point.claim in other.claim:
                answer = answer.replace(other.claim, "\n")
        return bool(squeeze(point.claim)) and wording.contains(answer, point.claim)

    def _crossed_points(self, clauses: Sequence[str]) -> set[Point]:
        """Find the pairs of points whose words two clauses share out between them.

        "A drafts, B signs" answered as "B drafts, A signs" has every word, in the wrong company.
        """
        own = {point: self._likeness.own_terms(point) for point in self._rubric.points}
        mixtures: list[dict[Point, set[str]]] = []
        for clause in clauses:
            said = set(terms(clause))
            shared = {point: words & said for point, words in own.items()}
            drawn_on = {point: some for point, some in shared.items() if some and some < own[point]}
            if len(drawn_on) == 2:
                mixtures.append(drawn_on)
        return {
            point
            for one in mixtures
            for other in mixtures
            if one.keys() == other.keys() and all(not one[each] & other[each] for each in one)
            for point in one
        }


def _in_place_of(
    strays: Sequence[Quantity], lacking: Sequence[Quantity]
) -> tuple[Quantity, Quantity] | None:
    """Find a quantity that the answer has in place of one that it lacks."""
    for wanted in lacking:
        for given in strays:
            has_its_figure = bool(given.implied) and given.implied[:1] == wanted.implied[:1]
            if given.is_comparable_to(wanted) or (has_its_figure and wanted.kind != "number"):
                return given, wanted
    return None
