"""Sitting an exam: starting an attempt, saving its answers, handing it in, and seeing its result."""

import time
from collections.abc import Mapping
from contextlib import nullcontext

from pydantic import BaseModel, Field

from ragq.errors import BadRequest, Conflict, Forbidden, NotFound
from ragq.language import message
from ragq.operations.access import Caller
from ragq.operations.exams import MAX_STORED_QUESTIONS
from ragq.operations.sitting import papers, rules, standing
from ragq.operations.sitting.feedback import Feedback, Passage, feedback_on
from ragq.operations.sitting.hand_ins import HandIns
from ragq.operations.sitting.papers import Slot
from ragq.pipelines.grading import marks, objective
from ragq.questions import PaperQuestion, StudentAnswer, spelling
from ragq.shapes import Input, is_none, timestamp
from ragq.store import assignments, attempts, results
from ragq.store.assignments import Assignment
from ragq.store.attempts import Attempt
from ragq.store.database import db, new_id
from ragq.store.people import Identity


class GivenAnswers(Input):
    answers: dict[str, StudentAnswer] = Field(max_length=MAX_STORED_QUESTIONS)
    """By question id. A null takes a saved answer back."""


class LastAnswers(GivenAnswers):
    answers: dict[str, StudentAnswer] = Field(default_factory=dict, max_length=MAX_STORED_QUESTIONS)


class Saved(BaseModel):
    saved: int
    ends_at: str | None
    seconds_left: float | None
    """Count down from this, since the caller's own clock may be wrong."""
    feedback: dict[str, Feedback] | None = Field(None, exclude_if=is_none)
    """In practice mode, for each question that was answered."""


class AttemptView(BaseModel):
    attempt_id: str
    assignment_id: str
    title: str
    username: str
    name: str
    practice: bool
    pass_mark: float
    status: standing.Status
    started_at: str
    ends_at: str | None
    seconds_left: float | None
    handed_in_at: str | None
    score: float | None
    max_score: float | None
    percent: float | None
    passed: bool | None
    questions: list[PaperQuestion]
    answers: dict[str, StudentAnswer]
    feedback: dict[str, Feedback] | None = Field(None, exclude_if=is_none)
    """By question id. Left out until the keys may be seen."""
    to_reread: list[Passage] | None = Field(None, exclude_if=is_none)
    """The passages behind the questions that lost marks. Left out with `feedback`."""


