"""Assignments and attempts: the clock, what a sitter may see and when, corrections and results."""

import hashlib
import random
import sqlite3
import tarfile
import time
from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest

from ragq.errors import BadRequest, Conflict
from ragq.operations.access import LOCAL_ADMIN as ADMIN
from ragq.operations.access import Caller, Role
from ragq.operations.conversations import HistoryQuery
from ragq.operations.exam_editing import NewExam
from ragq.operations.gradings import GradingQuery, NewScore
from ragq.operations.people import NewPerson, PersonChange
from ragq.operations.searching import SearchedPage
from ragq.operations.sitting.assignments import AssignmentQuery, Removal
from ragq.operations.sitting.attempts import GivenAnswers, LastAnswers
from ragq.operations.sitting.results import ResultsQuery
from ragq.operations.sitting.review import QuestionCorrection
from ragq.operations.sitting.settings import AssignmentChange, NewAssignment
from ragq.pipelines.grading import marks
from ragq.store import attempts, exams, people
from ragq.store.tables import Grading
from tests.support.sitting import (
    QUESTIONS,
    RIGHT,
    WRONG,
    answers_for,
    choice,
    incoming,
    opened_app,
    plain,
)

OBJECTIVE = QUESTIONS[:4]
SOURCE = {
    "chunk_id": "c",
    "path": "hr/signs.pdf",
    "page": 2,
    "section": "",
    "snippet": "It is red.",
}


class Room:
    """An exam whose first question has a source, and a clock that the test moves."""

    def __init__(self, data, monkeypatch):
        self.app, self.now = opened_app(data), time.time()
        monkeypatch.setattr(time, "time", lambda: self.now)
        self.person = self.add("r1")

    def add(self, username, collections=None, **fields):
        self.app.people.add(
            ADMIN, NewPerson(username=username, **{"department": "Stores"} | fields)
        )
        return Caller(username, Role.READER, collections, people.identity_of(people.find(username)))

    def assign(self, questions=OBJECTIVE, **terms):
        self.questions = questions
        exam = self.app.exam_editing.create(ADMIN, NewExam(title="t", questions=questions))
        self.ids = [each.question_id for each in exam.questions]
        traced = exam.questions[0].model_dump() | {"source_trace": {"sources": [SOURCE]}}
        exams.update_question(self.ids[0], traced)
        new = NewAssignment(exam_id=exam.exam_id, **{"departments": ["Stores"]} | terms)
        self.id = self.app.assignments.create(ADMIN, new).assignment_id

    def later(self, seconds):
        return datetime.fromtimestamp(self.now + seconds)

    def start(self, who=None):
        self.now += 0.001
        return self.app.attempts.start(who or self.person, self.id)

    def save(self, paper, said, who=None):
        answers = answers_for(paper.model_dump()["questions"], said, self.questions)
        return self.save_as_given(paper, answers, who)

    def save_as_given(self, paper, answers, who=None):
        given = GivenAnswers(answers=answers)
        return self.app.attempts.save(who or self.person, paper.attempt_id, given)

    def hand_in(self, paper, who=None, **last):
        return self.app.attempts.hand_in(who or self.person, paper.attempt_id, LastAnswers(**last))

    def sit(self, said, who=None):
        self.save(paper := self.start(who), said, who)
        return self.hand_in(paper, who)

    def see(self, paper, who=None):
        return self.app.attempts.get(who or self.person, paper.attempt_id)

    def correct(self, number, **change):
        self.app.review.correct(ADMIN, self.id, self.ids[number], QuestionCorrection(**change))

    def results(self):
        found = self.app.results.get(ADMIN, self.id, ResultsQuery()).people
        return {each.username: (each.status, each.score, each.passed) for each in found}


@pytest.fixture
def room(tmp_path, monkeypatch):
    return Room(tmp_path, monkeypatch)


def test_the_window_and_the_time_limit(room):
    room.assign(opens_at=room.later(60), closes_at=room.later(1000), minutes=10, attempts=3)
    with pytest.raises(Conflict, match="opens at"):
        room.start()
    room.now += 60
    paper = room.start()
    room.now += 599
    assert room.save(paper, RIGHT[:1]).seconds_left == 1
    room.now += 1
    with pytest.raises(Conflict, match="Time is up"):
        room.save(paper, RIGHT)
    room.app.clock.tick()
    assert room.results() == {"r1": ("marked", 2, False)}
    assert room.hand_in(paper, answers={room.ids[2]: True}).score == 2

    second = room.start()
    assert second.seconds_left == 340
    room.app.assignments.change(ADMIN, room.id, AssignmentChange(closes_at=room.later(400)))
    room.now += 390
    room.save(second, RIGHT)
    room.now += 11
    assert room.see(second).score == 8 and room.results() == {"r1": ("marked", 8, True)}
    with pytest.raises(Conflict, match="closed at"):
        room.start()


