"""Decide from the evidence whether each point is met, contradicted or missing, and how surely."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ragq.language.quantities import Quantity, quantities
from ragq.pipelines.grading.evidence import Evidence
from ragq.pipelines.grading.points import Point

SURELY_MET = 0.75
SURELY_NOT_MET = 0.25
UNLIKELY = 0.3
"""The belief for a point that looks wrong, though not surely."""
LIKELY = 0.68
"""The belief for a point that looks right, though not surely."""
EARNS_FROM = 0.2
"""A belief that no shared wording bears out earns nothing up to this."""

LEANS_MISSING = 0.4
"""Below this belief, the first opinion counts as leaning towards a point not being met."""

CLEAR_CONTRADICTION = 0.7
CERTAIN = 0.9
NOT_ENTAILED = 0.05
CLEAR_DENIAL = 0.95
OPPOSITE_WORDS = 0.6
DOUBTFUL_WORDS = 0.35
RELATED = 0.3
"""The shared meaning from which an answer has anything to do with a point."""
ON_THE_POINT = 0.5
"""The share of a point's terms from which an answer is plainly speaking of that point."""

Status = Literal["met", "contradicted", "missing"]
Fault = Literal["opposite", "denial", "quantity", "exchange", "order"]


@dataclass(frozen=True)
class Finding:
    """What an answer does with one point."""

    point: Point
    belief: float
    """How likely it is that the answer meets the point."""
    quote: str = ""
    """The words of the answer that decided it."""
    fault: Fault | None = None
    """How the answer goes against the point, if it seems to."""
    wrong_quantity: tuple[Quantity, Quantity] | None = None
    nearness: float = 0
    """How near the answer's wording comes to the point's, from 0 to 1."""

    @property
    def status(self) -> Status:
        if self.belief >= 0.5:
            return "met"
        return "contradicted" if self.fault else "missing"

    @property
    def is_sure(self) -> bool:
        return not SURELY_NOT_MET < self.belief < SURELY_MET

    @property
    def is_plain_fault(self) -> bool:
        return self.fault is not None and self.belief == 0

    @property
    def achieved(self) -> float:
        """The share of the point's marks.

        A point that is neither surely met nor contradicted may be partly made. It earns by the
        belief in it, which counts up to twice when the answer comes near its wording.
        """
        if self.status == "contradicted":
            return 0
        if self.belief >= SURELY_MET:
            return 1
        return min(max(self.belief * (1 + self.nearness) - EARNS_FROM, 0), 1)

    def with_opinion(self, weight: float) -> "Finding":
        """Add a second opinion, as log-odds. It can settle a point only by agreeing with the first."""
        if not weight:
            return self
        belief = probability(log_odds(self.belief) + weight)
        if self.status == "contradicted":
            # A small model misses a swap or a changed word, so it can only confirm one.
            return replace(self, belief=min(belief, self.belief))
        if self.fault or self.belief < LEANS_MISSING:
            return replace(self, belief=min(belief, LIKELY))
        return replace(self, belief=max(belief, UNLIKELY))


def findings_from(evidence: Sequence[Evidence]) -> list[Finding]:
    """Decide each point of one answer."""
    findings = [_finding(each) for each in evidence]
    meeting = {each.quote for each in findings if each.status == "met"}
    return [
        _beside_a_met_point(finding, its_evidence, len(meeting) >= len(its_evidence.fits))
        if finding.status != "met" and finding.quote in meeting
        else finding
        for finding, its_evidence in zip(findings, evidence, strict=True)
    ]


def needs_confirming(evidence: Sequence[Evidence]) -> bool:
    """Tell whether full marks would rest on one judgement, which nothing else bears out.

    The judge does not know a trade's fine distinctions, however sure it is. Other points, a
    measure that code has checked, or the key's own words show that it has not been misled.
    """
    only, *others = evidence
    return not (others or only.has_measure or only.is_verbatim)


def _beside_a_met_point(finding: Finding, evidence: Evidence, says_no_more: bool) -> Finding:
    """Decide a point whose nearest words are those that meet another point.

    Neighbouring points are alike, and the judge calls any two of them a contradiction. Neither
    shows anything about this one. `says_no_more` is true if every clause meets some point.
    """
    if finding.fault not in (None, "opposite"):
        return finding
    is_left_out = max(evidence.stated.entailment, evidence.answered.entailment) < NOT_ENTAILED
    if is_left_out and says_no_more:
        return replace(finding, fault=None, belief=0)
    return replace(finding, fault=None, nearness=0) if finding.fault else finding


