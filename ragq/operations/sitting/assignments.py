"""Giving an exam to people, and changing the terms afterwards."""

import time
from datetime import datetime

from pydantic import BaseModel

from ragq.errors import BadRequest, Conflict, NotFound
from ragq.language import message
from ragq.operations.access import Caller, Role
from ragq.operations.exams import Exams, ExamView, ExportFormat, exported
from ragq.operations.people import known_spelling
from ragq.operations.searching import SearchedPage
from ragq.operations.sitting import rules
from ragq.operations.sitting.settings import AssignmentChange, NewAssignment
from ragq.operations.sitting.views import AssignmentView, assignment_view
from ragq.questions import Question
from ragq.shapes import ExportedFile, Input
from ragq.store import assignments, attempts, people
from ragq.store.assignments import Assignment, QuestionRow
from ragq.store.batches import paced
from ragq.store.database import db


class AssignmentQuery(SearchedPage):
    """`q` is looked for in the titles."""

    exam_id: str | None = None
    state: rules.State | None = None
    own: bool | None = None
    """True lists only those that the caller is to sit, and false only those that they manage."""


class Removal(Input):
    force: bool = False
    """Needed once someone has sat it, since their attempts and marks go too."""


class AssignmentList(BaseModel):
    assignments: list[AssignmentView]
    total: int


class Assignments:
    def __init__(self, exams: Exams) -> None:
        self._exams = exams

    def create(self, caller: Caller, new: NewAssignment) -> AssignmentView:
        """Copy an exam as it stands, so that no later edit of it touches this assignment."""
        self._exams.require_finished(caller, new.exam_id)
        exam = self._exams.get(caller, new.exam_id)
        _check_fit(exam, new)
        frozen = [
            QuestionRow(number, each.question_id, each.max_score, each.model_dump_json())
            for number, each in enumerate(exam.questions, 1)
        ]
        fields = _as_stored(new) | {"title": new.title or exam.title}
        with db.atomic():
            assignment = assignments.create(frozen, collections=exam.collections, **fields)
            _check_window(assignment)
            if rules.state_at(assignment, time.time()) == "closed":
                raise BadRequest(message("closes_in_the_past"))
            _assign(assignment, new.people, new.departments)
        view = assignment_view(caller, assignment)
        view.warnings = _shared_key_warnings(assignment)
        return view

    def listing(self, caller: Caller, query: AssignmentQuery) -> AssignmentList:
        """List what the caller is to sit or has sat, and for an editor what they manage."""
        now = time.time()
        attempts.close_overdue(now)
        managed = caller.collections if caller.role >= Role.EDITOR and not query.own else ()
        sitter = None if query.own is False else caller.person
        found = [
            each
            for each in assignments.listing(managed, sitter, query.exam_id)
            if query.matches(each.title) and query.state in (None, rules.state_at(each, now))
        ]
        page = [assignment_view(caller, each) for each in found[query.span]]
        return AssignmentList(assignments=page, total=len(found))

    def get(self, caller: Caller, assignment_id: str) -> AssignmentView:
        attempts.close_overdue(time.time())
        view = assignment_view(caller, assignments.get(assignment_id), with_questions=True)
        if view.exam_id is None and view.own is None:
            raise NotFound(message("assignment_missing", assignment_id=assignment_id))
        return view

    def change(
        self, caller: Caller, assignment_id: str, change: AssignmentChange
    ) -> AssignmentView:
        """Change the terms. A new closing time or time limit also applies to open attempts."""
        with db.atomic():
            assignment = assignments.get(assignment_id, caller.collections)
            for name, value in _as_stored(change).items():
                setattr(assignment, name, value)
            for name in change.clear:
                setattr(assignment, name, None)
            _check_window(assignment)
            if change.people is not None or change.departments is not None:
                _assign(assignment, change.people, change.departments)
            _save_with_new_ends(assignment)
        return assignment_view(caller, assignment)

    def close(self, caller: Caller, assignment_id: str) -> AssignmentView:
        """Close an assignment now, which hands in its open attempts."""
        with db.atomic():
            assignment = assignments.get(assignment_id, caller.collections)
            now = time.time()
            if rules.state_at(assignment, now) != "closed":
                assignment.closes_at = now
                _save_with_new_ends(assignment)
        return assignment_view(caller, assignment)

    def delete(self, caller: Caller, assignment_id: str, removal: Removal) -> None:
        assignment = assignments.get(assignment_id, caller.collections)
        sat = attempts.of_assignment(assignment_id)
        if sat and not removal.force:
            raise Conflict(message("assignment_has_attempts", count=len(sat)))
        for attempt in paced(sat):  # one at a time, so that other sittings can save in between
            attempts.remove(attempt.id)
        assignment.delete_instance()

    def export(self, caller: Caller, assignment_id: str, format_: ExportFormat) -> ExportedFile:
        """Write the assignment's own copy of the questions, numbered as a class sheet needs them."""
        assignment = assignments.get(assignment_id, caller.collections)
        rows = assignments.questions(assignment_id)
        questions = [Question.model_validate_json(row.data) for row in rows]
        return exported(assignment.title, questions, format_)


