import pytest

from ragq.errors import BadRequest, NotFound
from ragq.operations.access import LOCAL_ADMIN
from ragq.operations.corrections import RemarkRequest
from ragq.operations.gradings import NewScore
from ragq.pipelines.grading import marks
from ragq.questions import QuestionChange
from ragq.store import gradings
from tests.support.files import written_answer

OPTIONS = {"options": [{"key": key, "content": key * 2} for key in "ABC"]}


def choice(student, said):
    return {
        "question_id": "q",
        "question_type": "single_choice",
        "question_content": {"stem": "Which?", "data": OPTIONS, "answer": "A"},
        "student": student,
        "student_answer": said,
    }


def start_remark(box, grading_id, **request):
    return box.app.corrections.remark(LOCAL_ADMIN, grading_id, RemarkRequest(**request))


def moved(box, grading_id, **request):
    result = box.finish(start_remark(box, grading_id, **request))
    return {each["student"]: (each["before"], each["after"]) for each in result["moved"]}


def scores(grading_id):
    return [(mark.result.score, mark.result.max_score) for mark in marks.of_grading(grading_id)]


@pytest.fixture
def graded(box):
    given = {"s1": "A", "s2": "B", "s3": "C", "s4": "C"}
    grading_id = box.grade(*(choice(*each) for each in given.items()))["grading_id"]
    box.app.gradings.override(LOCAL_ADMIN, grading_id, "3", NewScore(score=1))
    return grading_id


def test_a_corrected_key_moves_totals_and_keeps_overrides(box, graded):
    assert moved(box, graded, questions={"q": {"answer": "b"}}) == {"s1": (2, 0), "s2": (0, 2)}
    assert scores(graded) == [(0, 2), (2, 2), (0, 2), (1, 2)]
    assert moved(box, graded) == {}


def test_a_void_question_counts_for_nothing_and_can_be_brought_back(box, graded):
    assert moved(box, graded, questions={"q": {"void": True}}) == {"s1": (2, 0), "s4": (1, 0)}
    assert scores(graded) == [(0, 0)] * 4
    moved(box, graded, questions={"q": {"void": False}})
    assert scores(graded) == [(2, 2), (0, 2), (0, 2), (1, 2)]


@pytest.mark.parametrize(
    "request_",
    [
        {"questions": {"q": {"answer": "Z"}}},
        {"questions": {"q": {"scoring_points": [{"point": "x"}]}}},
        {"questions": {"q": {"answer": "B"}, "other": {"void": True}}},
        {"from_exam": True},
    ],
)
def test_a_correction_that_does_not_fit_changes_nothing(box, graded, request_):
    before = marks.of_grading(graded)
    with pytest.raises((BadRequest, NotFound)):
        start_remark(box, graded, **request_)
    assert marks.of_grading(graded) == before


def test_corrected_scoring_points_mark_written_answers_again(box):
    texts = {"s1": "Turn off the power.", "s2": "Call the landlord."}
    question = {"stem": "What do you do about a leak?", "reference": "Turn off the power."}
    answers = [
        written_answer(text, **question) | {"question_id": "q", "student": student}
        for student, text in texts.items()
    ]
    grading_id = box.grade(*answers)["grading_id"]
    stale = marks.as_row(marks.of_grading(grading_id)[0])
    points = [{"point": "Turn off the power.", "weight": 3}, {"point": "Call the landlord."}]
    task_id = start_remark(box, grading_id, questions={"q": {"scoring_points": points}})
    # A task that was already marking by the old key must not store what it found.
    gradings.save_if_unchanged(grading_id, 0, stale.data, stale)
    after = [each["after"] for each in box.finish(task_id)["moved"]]
    assert after == [7.5, 2.5]


def test_editing_an_exam_changes_no_mark_until_the_grading_is_marked_again(handbooks):
    box = handbooks
    exam = box.exam("hr/handbook.md", {"true_false": 1})
    (question,) = exam["questions"]
    key, question_id = question["content"]["answer"], question["question_id"]
    grading_id = box.grade({"question_id": question_id, "student_answer": key})["grading_id"]
    change = QuestionChange(content={"answer": not key})
    box.app.exams.edit_question(LOCAL_ADMIN, exam["exam_id"], question_id, change)
    assert moved(box, grading_id) == {}
    assert moved(box, grading_id, from_exam=True) == {"": (2, 0)}