def _finding(evidence: Evidence) -> Finding:
    """Start from the judge's belief, and let what code can see overrule it."""
    found = Finding(evidence.point, _belief(evidence), evidence.quote, nearness=_nearness(evidence))

    def faulted(fault: Fault, *, plainly: bool) -> Finding:
        return replace(found, belief=0 if plainly else UNLIKELY, fault=fault)

    def at_most(belief: float, fault: Fault | None) -> Finding:
        return replace(found, belief=min(found.belief, belief), fault=fault)

    verdicts = (evidence.stated, evidence.answered, evidence.implied)
    is_denied = min(verdict.contradiction for verdict in verdicts) >= CLEAR_CONTRADICTION
    if evidence.wrong_quantity:
        # A bare number may be counting something else: "never two" is "one at most".
        is_plain = evidence.wrong_quantity[1].kind != "number" or bool(evidence.replaced)
        finding = faulted("quantity", plainly=is_plain)
        return replace(finding, wrong_quantity=evidence.wrong_quantity)
    if evidence.is_exchanged:
        return faulted("exchange", plainly=evidence.all_stated.contradiction > 0.5)
    if is_denied and evidence.shared_terms >= ON_THE_POINT:
        # Asked what is forbidden, a student rightly names the act and omits "must not".
        return faulted("opposite", plainly=evidence.is_verbatim or not evidence.only_omits)
    if evidence.changes_a_sign:
        return faulted("opposite", plainly=True)
    if evidence.disowned >= CLEAR_DENIAL:
        return faulted("denial", plainly=False)
    if evidence.is_verbatim:
        if evidence.stated.contradiction >= CLEAR_CONTRADICTION and not evidence.is_whole_clause:
            return faulted("opposite", plainly=False)
        return replace(found, belief=LIKELY if evidence.has_rival_quantity else 1)
    if _opposition(evidence) >= OPPOSITE_WORDS:
        return at_most(0 if evidence.stated.contradiction > 0.5 else UNLIKELY, "opposite")
    if is_denied:
        # The judge also calls a remark on another matter a contradiction.
        return at_most(UNLIKELY, "opposite" if evidence.shared_meaning > 0.5 else None)
    if found.status == "met" and (_changes_a_limit(evidence) or evidence.has_rival_quantity):
        # The doubt is about one word, so the words around it bear nothing out.
        return replace(at_most(LIKELY, "opposite"), nearness=0)
    if found.status == "met" and _is_disputed(evidence):
        return at_most(LIKELY, "opposite")
    if evidence.lacks_quantity or not _is_entailed(evidence):
        return at_most(LIKELY, None)
    return found


def _nearness(evidence: Evidence) -> float:
    """Return how near an answer's wording is to a point's. The first shared terms show most."""
    if evidence.point.is_item:
        return 0  # An item of a list is there or not.
    if evidence.is_translated:
        return evidence.shared_meaning
    return 0.6 * math.sqrt(evidence.shared_terms) + 0.4 * evidence.shared_meaning


def _is_disputed(evidence: Evidence) -> bool:
    """Tell whether the judge finds a contradiction in any of the ways that it was asked."""
    verdicts = (evidence.stated, evidence.answered, evidence.stated_alone)
    return (
        max(each.contradiction for each in verdicts) > 0.5
        or evidence.implied.contradiction > CERTAIN
    )


def _is_entailed(evidence: Evidence) -> bool:
    """Tell whether the judge finds the point, or the heart of it, in the answer. Likeness is not enough."""
    verdicts = (evidence.stated, evidence.answered, evidence.all_stated)
    has_its_heart = evidence.shared_terms >= ON_THE_POINT or evidence.has_measure
    is_point_in_short = evidence.implied.entailment > CERTAIN and has_its_heart
    return max(each.entailment for each in verdicts) > 0.5 or is_point_in_short


def _belief(evidence: Evidence) -> float:
    """Weigh the signs by logistic regression. docs/quality-grading.md says what it was fitted on."""
    states_it = (log_odds(evidence.stated.entailment) + log_odds(evidence.answered.entailment)) / 2
    # The judge finds that any point implies words that say nothing, such as "no idea".
    implied = evidence.implied.entailment if evidence.shared_meaning >= RELATED else 0
    score = (
        0.13 * states_it
        + 0.12 * log_odds(implied)
        + 1.6 * evidence.all_stated.entailment
        + 1.3 * evidence.shared_terms
        + 1.6 * evidence.shared_meaning
        - 0.4 * evidence.lacks_quantity
        # The items of a list are all much alike, so likeness to one of them shows little.
        - 2.0 * evidence.point.is_item
        - 0.7
    )
    return probability(score)


def _opposition(evidence: Evidence) -> float:
    """Return how surely a near copy has put a word's opposite in its place."""
    both_ways = evidence.replaced
    return max((min(one.contradiction, other.contradiction) for one, other in both_ways), default=0)


def _changes_a_limit(evidence: Evidence) -> bool:
    """Tell whether a copy of a point with a figure has a doubtful word, as "over" for "up to"."""
    has_doubtful_word = any(
        each.contradiction >= DOUBTFUL_WORDS for pair in evidence.replaced for each in pair
    )
    return has_doubtful_word and any(
        not each.is_incidental for each in quantities(evidence.point.claim)
    )


def log_odds(chance: float) -> float:
    """Return the log-odds of a probability. A model's certainty counts for no more than 250 to 1."""
    return math.log((chance + 0.004) / (1 - chance + 0.004))


def probability(score: float) -> float:
    return 1 / (1 + math.exp(-score))
