"""An assignment's results: by person, by department and by question."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean

from pydantic import BaseModel, Field

from ragq.operations.access import Caller
from ragq.operations.people import MAX_PEOPLE_LISTED
from ragq.operations.searching import SearchedPage
from ragq.operations.sitting import standing
from ragq.questions import Question
from ragq.questions.exports.excel import Cell, Worksheet, workbook
from ragq.shapes import ExportedFile, timestamp
from ragq.store import assignments, attempts, people, results
from ragq.store.assignments import Assignment, QuestionRow
from ragq.store.attempts import Attempt
from ragq.store.results import QuestionTally, Tally

_BANDS = 10


class ResultsQuery(SearchedPage):
    """Chooses the `people` that are listed. Every sum is over everyone."""

    limit: int = Field(MAX_PEOPLE_LISTED, ge=1, le=MAX_PEOPLE_LISTED)
    department: str | None = None
    status: standing.Status | None = None
    passed: bool | None = None

    def selects(self, person: "PersonResult") -> bool:
        return (
            self.department in (None, person.department)
            and self.status in (None, person.status)
            and self.passed in (None, person.passed)
            and self.matches(person.username, person.name, person.department)
        )


class PersonResult(BaseModel):
    username: str
    """Empty for a student on a class sheet who has no account and no number."""
    name: str
    department: str
    status: standing.Status
    score: float | None
    max_score: float | None
    percent: float | None
    passed: bool | None
    attempts: int
    handed_in_at: str | None
    on_paper: bool
    attempt_id: str | None
    """The attempt that counts, which is the best."""
    attempt_ids: list[str]


class GroupResult(BaseModel):
    people: int
    not_started: int
    open: int
    marking: int
    review: int
    marked: int
    passed: int
    failed: int
    pass_rate: float | None
    """The percentage who passed, of those whose result is final."""
    mean_percent: float | None
    """Of the same people."""


class DepartmentResult(GroupResult):
    department: str


class QuestionResult(BaseModel):
    number: int
    question_id: str
    question_type: str
    stem: str
    max_score: float
    void: bool
    answers: int
    """How many of the attempts that count have a mark for it."""
    full_marks: int
    difficulty: float | None
    """The mean share of its marks that they earned: higher is easier."""
    to_review: int
    """In all attempts."""


class ResultsView(BaseModel):
    assignment_id: str
    title: str
    pass_mark: float
    summary: GroupResult
    distribution: list[int]
    """How many final results lie in each tenth of the marks. The last includes full marks."""
    people: list[PersonResult]
    total: int
    """How many people match the query."""
    departments: list[DepartmentResult]
    questions: list[QuestionResult]


class Results:
    def get(self, caller: Caller, assignment_id: str, query: ResultsQuery) -> ResultsView:
        """Report on everyone who is to sit the assignment or has sat it."""
        assignment = assignments.get(assignment_id, caller.collections)
        attempts.close_overdue(time.time())
        # Attempts are read first: one that is graded in between then shows as still being marked.
        sat = attempts.of_assignment(assignment_id)
        tallies = results.attempt_tallies(assignment_id)
        everyone = _people(assignment, sat, tallies)
        by_department = defaultdict(list)
        for person in everyone:
            by_department[person.department].append(person)
        selected = [person for person in everyone if query.selects(person)]
        return ResultsView(
            assignment_id=assignment_id,
            title=assignment.title,
            pass_mark=assignment.pass_mark,
            summary=_group(everyone),
            distribution=_distribution(everyone),
            people=selected[query.span],
            total=len(selected),
            departments=[
                DepartmentResult(department=name, **dict(_group(members)))
                for name, members in by_department.items()
            ],
            questions=_questions(assignment_id, everyone),
        )

    def export(self, caller: Caller, assignment_id: str) -> ExportedFile:
        """Write the results as a workbook, with each person's mark for each question."""
        view = self.get(caller, assignment_id, ResultsQuery())
        fields = [name for name in PersonResult.model_fields if not name.startswith("attempt_")]
        numbers = [question.number for question in view.questions if not question.void]
        marks_header = ["username", "name", "department", *map(str, numbers)]
        content = workbook(
            _worksheet("People", view.people, fields),
            _worksheet("Departments", view.departments, ["department", *GroupResult.model_fields]),
            _worksheet("Questions", view.questions, list(QuestionResult.model_fields)),
            Worksheet("Marks", marks_header, _mark_rows(view.people, numbers)),
        )
        return ExportedFile(f"{view.title}-results.xlsx", content)


