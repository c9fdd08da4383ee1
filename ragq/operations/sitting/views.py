"""An assignment as one caller may see it."""

import time

from pydantic import BaseModel, Field

from ragq.language.translatable import Translatable
from ragq.operations.access import Caller
from ragq.operations.sitting import rules, standing
from ragq.questions import Question
from ragq.shapes import is_none, timestamp
from ragq.store import assignments, attempts, people, results
from ragq.store.assignments import Assignment
from ragq.store.people import Identity


class OwnResult(BaseModel):
    status: standing.Status
    score: float | None
    max_score: float | None
    passed: bool | None
    attempt_ids: list[str]
    """Oldest first."""
    attempts_left: int


class Progress(BaseModel):
    people: int
    """Those who are to sit it, or have."""
    handed_in: int
    """Those of them who have handed in an attempt."""
    to_review: int
    """The marks that wait for review."""


class FrozenQuestion(Question):
    void: bool
    to_review: int


class AssignmentView(BaseModel):
    assignment_id: str
    title: str
    state: rules.State
    opens_at: str | None
    closes_at: str | None
    minutes: float | None
    attempts: int
    pass_mark: float
    shuffle: bool
    draw: int | None
    practice: bool
    show_keys: str
    question_count: int
    """On each paper."""
    created_at: str
    own: OwnResult | None = Field(None, exclude_if=is_none)
    """For a caller who is to sit it."""
    exam_id: str | None = Field(None, exclude_if=is_none)
    """This and the fields after it are for its editors."""
    collections: list[str] | None = Field(None, exclude_if=is_none)
    people: list[str] | None = Field(None, exclude_if=is_none)
    departments: list[str] | None = Field(None, exclude_if=is_none)
    progress: Progress | None = Field(None, exclude_if=is_none)
    questions: list[FrozenQuestion] | None = Field(None, exclude_if=is_none)
    """Only when one assignment is asked for."""
    warnings: list[Translatable] | None = Field(None, exclude_if=is_none)
    """Only when it is made."""


def assignment_view(
    caller: Caller, assignment: Assignment, *, with_questions: bool = False
) -> AssignmentView:
    """Describe an assignment, with the parts that are for its sitter and for its editors."""
    count = assignments.question_count(assignment.id)
    view = AssignmentView(
        assignment_id=assignment.id,
        title=assignment.title,
        state=rules.state_at(assignment, time.time()),
        opens_at=assignment.opens_at and timestamp(assignment.opens_at),
        closes_at=assignment.closes_at and timestamp(assignment.closes_at),
        minutes=assignment.minutes,
        attempts=assignment.attempts,
        pass_mark=assignment.pass_mark,
        shuffle=assignment.shuffle,
        draw=assignment.draw,
        practice=assignment.practice,
        show_keys=assignment.show_keys,
        question_count=min(count, assignment.draw or count),
        created_at=timestamp(assignment.created_at),
        own=_own_result(assignment, caller.person) if caller.person else None,
    )
    if rules.manages(caller, assignment):
        named = people.identities(assignments.assignees(assignment.id, "person"))
        view.exam_id, view.collections = assignment.exam_id, assignment.collections
        view.people = [person.username for person in named]
        view.departments = assignments.assignees(assignment.id, "department")
        turnout = assignments.turnout(assignment.id)
        waiting = results.review_counts(assignment.id)
        view.progress = Progress(**turnout._asdict(), to_review=sum(waiting.values()))
        view.questions = _frozen_questions(assignment.id, waiting) if with_questions else None
    return view


def _frozen_questions(assignment_id: str, waiting: dict[int, int]) -> list[FrozenQuestion]:
    return [
        FrozenQuestion(
            **dict(Question.model_validate_json(row.data)),
            void=row.void,
            to_review=waiting.get(row.number, 0),
        )
        for row in assignments.questions(assignment_id)
    ]


def _own_result(assignment: Assignment, person: Identity) -> OwnResult | None:
    """Give None for a person who is not to sit it, and has not."""
    own = attempts.of_person(assignment.id, person.id)
    is_assigned = assignments.is_for(assignment.id, person)
    if not own and not is_assigned:
        return None
    tallies = results.attempt_tallies(assignment.id, person.id)
    stands = standing.of_person(own, tallies, assignment.pass_mark)
    may_start = is_assigned and rules.state_at(assignment, time.time()) != "closed"
    return OwnResult(
        status=stands.status,
        score=stands.score,
        max_score=stands.max_score,
        passed=stands.passed,
        attempt_ids=[attempt.id for attempt in own],
        attempts_left=max(0, assignment.attempts - len(own)) if may_start else 0,
    )