def test_the_clock_grades_what_a_kill_or_a_full_queue_left_closed(room, tmp_path):
    room.assign(QUESTIONS)
    first, colleague = room.start(), room.add("r2")
    room.save(first, RIGHT)
    attempts.close(first.attempt_id, room.now)
    room.app = opened_app(tmp_path, max_queued_tasks=1)
    room.app.clock.tick()
    assert room.sit(RIGHT, colleague).status == "marking"
    assert room.results() == {"r1": ("marking", 8, None), "r2": ("marking", None, None)}
    opened_app(tmp_path).clock.tick()
    assert room.results()["r2"] == ("marking", 8, None)


def test_an_attempts_grading_cannot_be_deleted_from_under_it(room):
    room.assign()
    grading_id = attempts.find(room.sit(WRONG[:4]).attempt_id).grading_id
    room.app.gradings.override(ADMIN, grading_id, "0", NewScore(score=1))
    with pytest.raises(Conflict, match="attempt"):
        room.app.gradings.delete(ADMIN, grading_id)
    room.app.clock.tick()
    assert room.results() == {"r1": ("marked", 1, False)}


def test_a_bad_answer_is_refused_with_all_that_came_with_it(room):
    room.assign(shuffle=False)
    paper = room.start()
    room.save_as_given(paper, {room.ids[0]: "b", room.ids[2]: False})
    for bad in ({"other": "A"}, {room.ids[1]: ["A", "Z"]}):
        with pytest.raises(BadRequest, match="Nothing was saved"):
            room.save_as_given(paper, {room.ids[0]: "C"} | bad)
    assert room.see(paper).answers == {room.ids[0]: "b", room.ids[2]: False}
    room.save_as_given(paper, {room.ids[2]: None})
    assert room.hand_in(paper, answers={room.ids[1]: "CA"}).score == 4


def test_every_drawn_and_shuffled_paper_is_marked_by_what_it_showed(room):
    pick = random.Random(1)
    texts = ["w", "x", "y", "z"]
    questions = [choice("single_choice", f"Q{n}", "A", *texts, marks=n) for n in range(1, 7)]
    questions += [choice("multiple_choice", "M", "AB", *texts, marks=7)]
    questions += [
        choice("single_choice", "Fixed", "A", "w", "x", "y", "None of the above", marks=8)
    ]
    room.assign(questions, draw=5, attempts=30)
    orders, keys_of_w, asked = set(), set(), set()
    for _ in range(30):
        said = [pick.choice("wx") for _ in range(6)] + [pick.sample("wxy", 2), pick.choice("wx")]
        paper = room.sit(said)
        earned = [
            each.max_score
            for each in paper.questions
            if said[int(each.max_score) - 1] in ("w", ["w", "x"], ["x", "w"])
        ]
        assert (len(paper.questions), paper.score) == (5, sum(earned))
        assert paper.max_score == sum(each.max_score for each in paper.questions)
        orders.add(tuple(each.stem for each in paper.questions))
        for question in paper.questions:
            asked.add(question.stem)
            assert [option.key for option in question.options] == list("ABCD")
            key = next(option.key for option in question.options if option.content == "w")
            assert question.stem != "Fixed" or key == "A"
            keys_of_w.add(key)
    assert len(orders) > 20 and len(asked) == 8 and keys_of_w == set("ABCD")


@pytest.mark.parametrize(
    ("show_keys", "expected"),
    [("never", "-----"), ("after_close", "----K"), ("after_hand_in", "---KK")],
)
def test_keys_wait_for_their_time(room, show_keys, expected):
    def shown(paper):
        listed = room.app.assignments.listing(room.person, AssignmentQuery())
        one = room.app.assignments.get(room.person, room.id)
        text = "".join(each.model_dump_json() for each in (room.see(paper), listed, one))
        return "K" if any(secret in text for secret in ("Monday", "dense", "It is red")) else "-"

    room.assign(show_keys=show_keys, attempts=2)
    first = room.start()
    assert room.save(first, WRONG).feedback is None
    seen = shown(first) + shown(room.hand_in(first))
    second = room.start()
    seen += shown(first)
    room.hand_in(second)
    seen += shown(first)
    room.app.assignments.close(ADMIN, room.id)
    assert seen + shown(first) == expected
    assert room.see(first, ADMIN).feedback


