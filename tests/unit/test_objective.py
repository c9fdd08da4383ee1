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


@pytest.mark.parametrize(
    ("key", "same", "near", "wrong"),
    [
        (
            "5万元",
            ["五万元", "50000元", "¥50,000", "５万元。"],
            ["50000", "约5万元"],
            ["5元", "5万美元"],
        ),
        (
            "9:00",
            ["09:00", "09:00:00", "上午九点", 0.375, "1899-12-30 09:00:00"],
            ["21:00"],
            ["9:30"],
        ),
        ("8:30", ["8点半", "half past eight"], ["8.30"], ["8点"]),
        (
            "2024年3月1日",
            ["2024-03-01", "1 March 2024", "2024-03-01 00:00:00", 45352],
            ["3月1日"],
            ["2024-01-03", 45353],
        ),
        ("2024-02-01", ["2024/2/1"], ["01/02/2024", "02/01/2024"], ["13/02/2024"]),
        ("3.1", ["3.10", 3.1, "三点一"], ["3.1 kg"], ["31", "3.01"]),
        ("0.5", [".5", "1/2"], ["0,5"], ["5", "0,6"]),
        ("Python 3.1", ["python3.1"], ["Pyhton 3.1"], ["Python 3.10"]),
        ("10⁴", ["10^4", "10000"], [], ["104"]),
        ("90分钟", ["1.5小时", "一个半小时"], ["90"], ["90秒"]),
        ("3个工作日内", ["三个工作日内"], ["3个工作日"], ["5个工作日内"]),
        ("007", ["007"], ["7"], ["008"]),
        (
            "supervisor",
            ["the Supervisor"],
            ["supervsior", "supervisors", "shift supervisor"],
            ["12"],
        ),
        ("灭火器", ["滅火器"], ["灭火气", "干粉灭火器"], []),
    ],
)
def test_a_blank_is_the_same_a_near_miss_or_wrong(key, same, near, wrong):
    expected = [(4, "success")] * len(same) + [(0, "needs_review")] * len(near)
    expected += [(0, "success")] * len(wrong)
    results = [mark("fill_blank", key, said) for said in same + near + wrong]
    assert [(each.score, each.grading_status) for each in results] == expected


def test_the_stem_may_give_a_blank_its_unit():
    said = ["5", "5万元", "50000元", "5元"]
    assert [mark("fill_blank", "5", each, stem="上限为___万元。").score for each in said] == [
        4,
        4,
        4,
        0,
    ]


def test_a_key_with_text_after_it_picks_that_option_unless_the_text_is_another():
    assert mark("single_choice", "A", "A. 18").score == 4
    assert mark("multiple_choice", ["A", "C"], "A. red, C) greenish").score == 4
    assert mark("single_choice", "A", "A. blue").grading_status == "needs_review"
