"""Paging, searching and filtering the lists of exams, assignments, results and marks."""

import random

import pytest

from ragq.operations.access import LOCAL_ADMIN as ADMIN
from ragq.operations.access import Caller, Role
from ragq.operations.exam_editing import NewExam, QuestionQuery
from ragq.operations.gradings import GradingParts, GradingQuery, MarkQuery, NewScore
from ragq.operations.people import PeopleQuery
from ragq.operations.searching import SearchedPage
from ragq.operations.sitting import papers
from ragq.operations.sitting.assignments import AssignmentQuery
from ragq.operations.sitting.results import ResultsQuery
from ragq.operations.sitting.review import ReviewQuery
from ragq.operations.sitting.settings import AssignmentChange
from ragq.pipelines.grading import marks
from ragq.store import attempts, results
from tests.integration.test_attempts import OBJECTIVE, Room
from tests.support.sitting import RIGHT, WRONG, incoming

NEAR_MISS = [*RIGHT[:3], ["7", "Mondey"]]


@pytest.fixture
def room(tmp_path, monkeypatch):
    return Room(tmp_path, monkeypatch)


def test_exams_and_their_questions_are_searched_and_paged(room):
    for title in ("Fire safety", "消防安全", "Food safety"):
        room.now += 1
        exam = room.app.exam_editing.create(ADMIN, NewExam(title=title, questions=OBJECTIVE))

    def titles(**query):
        found = room.app.exams.listing(ADMIN, SearchedPage(**query))
        return [each.title for each in found.exams], found.total

    assert titles(q="SAFETY", limit=1, offset=1) == (["Fire safety"], 2)
    assert titles(q="safety ｆｏｏｄ") == (["Food safety"], 1)
    assert titles(q="消防") == (["消防安全"], 1)
    assert titles(q="%") == ([], 0)
    search = room.app.exam_editing.search
    assert search(ADMIN, QuestionQuery(q="metals")).total == 3
    assert search(ADMIN, QuestionQuery(exam_id=exam.exam_id)).total == 4
    outsider = Caller("outsider", Role.EDITOR, ("other",))
    assert search(outsider, QuestionQuery(exam_id=exam.exam_id)).total == 0


def test_results_list_the_people_asked_for_and_sum_up_everyone(room):
    sitters = [room.add(f"r{number}", department="Sales") for number in (2, 3, 4)]
    room.assign(departments=["Stores", "Sales"], attempts=2)
    room.sit(WRONG)
    room.sit(RIGHT)
    room.sit(WRONG, sitters[0])
    room.sit(NEAR_MISS, sitters[1])

    def listed(**query):
        found = room.app.results.get(ADMIN, room.id, ResultsQuery(**query))
        assert found.summary.people == 4 and found.distribution == [1, *[0] * 8, 1]
        return [each.username for each in found.people], found.total

    assert listed(department="Sales", limit=2, offset=1) == (["r3", "r4"], 3)
    assert listed(status="not_started") == (["r4"], 1)
    assert listed(passed=False) == (["r2"], 1)
    assert listed(q="STORES") == (["r1"], 1)
    assignment = room.app.assignments.get(ADMIN, room.id)
    assert dict(assignment.progress) == {"people": 4, "handed_in": 3, "to_review": 1}
    assert [question.to_review for question in assignment.questions] == [0, 0, 0, 1]
    assert room.app.assignments.get(room.person, room.id).progress is None
    answers = room.app.review.answers_to(ADMIN, room.id, room.ids[0], ReviewQuery(all=True, q="r1"))
    assert answers.total == 2
    assert room.app.people.listing(ADMIN, PeopleQuery(q="sales", role="reader")).total == 3
    assert room.app.people.listing(ADMIN, PeopleQuery(role="admin")).total == 0