class Attempts:
    def __init__(self, hand_ins: HandIns, partial_credit: bool) -> None:
        self._hand_ins = hand_ins
        self._partial_credit = partial_credit

    def start(self, caller: Caller, assignment_id: str) -> AttemptView:
        """Start an attempt, or give the caller's open one."""
        person = _sitter(caller)
        attempts.close_overdue(time.time())
        attempt = _open_attempt(assignment_id, person)
        if attempt is None:
            assignment = _startable(assignment_id, person)
            paper = papers.deal(assignment, assignments.questions(assignment_id))
            with db.atomic():
                attempt = _open_attempt(assignment_id, person)  # as from a second device
                if attempt is None:
                    attempt = _new_attempt(_startable(assignment_id, person), person)
                    attempts.create(attempt, paper)
        return self._view(caller, attempt)

    def save(self, caller: Caller, attempt_id: str, given: GivenAnswers) -> Saved:
        """Merge answers with those saved. Either all are on disk when this returns, or none."""
        now = time.time()
        attempt = _own_attempt(caller, attempt_id)
        if not attempt.is_open_at(now):
            raise _already_ended(attempt)
        is_practice = attempts.is_practice(attempt)
        # A practice answer must not change between its check and its save.
        with db.atomic() if is_practice else nullcontext():
            slots = _checked_slots(attempt, given.answers, is_practice)
            new = {slot.position: given.answers[slot.question.question_id] for slot in slots}
            if new and not attempts.save_answers(attempt_id, new):
                raise _already_ended(attempt)
        saved = Saved(saved=len(new), ends_at=_moment(attempt.ends_at), seconds_left=_left(attempt))
        if is_practice:
            answered = papers.slots_of(attempt, given.answers)
            saved.feedback = self._practice_feedback(caller, attempt, answered)
        return saved

    def hand_in(self, caller: Caller, attempt_id: str, last: LastAnswers) -> AttemptView:
        """Hand in what is saved, with any last answers that are in time. A repeat changes nothing."""
        attempt = _own_attempt(caller, attempt_id)
        if last.answers:
            try:
                self.save(caller, attempt_id, last)
            except Conflict:
                if _own_attempt(caller, attempt_id).is_open_at(time.time()):
                    raise
        self._hand_ins.hand_in(attempt.id)
        return self.get(caller, attempt_id)

    def get(self, caller: Caller, attempt_id: str) -> AttemptView:
        """Show an attempt to the person who sat it, or to an editor of its assignment."""
        attempt = _visible_attempt(caller, attempt_id)
        if attempt.grading_id is None and not attempt.is_open_at(time.time()):
            self._hand_ins.hand_in(attempt_id)  # the clock may not have got to it yet
            attempt = _visible_attempt(caller, attempt_id)
        return self._view(caller, attempt)

    def delete(self, caller: Caller, attempt_id: str) -> None:
        """Delete an attempt and its marks, so that its person can sit again."""
        attempts.remove(managed_attempt(caller, attempt_id).id)

    def _view(self, caller: Caller, attempt: Attempt) -> AttemptView:
        assignment = assignments.get(attempt.assignment_id)
        slots = papers.slots_of(attempt)
        tallies = results.attempt_tallies(assignment.id, attempt.sitter.id)
        stands = standing.of_attempt(attempt, tallies, assignment.pass_mark)
        view = AttemptView(
            attempt_id=attempt.id,
            assignment_id=assignment.id,
            title=assignment.title,
            username=attempt.sitter.username,
            name=attempt.sitter.name,
            practice=assignment.practice,
            pass_mark=assignment.pass_mark,
            status=stands.status,
            started_at=timestamp(attempt.started_at),
            ends_at=_moment(attempt.ends_at),
            seconds_left=_left(attempt),
            handed_in_at=_moment(attempt.handed_in_at),
            score=stands.score,
            max_score=stands.max_score,
            percent=stands.shown_percent,
            passed=stands.passed,
            questions=[slot.shown.for_student() for slot in slots],
            answers={s.question.question_id: s.answer for s in slots if s.answer is not None},
            feedback=self._feedback(caller, assignment, attempt, slots),
        )
        if view.feedback is not None:
            wrong = [each for each in view.feedback.values() if each.correct is False]
            passages = {(p.path, p.snippet): p for each in wrong for p in each.sources}
            view.to_reread = list(passages.values())
        return view

    def _feedback(
        self, caller: Caller, assignment: Assignment, attempt: Attempt, slots: list[Slot]
    ) -> dict[str, Feedback] | None:
        """Give the keys and marks that the caller may see now. No other reply to a reader has any."""
        if attempt.grading_id is None:
            return self._practice_feedback(caller, attempt, slots) if assignment.practice else None
        if _is_own(caller, attempt):
            own = attempts.of_person(assignment.id, attempt.sitter.id)
            if not rules.shows_keys(assignment, own, time.time()):
                return None
        marked = zip(slots, marks.of_grading(attempt.grading_id), strict=False)
        return {
            slot.question.question_id: feedback_on(slot, mark.result, caller)
            for slot, mark in marked
        }

    def _practice_feedback(
        self, caller: Caller, attempt: Attempt, slots: list[Slot]
    ) -> dict[str, Feedback]:
        feedback = {}
        for slot in slots:
            if not spelling.is_blank(slot.answer):
                answer, result = slot.for_marking(attempt), None
                if objective.is_objective(answer):  # a written one is marked once handed in
                    result = objective.grade(answer, self._partial_credit)
                feedback[slot.question.question_id] = feedback_on(slot, result, caller)
        return feedback


