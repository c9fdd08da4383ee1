"""Check that an answer gives the steps of a procedure in their order."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ragq.pipelines.grading.findings import UNLIKELY, Finding
from ragq.pipelines.grading.points import Order

CLEARLY_BETTER_FIT = 0.5
"""How much better a clause out of order must fit a step, for the step to count as being there."""

# With these, the order of the words need not be the order of the acts.
_REORDERS = re.compile(r"(?i)\b(?:before|after|until|once|prior)\b|[之以]前|前[先要]|前$")


def with_order_checked(
    findings: Sequence[Finding], fits: Sequence[list[float]], order: Order
) -> list[Finding]:
    """Take the marks from each step that is on the wrong side of another.

    `fits` says how like each step each clause of the answer is.
    """
    checked = list(findings)
    steps = [number for number, each in enumerate(findings) if each.status == "met"]
    best = {step: fits[step].index(max(fits[step])) for step in steps}
    in_order = dict(zip(steps, _best_places_in_order([fits[step] for step in steps]), strict=True))
    displaced = {
        step
        for step in steps
        if fits[step][best[step]] - fits[step][in_order[step]] >= CLEARLY_BETTER_FIT
    }
    misplaced = {
        step
        for earlier in steps
        for later in steps
        if earlier < later and best[earlier] > best[later] and displaced & {earlier, later}
        for step in (earlier, later)
    }
    may_be_reworded = any(_REORDERS.search(findings[step].quote) for step in misplaced)
    are_surely_there = all(findings[step].is_sure for step in misplaced)
    is_plain = order == "fixed" and are_surely_there and not may_be_reworded
    for step in misplaced:
        checked[step] = replace(findings[step], belief=0 if is_plain else UNLIKELY, fault="order")
    return checked


def _best_places_in_order(fits: Sequence[list[float]]) -> list[int]:
    """Give each step a clause, never an earlier one than the last step's, for the best total fit."""
    if not fits:
        return []
    # For each clause: the best total, and its places, with no step so far beyond that clause.
    best: list[tuple[float, list[int]]] = [(0, [])] * len(fits[0])
    for row in fits:
        extended: list[tuple[float, list[int]]] = []
        for place, (total, places) in enumerate(best):
            here = (total + row[place], [*places, place])
            extended.append(max(here, extended[-1]) if extended else here)
        best = extended
    return best[-1][1]