def test_assignments_are_filtered_and_their_limits_can_be_taken_away(room):
    room.add("r2", department="Sales")
    room.assign(title="Sales only", departments=["Sales"], opens_at=room.later(60))
    room.assign(title="Stock", minutes=5, closes_at=room.later(600))
    trainer = Caller("r1", Role.EDITOR, None, room.person.person)

    def titles(**query):
        found = room.app.assignments.listing(trainer, AssignmentQuery(**query))
        return {each.title for each in found.assignments}

    assert titles() == {"Sales only", "Stock"}
    assert titles(own=True) == titles(state="open") == titles(q="stock") == {"Stock"}
    assert room.app.assignments.listing(room.person, AssignmentQuery(own=False)).total == 0
    paper = room.start()
    room.app.assignments.change(ADMIN, room.id, AssignmentChange(clear=["minutes", "closes_at"]))
    assert paper.seconds_left == 300 and room.see(paper).seconds_left is None


def test_the_marks_of_a_class_sheet_are_paged_and_kept_apart_from_attempts(room):
    room.assign()
    room.sit(RIGHT)
    gradings, exam_id = room.app.gradings, room.app.assignments.get(ADMIN, room.id).exam_id
    sheet = "name,department,1,2,3,4\n学员甲,Stores,B,AC,T,7;Mon\nTrainee B,Sales,maybe,AC,F,7;Mon"
    grading_id = gradings.grade_sheet(ADMIN, exam_id, incoming("class.csv", sheet), None).task_id

    assert gradings.listing(ADMIN, GradingQuery(q="t")).total == 2
    assert gradings.listing(ADMIN, GradingQuery(q="another")).total == 0
    (listed,) = gradings.listing(ADMIN, GradingQuery(attempts=False)).gradings
    assert (listed.grading_id, listed.exam_title) == (grading_id, "t")

    def positions(**query):
        found = gradings.list_marks(ADMIN, grading_id, MarkQuery(**query))
        return [mark.position for mark in found.marks], found.total

    assert positions(limit=3, offset=6) == ([6, 7], 8)
    assert positions(question_id=room.ids[1]) == ([1, 5], 2)
    assert positions(q="学员", question_id=room.ids[1]) == ([1], 1)
    assert positions(q="sales", limit=1) == ([4], 4)
    assert positions(waiting=True) == ([4], 1)
    totals = gradings.get(ADMIN, grading_id, GradingParts(marks=False))
    assert totals.marks == [] and [each.score for each in totals.students] == [8, 5]


@pytest.mark.parametrize("seed", range(3))
def test_an_attempts_kept_sums_are_those_of_its_marks_whatever_happens(room, seed):
    pick = random.Random(seed)
    room.assign(attempts=100, draw=3)
    room.start(room.add("still-sitting"))

    def override():
        attempt = pick.choice([each for each in attempts.of_assignment(room.id) if each.grading_id])
        mark = pick.choice(
            [m for m in marks.of_grading(attempt.grading_id) if not m.answer.is_void]
        )
        room.app.review.set_mark(ADMIN, attempt.id, mark.answer.question_id, NewScore(score=0.5))

    steps = [
        lambda: room.sit(pick.choice([RIGHT, WRONG, NEAR_MISS])),
        lambda: room.correct(pick.choice([2, 3]), void=pick.random() < 0.5),
        lambda: room.correct(0, answer=pick.choice("AB")),
        override,
    ]
    for step in [steps[0], *pick.choices(steps, k=15)]:
        step()
        kept = results.attempt_tallies(room.id)
        for attempt in attempts.of_assignment(room.id):
            tally = kept[attempt.id]
            counted = [slot for slot in papers.slots_of(attempt) if not slot.void]
            assert tally.max_score == sum(slot.question.max_score for slot in counted)
            if attempt.grading_id:
                made = [mark.result for mark in marks.of_grading(attempt.grading_id)]
                statuses = [each.grading_status for each in made]
                assert tally.score == sum(each.score or 0 for each in made)
                assert tally.to_review == statuses.count("needs_review")
                assert tally.unmarked == statuses.count("pending")
