"""Where an attempt stands, and where a person stands after all of theirs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ragq.store.attempts import Attempt
from ragq.store.results import Tally

Status = Literal["not_started", "open", "marking", "review", "marked"]
_LEAST_FINISHED_FIRST: tuple[Status, ...] = ("open", "marking", "review", "marked")


@dataclass(frozen=True)
class Standing:
    status: Status = "not_started"
    attempt_id: str | None = None
    score: float | None = None
    """What has been earned so far. An open attempt has none."""
    max_score: float | None = None
    passed: bool | None = None
    """None until every mark is final."""

    @property
    def percent(self) -> float | None:
        if self.score is None or not self.max_score:
            return None
        return 100 * self.score / self.max_score

    @property
    def shown_percent(self) -> float | None:
        return None if self.percent is None else round(self.percent, 2)


def of_attempt(attempt: Attempt, tallies: Mapping[str, Tally], pass_mark: float) -> Standing:
    tally = tallies.get(attempt.id, Tally())
    score, max_score = round(tally.score, 2), round(tally.max_score, 2)
    if attempt.handed_in_at is None:
        return Standing("open", attempt.id, None, max_score)
    if attempt.grading_id is None:
        return Standing("marking", attempt.id, None, max_score)
    if tally.unmarked or tally.to_review:
        return Standing("marking" if tally.unmarked else "review", attempt.id, score, max_score)
    # Rounded, so that a score exactly on the pass mark is not lost to binary fractions.
    passed = round(100 * score - pass_mark * max_score, 6) >= 0 if max_score else None
    return Standing("marked", attempt.id, score, max_score, passed)


def of_person(
    attempts: Sequence[Attempt], tallies: Mapping[str, Tally], pass_mark: float
) -> Standing:
    """The best attempt gives the score, and the least finished one gives the status."""
    standings = [of_attempt(attempt, tallies, pass_mark) for attempt in attempts]
    if not standings:
        return Standing()
    best = max(standings, key=lambda each: -1 if each.percent is None else each.percent)
    statuses = {each.status for each in standings}
    status = next(each for each in _LEAST_FINISHED_FIRST if each in statuses)
    # An open attempt can only improve the result, so it leaves a pass standing, but not a failure.
    is_final = status == "marked" or (best.passed and statuses == {"open", "marked"})
    return replace(best, status=status, passed=best.passed if is_final else None)
