"""What the marks of an assignment's attempts add up to. Void questions count for nothing."""

from collections.abc import Iterable
from typing import NamedTuple

from ragq.store.database import array, rows

_AWAITS_REVIEW = "status IN ('needs_review', 'failed')"


class Tally(NamedTuple):
    """The sums over one attempt's questions."""

    score: float = 0
    max_score: float = 0
    unmarked: int = 0
    to_review: int = 0


class QuestionTally(NamedTuple):
    """The sums over the attempts that had one question."""

    marked: int
    score: float
    full_marks: int
    """How many earned all of its marks."""


class MarkPlace(NamedTuple):
    attempt_id: str
    grading_id: str
    position: int
    sitter: str
    """The username, name and department, for a search to match."""


def attempt_tallies(assignment_id: str, person_id: str | None = None) -> dict[str, Tally]:
    """Give the sums of each attempt of an assignment, or of one person's. Triggers keep them."""
    only_person = "" if person_id is None else "AND person_id = ?"
    query = f"""SELECT id, total_score, total_max_score, unmarked, to_review FROM attempt
        WHERE assignment_id = ? {only_person}"""
    parameters = [assignment_id] if person_id is None else [assignment_id, person_id]
    return {id_: Tally(*sums) for id_, *sums in rows(query, *parameters)}


def question_tallies(attempt_ids: Iterable[str]) -> dict[int, QuestionTally]:
    """Add up each question's marks in these attempts, by its number."""
    # CROSS JOIN fixes the order of the loops, so that each attempt's rows are read in one sweep.
    query = """SELECT m.number, count(*), total(score), sum(score >= round(max_score, 2))
        FROM attempt a CROSS JOIN attempt_question m ON m.attempt_id = a.id
        CROSS JOIN assignment_question q ON q.assignment_id = a.assignment_id AND q.number = m.number
        WHERE a.id IN (SELECT value FROM json_each(?)) AND score IS NOT NULL GROUP BY m.number"""
    return {number: QuestionTally(*sums) for number, *sums in rows(query, array(attempt_ids))}


def review_counts(assignment_id: str) -> dict[int, int]:
    """Count the marks that wait for review, by their question's number."""
    query = f"""SELECT number, count(*) FROM attempt CROSS JOIN attempt_question ON attempt_id = id
        WHERE assignment_id = ? AND to_review AND {_AWAITS_REVIEW} GROUP BY number"""
    return dict(rows(query, assignment_id))


def scores(attempt_id: str) -> dict[int, float | None]:
    """Give an attempt's scores, by their question's number."""
    return dict(rows("SELECT number, score FROM attempt_question WHERE attempt_id = ?", attempt_id))


def marks_of_question(assignment_id: str, number: int, *, only_waiting: bool) -> list[MarkPlace]:
    """Find a question's mark in each attempt that has one, in the order of handing in."""
    waiting = f"AND to_review AND {_AWAITS_REVIEW}" if only_waiting else ""
    query = f"""SELECT id, grading_id, position, username || ' ' || name || ' ' || department
        FROM attempt JOIN attempt_question ON attempt_id = id
        WHERE assignment_id = ? AND number = ? AND grading_id IS NOT NULL {waiting}
        ORDER BY handed_in_at, id"""
    return [MarkPlace(*row) for row in rows(query, assignment_id, number)]