def test_practice_shows_each_key_after_its_answer_and_only_sources_that_may_be_read(room):
    room.assign(practice=True)
    paper = room.start()
    assert paper.feedback == room.save_as_given(paper, {room.ids[0]: " "}).feedback == {}
    ((question_id, feedback),) = room.save(paper, WRONG[:1]).feedback.items()
    assert {question_id: feedback.answer} == answers_for(paper.model_dump()["questions"], RIGHT[:1])
    assert (feedback.correct, feedback.sources[0].link) == (False, "/documents/hr/signs.pdf#page=2")
    assert room.save(paper, WRONG[:1]).saved == 1
    with pytest.raises(Conflict, match="seen the key"):
        room.save(paper, RIGHT)
    assert list(room.see(paper).feedback) == [question_id]
    (blanks,) = room.save(paper, [None, None, None, ["7", "Friday"]]).feedback.values()
    assert (blanks.score, blanks.correct) == (1.5, False)
    assert [each.snippet for each in room.hand_in(paper).to_reread] == ["It is red."]
    outsider = room.add("r2", collections=["sales"])
    assert "It is red" not in room.sit(WRONG, outsider).model_dump_json()


def test_a_correction_reaches_marked_open_and_later_attempts_and_spares_a_trainers_mark(room):
    room.assign()
    sitting, late, reviewed = room.add("r2"), room.add("r3"), room.add("r4")
    room.sit(RIGHT)
    room.save(open_paper := room.start(sitting), WRONG, sitting)
    paper = room.sit(WRONG, reviewed)
    room.app.review.set_mark(ADMIN, paper.attempt_id, room.ids[0], NewScore(score=1))
    for bad in ({"answer": "E"}, {"scoring_points": [{"point": "x"}]}, {}):
        with pytest.raises(BadRequest):
            room.correct(0, **bad)
    room.correct(0, answer="A")
    room.correct(3, void=True)
    room.hand_in(open_paper, sitting)
    assert len(room.sit(RIGHT, late).questions) == 3
    assert [each[1] for each in room.results().values()] == [3, 2, 3, 1]
    assert room.results()["r1"] == ("marked", 3, True)
    room.correct(3, void=False)
    assert [each[1] for each in room.results().values()] == [6, 2, 3, 1]


def test_a_correction_cut_short_or_racing_a_hand_in_is_not_lost(room, monkeypatch):
    def die(*_):
        raise SystemExit

    room.assign()
    room.sit(RIGHT)
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(room.app.corrections, "replace_marks", die)
        room.correct(2, answer=False)
    assert room.results() == {"r1": ("marking", 8, None)}
    room.app.clock.tick()
    assert room.results() == {"r1": ("marked", 7, True)}

    def correct_meanwhile(mark):
        monkeypatch.setattr(marks, "as_row", as_row)
        room.correct(0, answer="A")
        return as_row(mark)

    as_row = marks.as_row
    monkeypatch.setattr(marks, "as_row", correct_meanwhile)
    assert room.sit(RIGHT, room.add("r2")).score == 5


def test_new_scoring_points_send_written_answers_back_to_be_marked(room):
    room.assign(QUESTIONS)
    paper = room.sit(RIGHT)
    room.correct(4, scoring_points=[{"point": "Tell the supervisor."}])
    (*_, mark) = sorted(
        marks.of_grading(attempts.find(paper.attempt_id).grading_id),
        key=lambda m: m.answer.question_id,
    )
    assert [each.point for each in mark.answer.question_content.data.scoring_points] == [
        "Tell the supervisor."
    ]
    assert room.results() == {"r1": ("marking", 8, None)}
    room.correct(4, void=True)
    assert room.results() == {"r1": ("marked", 8, True)}


def test_a_score_on_the_pass_mark_passes(room):
    room.assign([plain("true_false", f"Q{n}", True, 0.7) for n in range(10)], pass_mark=30)
    assert room.sit([True] * 3).passed


