import pytest

from ragq.pipelines.grading.objective import grade
from ragq.pipelines.grading.records import Answer

OPTIONS = {
    "options": [
        {"key": key, "content": text}
        for key, text in zip("ABCD", ("red", "blue", "green", "grey"), strict=True)
    ]
}


def mark(type_, key, said, partial_credit=False, stem="题目"):
    content = {"stem": stem, "answer": key, "data": OPTIONS if "choice" in type_ else None}
    answer = Answer(
        question_id="q",
        question_type=type_,
        question_content=content,
        student_answer=said,
        max_score=4,
    )
    return grade(answer, partial_credit)


@pytest.mark.parametrize(
    ("type_", "key", "right", "wrong"),
    [
        (
            "single_choice",
            "B",
            ["b", "Ｂ", "B.", "(b)", "选B", "blue", "B. blue", ["B"]],
            ["A", "AB", "red", "", None, ":"],
        ),
        (
            "multiple_choice",
            ["A", "C"],
            ["AC", "C,A", "A、C", "a and c", ["c", "Ａ"]],
            ["A", "ABC", []],
        ),
        (
            "true_false",
            True,
            ["对", "√", "T", "true", True, "正确。"],
            ["错", "×", "不对", False, ""],
        ),
        ("true_false", "F", [False, "no", "不正确"], [True, None]),
        (
            "fill_blank",
            [["12"]],
            ["１２", "12", "十二", ["twelve"], 12, "12.0"],
            ["-12", "1.2", "1 2", "120", ""],
        ),
        (
            "fill_blank",
            [["1,200"], ["People Team"]],
            [["1200", "the people team"], "一千二百；People Team"],
            [["", ""]],
        ),
        ("fill_blank", [["C++"]], ["c++"], ["C", "C#"]),
    ],
)
def test_ordinary_spellings(type_, key, right, wrong):
    results = [mark(type_, key, said) for said in right + wrong]
    assert [each.score for each in results] == [4] * len(right) + [0] * len(wrong)
    assert {each.grading_status for each in results} == {"success"}


def test_details_are_those_of_the_task_api():
    expected = {
        "correct": False,
        "student_answer": "A",
        "correct_answer": "B",
        "feedback": "正确答案: B",
    }
    assert mark("single_choice", "B", "A").details == expected
    assert (
        mark("single_choice", "B", "A", stem="Which colour?").details["feedback"]
        == "Correct answer: B"
    )


def test_partial_credit():
    assert [mark("multiple_choice", ["A", "C"], said, True).score for said in ("A", "AB")] == [2, 0]
    assert mark("fill_blank", [["1"], ["2"]], ["1", "3"]).score == 2


def test_an_unclear_answer_goes_to_review_and_a_bad_key_fails():
    assert mark("true_false", True, "perhaps").grading_status == "needs_review"
    failed = mark("single_choice", "Z", "A")
    assert (failed.grading_status, failed.score) == ("failed", None)