def managed_attempt(caller: Caller, attempt_id: str) -> Attempt:
    """Give an attempt at an assignment that the caller is an editor of."""
    attempt = attempts.find(attempt_id)
    if attempt is None or not rules.manages(caller, assignments.get(attempt.assignment_id)):
        raise NotFound(message("attempt_missing", attempt_id=attempt_id))
    return attempt


def _visible_attempt(caller: Caller, attempt_id: str) -> Attempt:
    attempt = attempts.find(attempt_id)
    return attempt if attempt and _is_own(caller, attempt) else managed_attempt(caller, attempt_id)


def _own_attempt(caller: Caller, attempt_id: str) -> Attempt:
    _sitter(caller)
    attempt = attempts.find(attempt_id)
    if attempt is None or not _is_own(caller, attempt):
        raise NotFound(message("attempt_missing", attempt_id=attempt_id))
    return attempt


def _is_own(caller: Caller, attempt: Attempt) -> bool:
    return caller.person is not None and caller.person.id == attempt.sitter.id


def _sitter(caller: Caller) -> Identity:
    """Give the person who is calling, if they may sit an exam from where they are."""
    if caller.is_on_trusted_network:
        raise Forbidden(message("no_sitting_from_trusted_network"))
    if caller.person is None:
        raise Forbidden(message("sitting_needs_person"))
    return caller.person


def _open_attempt(assignment_id: str, person: Identity) -> Attempt | None:
    own = attempts.of_person(assignment_id, person.id)
    return next((attempt for attempt in own if attempt.handed_in_at is None), None)


def _startable(assignment_id: str, person: Identity) -> Assignment:
    """Give the assignment, or say why this person cannot start an attempt at it now."""
    if not assignments.is_for(assignment_id, person):
        raise NotFound(message("assignment_missing", assignment_id=assignment_id))
    assignment = assignments.get(assignment_id)
    state = rules.state_at(assignment, time.time())
    if state == "not_yet_open":
        raise Conflict(message("assignment_not_open", moment=_moment(assignment.opens_at)))
    if state == "closed":
        raise Conflict(message("assignment_closed", moment=_moment(assignment.closes_at)))
    if len(attempts.of_person(assignment_id, person.id)) >= assignment.attempts:
        raise Conflict(message("no_attempts_left", count=assignment.attempts))
    return assignment


def _new_attempt(assignment: Assignment, person: Identity) -> Attempt:
    now = time.time()
    ends_at = rules.end_of_attempt(assignment, now)
    return Attempt(new_id(), assignment.id, person, on_paper=False, started_at=now, ends_at=ends_at)


def _checked_slots(
    attempt: Attempt, answers: Mapping[str, StudentAnswer], is_practice: bool
) -> list[Slot]:
    """Load the questions that are answered. No refusal here depends on a key."""
    slots = papers.slots_of(attempt, answers)
    if strays := answers.keys() - {slot.question.question_id for slot in slots}:
        raise BadRequest(message("paper_has_no_question", question_id=min(strays)))
    for slot in slots:
        question_id = slot.question.question_id
        if not slot.shown.content.is_offered(answers[question_id]):
            raise BadRequest(message("answer_not_an_option", question_id=question_id))
        is_changed = not spelling.is_blank(slot.answer) and slot.answer != answers[question_id]
        if is_practice and is_changed:
            raise Conflict(message("practice_answer_is_final", question_id=question_id))
    return slots


def _already_ended(attempt: Attempt) -> Conflict:
    ran_out = attempt.ends_at is not None and attempt.ends_at <= (
        attempt.handed_in_at or time.time()
    )
    return Conflict(message("time_is_up") if ran_out else message("already_handed_in"))


def _left(attempt: Attempt) -> float | None:
    if attempt.ends_at is None or attempt.handed_in_at is not None:
        return None
    return round(max(0, attempt.ends_at - time.time()), 1)


def _moment(seconds: float | None) -> str | None:
    return None if seconds is None else timestamp(seconds)
