import pytest

from ragq.errors import BadRequest, Unreadable
from ragq.pipelines.grading.sheets import read_class
from ragq.readers.sheets import Sheet

QUESTIONS = ["a", "b"]


def sheet(*lines, name=""):
    header, *rows = [line.split(",") for line in lines]
    return Sheet(header, rows, name)


def students(*worksheets):
    answers = read_class(worksheets, QUESTIONS).answers
    return {each.student: tuple(dict(each.student_details).values()) for each in answers}


def test_columns_are_found_by_number_or_id_in_any_order():
    found = read_class([sheet("工号,姓名,第2题,a,备注", "7,甲,x,y,")], QUESTIONS).answers
    assert [(each.student, each.question_id, each.student_answer) for each in found] == [
        ("7 甲", "a", "y"),
        ("7 甲", "b", "x"),
    ]


@pytest.mark.parametrize(
    "header",
    [
        "序号,员工姓名,员工编号,所在部门,1,2",
        "No.,Student name,Student ID,Department name,Q1,Q2",
        "#,Name,Staff no.,Dept,Q1 (2 marks),Question 2",
    ],
)
def test_name_number_and_department_are_kept_apart(header):
    assert students(sheet(header, "1,甲,007,仓储,x,y")) == {"甲 007": ("甲", "007", "仓储")}


def test_rows_that_sum_up_the_class_are_not_students():
    rows = ["1,Max,,x,y", "2,平均,E2,x,y", "3,Total Lee,,x,y"]
    summaries = [
        ",Total,,3,3",
        "合 计,3人,,3,3",
        ",平均分：,,1,1",
        "Average,,,1,1",
        ",标准答案,,x,y",
    ]
    found = read_class([sheet("No,Name,ID,1,2", *rows, *summaries)], QUESTIONS)
    assert [each.student for each in found.answers[::2]] == ["Max", "平均 E2", "Total Lee"]
    assert found.skipped_rows == ["Total", "合 计", "平均分：", "Average", "标准答案"]


def test_a_row_of_marks_under_the_header_is_no_student_but_a_nameless_paper_is():
    found = read_class([sheet("Name,1,2", ",（2分）,3 marks", "甲,x,y", ",x,y")], QUESTIONS)
    assert [each.student for each in found.answers[::2]] == ["甲", "#2"]
    assert found.skipped_rows == ["（2分）"]


def test_every_worksheet_with_answers_is_read_and_others_are_passed_over():
    notes, key = sheet("Read me", "Fill in the next tab"), sheet("1,2", "x,y")
    found = students(notes, sheet("Name,1,2", "甲,x,y"), key, sheet("Name,1,2", "乙,x,y"))
    assert list(found) == ["甲", "乙"]


def test_namesakes_are_told_apart_by_department():
    found = students(sheet("姓名,部门,1,2", "甲,仓储,x,y", "甲,财务,x,y"))
    assert list(found) == ["甲 (仓储)", "甲 (财务)"]


@pytest.mark.parametrize(
    ("worksheets", "cause"),
    [
        ([sheet("Name,1", "甲,x")], "no column for question 2"),
        ([sheet("Name,1,2,3", "甲,x,y,z")], "names no question"),
        ([sheet("Name,1,2", "甲,x,y", "甲,x,y")], "two rows: row 2 and row 3"),
        ([sheet("Name,1,2", "Total,1,1")], "no students"),
        ([sheet("Name,1,2,", "甲,x,y,z")], "more cells"),
        (
            [sheet("Hello", name="Cover"), sheet("Name,1", "甲,x", name="Marks")],
            "Cover, Marks.*In Marks.*question 2",
        ),
        (
            [sheet("Name,1,2", "甲,x,y", name="A"), sheet("Name,1,1", "乙,x,y", name="B")],
            "worksheet B.*repeats",
        ),
    ],
)
def test_a_sheet_that_cannot_be_read_says_why_and_where(worksheets, cause):
    with pytest.raises((BadRequest, Unreadable), match=cause):
        read_class(worksheets, QUESTIONS)