def test_results_follow_people_and_outlive_them(room):
    room.assign(attempts=2)
    room.sit(RIGHT)
    assert not room.sit(WRONG).passed
    room.add("joiner")
    room.add("leaver")
    room.app.people.change(ADMIN, "leaver", PersonChange(disabled=True))
    room.app.people.remove(ADMIN, "r1")
    assert room.results() == {"joiner": ("not_started", None, None), "r1": ("marked", 8, True)}
    first, *_ = room.app.results.get(ADMIN, room.id, ResultsQuery()).questions
    assert (first.answers, first.full_marks, first.difficulty) == (1, 1, 1)
    with pytest.raises(Conflict, match="2 attempts"):
        room.app.assignments.delete(ADMIN, room.id, Removal())
    room.app.assignments.delete(ADMIN, room.id, Removal(force=True))
    assert Grading.select().count() == 0


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ({"departments": []}, "someone to sit"),
        ({"departments": ["Stores", "Sails"]}, "Sails"),
        ({"people": ["r1", "r9"]}, "r9"),
        ({"draw": 5}, "only 4"),
        ({"closes_at": "2001-01-01"}, "has passed"),
        ({"opens_at": "2901-01-02", "closes_at": "2901-01-01"}, "later than"),
    ],
)
def test_an_assignment_that_could_not_be_sat_is_refused(room, terms, cause):
    with pytest.raises(BadRequest, match=cause):
        room.assign(**terms)
    assert room.app.assignments.listing(ADMIN, AssignmentQuery()).total == 0


def test_a_class_sheet_finds_its_people_and_can_be_sent_again(room):
    def take_in(*rows):
        sheet = incoming("class.csv", "\n".join(["工号,姓名,1,2,3,4", *rows]))
        return [
            each.outcome for each in room.app.class_sheets.take_in(ADMIN, room.id, sheet).students
        ]

    room.add("r2", name="Packer")
    room.add("r3", name="Packer")
    room.assign()
    with pytest.raises(BadRequest, match="r2, r3"):
        take_in("R1,,B,AC,T,7;Mon", ",Packer,B,,,")
    with pytest.raises(BadRequest, match="belongs to r1"):
        take_in("r1,Packer,B,,,")
    assert take_in("R1,,B,AC,T,7;Mon", "r2,Packer,B,,,", "r3,Packer,,,,") == [
        "added",
        "added",
        "absent",
    ]
    assert take_in("R1,,B,AC,T,7;Mon", "r2,Packer,B,AC,T,") == ["unchanged", "replaced"]
    assert [each[1] for each in room.results().values()] == [8, 5, None]
    with pytest.raises(Conflict, match="no attempt left"):
        room.start()


def test_a_trainer_is_told_when_one_assignment_gives_away_another(room):
    def warnings(**terms):
        exam_id = room.ids[0].rpartition("-")[0]
        return room.app.assignments.create(ADMIN, NewAssignment(exam_id=exam_id, **terms)).warnings

    room.assign(show_keys="never")
    room.add("r2", department="Finance")
    assert warnings(people=["r2"], practice=True) == []
    (warning,) = warnings(people=["r1"], practice=True)
    assert room.id in warning


def test_a_format_1_folder_keeps_its_keys_and_its_exam_can_be_sat(tmp_path, monkeypatch):
    with tarfile.open(Path(__file__).parents[1] / "acceptance/format-1.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    key = "ragq_" + "a" * 48
    digest = hashlib.sha256(key.encode()).hexdigest()
    with closing(sqlite3.connect(tmp_path / "state/ragq.sqlite3")) as old, old:
        old.execute("INSERT INTO api_key VALUES ('t', ?, 'editor', '[\"hr\"]', 0, 0)", [digest])
        old.execute("UPDATE conversation SET owner = ?", [f"key t {digest[:8]}"])

    room = Room(tmp_path, monkeypatch)
    app, trainer = room.app, room.app.keys.holder(key)
    assert app.conversations.listing(trainer, HistoryQuery()).total == 1
    assert app.gradings.listing(trainer, GradingQuery()).total == 1
    (exam,) = app.exams.listing(trainer, SearchedPage()).exams
    new = NewAssignment(exam_id=exam.exam_id, people=["r1"], shuffle=False)
    room.id = app.assignments.create(trainer, new).assignment_id
    first = (paper := room.start()).questions[0]
    assert room.hand_in(paper, answers={first.question_id: "seven"}).score == first.max_score