def _people(
    assignment: Assignment, sat: Sequence[Attempt], tallies: dict[str, Tally]
) -> list[PersonResult]:
    attempts_of: dict[str, list[Attempt]] = defaultdict(list)
    for attempt in sat:
        attempts_of[attempt.sitter.id].append(attempt)
    # People are shown as they are now, or as they were if their account is gone.
    identities = {attempt.sitter.id: attempt.sitter for attempt in sat}
    for person in [*people.identities(attempts_of), *assignments.audience(assignment.id)]:
        identities[person.id] = person
    found = []
    for person in sorted(identities.values(), key=lambda p: (p.department, p.username, p.name)):
        own = attempts_of[person.id]
        stands = standing.of_person(own, tallies, assignment.pass_mark)
        best = next((attempt for attempt in own if attempt.id == stands.attempt_id), None)
        found.append(
            PersonResult(
                username=person.username,
                name=person.name,
                department=person.department,
                status=stands.status,
                score=stands.score,
                max_score=stands.max_score,
                percent=stands.shown_percent,
                passed=stands.passed,
                attempts=len(own),
                handed_in_at=timestamp(best.handed_in_at) if best and best.handed_in_at else None,
                on_paper=best is not None and best.on_paper,
                attempt_id=stands.attempt_id,
                attempt_ids=[attempt.id for attempt in own],
            )
        )
    return found


def _group(members: Sequence[PersonResult]) -> GroupResult:
    statuses = Counter(person.status for person in members)
    final = [person for person in members if person.passed is not None]
    passed = sum(bool(person.passed) for person in final)
    return GroupResult(
        people=len(members),
        not_started=statuses["not_started"],
        open=statuses["open"],
        marking=statuses["marking"],
        review=statuses["review"],
        marked=statuses["marked"],
        passed=passed,
        failed=len(final) - passed,
        pass_rate=round(100 * passed / len(final), 1) if final else None,
        mean_percent=round(fmean(person.percent or 0 for person in final), 1) if final else None,
    )


def _distribution(everyone: Sequence[PersonResult]) -> list[int]:
    final = (person.percent or 0 for person in everyone if person.passed is not None)
    counts = Counter(min(int(percent * _BANDS / 100), _BANDS - 1) for percent in final)
    return [counts[band] for band in range(_BANDS)]


def _questions(assignment_id: str, everyone: Sequence[PersonResult]) -> list[QuestionResult]:
    sums = results.question_tallies(person.attempt_id for person in everyone if person.attempt_id)
    waiting = results.review_counts(assignment_id)
    return [
        _question(row, sums.get(row.number), waiting.get(row.number, 0))
        for row in assignments.questions(assignment_id)
    ]


def _question(row: QuestionRow, sums: QuestionTally | None, to_review: int) -> QuestionResult:
    question = Question.model_validate_json(row.data)
    if sums is None or row.void:
        sums = QuestionTally(marked=0, score=0, full_marks=0)
    possible = sums.marked * row.max_score
    return QuestionResult(
        number=row.number,
        question_id=row.question_id,
        question_type=question.question_type,
        stem=question.content.stem,
        max_score=row.max_score,
        void=row.void,
        answers=sums.marked,
        full_marks=sums.full_marks,
        difficulty=round(sums.score / possible, 3) if possible else None,
        to_review=to_review,
    )


def _worksheet(name: str, records: Sequence[BaseModel], fields: list[str]) -> Worksheet:
    return Worksheet(name, fields, ([getattr(each, field) for field in fields] for each in records))


def _mark_rows(everyone: Sequence[PersonResult], numbers: list[int]) -> Iterator[list[Cell]]:
    for person in everyone:
        if person.attempt_id and person.score is not None:
            scores = results.scores(person.attempt_id)
            yield [person.username, person.name, person.department, *map(scores.get, numbers)]