def _as_stored(settings: NewAssignment | AssignmentChange) -> dict[str, object]:
    given = settings.model_dump(exclude={"people", "departments", "clear"}, exclude_none=True)
    return {
        name: value.timestamp() if isinstance(value, datetime) else value
        for name, value in given.items()
    }


def _check_fit(exam: ExamView, new: NewAssignment) -> None:
    if not any(question.max_score for question in exam.questions):
        raise BadRequest(message("exam_has_no_marks"))
    if new.draw and new.draw > len(exam.questions):
        raise BadRequest(message("draw_too_large", count=len(exam.questions)))


def _check_window(assignment: Assignment) -> None:
    opens_at, closes_at = assignment.opens_at, assignment.closes_at
    if opens_at is not None and closes_at is not None and closes_at <= opens_at:
        raise BadRequest(message("closes_before_opening"))


def _assign(
    assignment: Assignment, usernames: list[str] | None, departments: list[str] | None
) -> None:
    """Replace the lists that are given. A slip in a name is refused, or someone would be left out."""
    if usernames is not None:
        found = people.ids_by_username(usernames)
        if unknown := [username for username in usernames if username not in found]:
            raise BadRequest(message("assignees_unknown", usernames=", ".join(unknown[:20])))
        assignments.set_assignees(assignment.id, "person", found.values())
    if departments is not None:
        spelt = {known_spelling(" ".join(name.split())) for name in departments}
        if strays := spelt - people.departments().keys():
            raise BadRequest(message("departments_unknown", names=", ".join(sorted(strays)[:20])))
        assignments.set_assignees(assignment.id, "department", spelt)
    if not assignments.audience(assignment.id):
        raise BadRequest(message("nobody_assigned"))


def _shared_key_warnings(new: Assignment) -> list[str]:
    """Say where another assignment of the same exam may show someone the keys of one still to sit."""
    warnings: list[str] = []
    audience = set(assignments.audience(new.id))
    for other in assignments.of_exam(new.exam_id):
        is_other_ahead = rules.state_at(other, time.time()) != "closed"
        is_leak = _gives_away(other, new) or (is_other_ahead and _gives_away(new, other))
        if other.id == new.id or not is_leak:
            continue
        if both := audience.intersection(assignments.audience(other.id)):
            warnings.append(
                message("keys_shared", count=len(both), title=other.title, assignment_id=other.id)
            )
    return warnings


def _gives_away(shown: Assignment, sat: Assignment) -> bool:
    return not sat.practice and (shown.practice or shown.show_keys != "never")


def _save_with_new_ends(assignment: Assignment) -> None:
    """Move the end of each attempt that is still open. None can end earlier than now."""
    assignment.save()
    now = time.time()
    for attempt in attempts.of_assignment(assignment.id):
        if attempt.is_open_at(now):
            end = rules.end_of_attempt(assignment, attempt.started_at)
            attempts.set_end(attempt.id, None if end is None else max(end, now))
    attempts.close_overdue(now)
