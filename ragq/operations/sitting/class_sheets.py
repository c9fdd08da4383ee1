"""Taking the answers of an exam that was sat on paper into its assignment's results."""

import time
from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel

from ragq.errors import BadRequest, TooLarge
from ragq.language import fold, message, squeeze
from ragq.operations.access import Caller
from ragq.operations.data_files import read_data_file
from ragq.operations.sitting.hand_ins import HandIns
from ragq.operations.uploads import IncomingFile
from ragq.pipelines.grading.records import MAX_ANSWERS, GivenAnswer, StudentDetails
from ragq.pipelines.grading.sheets import read_class
from ragq.readers.blocks import Limits
from ragq.readers.sheets import read_worksheets
from ragq.store import assignments, attempts, people
from ragq.store.attempts import Attempt, Place
from ragq.store.database import db, new_id
from ragq.store.people import Identity

_NO_ACCOUNT = "paper "
"""Starts the made-up id of a student who is not among the people."""


class PaperOutcome(BaseModel):
    student: str
    """As the sheet has them."""
    username: str | None
    """Null if they have no account. Their result is kept all the same."""
    outcome: Literal["added", "replaced", "unchanged", "absent"]
    attempt_id: str | None


class ClassReport(BaseModel):
    students: list[PaperOutcome]
    skipped_rows: list[str]
    """The labels of the rows that are no students, such as "Total"."""


class ClassSheets:
    def __init__(self, hand_ins: HandIns, limits: Limits) -> None:
        self._hand_ins = hand_ins
        self._limits = limits

    def take_in(self, caller: Caller, assignment_id: str, file: IncomingFile) -> ClassReport:
        """Store each row as a handed-in attempt. It replaces that student's row of an earlier sheet."""
        assignments.get(assignment_id, caller.collections)
        question_ids = [row.question_id for row in assignments.questions(assignment_id)]
        found = read_class(read_data_file(file, read_worksheets, self._limits), question_ids)
        if len(found.answers) > MAX_ANSWERS:
            count = len(found.answers)
            raise TooLarge(message("answer_count_out_of_range", most=MAX_ANSWERS, count=count))
        answers_of: dict[str, list[GivenAnswer]] = defaultdict(list)
        for answer in found.answers:
            answers_of[answer.student].append(answer)
        roll = _Roll(assignments.audience(assignment_id), people.identities())
        # Everyone is identified first, so that a sheet which is refused stores nothing.
        sitters = {label: roll.identify(answers[0]) for label, answers in answers_of.items()}
        students = [
            self._store(assignment_id, sitters[label], answers)
            for label, answers in answers_of.items()
        ]
        return ClassReport(students=students, skipped_rows=found.skipped_rows)

    def _store(
        self, assignment_id: str, sitter: Identity, given: Sequence[GivenAnswer]
    ) -> PaperOutcome:
        username = None if sitter.id.startswith(_NO_ACCOUNT) else sitter.username
        report = PaperOutcome(
            student=given[0].student, username=username, outcome="absent", attempt_id=None
        )
        answers = [each.student_answer for each in given]
        if not any(answers):
            return report
        now = time.time()
        attempt = Attempt(new_id(), assignment_id, sitter, on_paper=True, started_at=now)
        with db.atomic():
            own = attempts.of_person(assignment_id, sitter.id)
            earlier = next((each for each in own if each.on_paper), None)
            if earlier and [slot.answer for slot in attempts.slots(earlier)] == answers:
                report.outcome, report.attempt_id = "unchanged", earlier.id
                return report
            if earlier:
                attempts.remove(earlier.id)
            paper = [Place(number, None) for number in range(1, len(answers) + 1)]
            attempts.create(attempt._replace(handed_in_at=now), paper, answers)
        self._hand_ins.grade(attempt.id)
        report.outcome, report.attempt_id = "replaced" if earlier else "added", attempt.id
        return report


class _Roll:
    """Finds the person whom each row of a sheet stands for."""

    def __init__(self, assigned: Sequence[Identity], everyone: Sequence[Identity]) -> None:
        self._assigned = set(assigned)
        self._by_username = {fold(person.username): person for person in everyone}
        self._by_name: dict[str, list[Identity]] = defaultdict(list)
        for person in everyone:
            self._by_name[squeeze(person.name)].append(person)
        self._label_of: dict[str, str] = {}

    def identify(self, answer: GivenAnswer) -> Identity:
        label = answer.student
        details = answer.student_details or StudentDetails()
        stranger = Identity(
            _NO_ACCOUNT + fold(label), details.number, details.name or label, details.department
        )
        sitter = self._by_number(details) or self._named(label, details) or stranger
        if (first := self._label_of.setdefault(sitter.id, label)) != label:
            raise BadRequest(message("class_person_twice", first=first, second=label))
        return sitter

    def _by_number(self, details: StudentDetails) -> Identity | None:
        person = self._by_username.get(fold(details.number))
        namesakes = self._by_name.get(squeeze(details.name), [])
        if person and namesakes and person not in namesakes:
            # A slip in the number would give this paper, and its result, to someone else.
            names = {"number": details.number, "name": details.name, "owner": person.name}
            raise BadRequest(message("class_number_of_another", **names))
        return person

    def _named(self, label: str, details: StudentDetails) -> Identity | None:
        """Match by name. Those who are not assigned the exam need their department to match too."""
        department = squeeze(details.department)
        namesakes = self._by_name.get(squeeze(details.name), []) if details.name else []
        in_department = [p for p in namesakes if department and squeeze(p.department) == department]
        assigned = [person for person in in_department or namesakes if person in self._assigned]
        candidates = assigned or in_department
        if len(candidates) > 1:
            usernames = ", ".join(person.username for person in candidates)
            raise BadRequest(message("class_name_ambiguous", student=label, usernames=usernames))
        return candidates[0] if candidates else self._by_username.get(fold(details.name))
