"""What an assignment's settings allow at a given moment, and to whom."""

from collections.abc import Sequence
from typing import Literal

from ragq.operations.access import Caller, Role
from ragq.store.assignments import Assignment
from ragq.store.attempts import Attempt

State = Literal["not_yet_open", "open", "closed"]


def state_at(assignment: Assignment, moment: float) -> State:
    if assignment.closes_at is not None and moment >= assignment.closes_at:
        return "closed"
    if assignment.opens_at is not None and moment < assignment.opens_at:
        return "not_yet_open"
    return "open"


def end_of_attempt(assignment: Assignment, started_at: float) -> float | None:
    """An attempt ends when its minutes are up or the assignment closes, whichever comes first."""
    ends: list[float] = []
    if assignment.minutes is not None:
        ends.append(started_at + 60 * assignment.minutes)
    if assignment.closes_at is not None:
        ends.append(assignment.closes_at)
    return min(ends, default=None)


def shows_keys(assignment: Assignment, own_attempts: Sequence[Attempt], moment: float) -> bool:
    """Say whether a person may see the keys of the attempts that they have handed in.

    A question's score counts as its key, since that of a true-or-false question gives it away.
    """
    if assignment.practice:
        return True
    if assignment.show_keys == "never":
        return False
    if any(attempt.handed_in_at is None for attempt in own_attempts):
        return False
    if state_at(assignment, moment) == "closed":
        return True
    # Keys seen after one attempt would answer the next, so they wait for the last.
    return bool(
        assignment.show_keys == "after_hand_in" and len(own_attempts) >= assignment.attempts
    )


def manages(caller: Caller, assignment: Assignment) -> bool:
    """Say whether the caller is an editor of the assignment's collections.

    An exam in no collection is only for editors who have all collections.
    """
    return caller.role >= Role.EDITOR and caller.covers_all(assignment.collections or None)
