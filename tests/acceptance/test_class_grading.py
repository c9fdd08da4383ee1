"""A trainer grades a class from a workbook, finds a wrong key, and marks the class again."""

from datetime import date, time

import openpyxl

QUESTIONS = [
    {"question_type": "true_false", "content": {"stem": "仓库内可以吸烟。", "answer": True}},
    {"question_type": "fill_blank", "content": {"stem": "早班___开始。", "answer": "9:00"}},
    {"question_type": "fill_blank", "content": {"stem": "自___起施行。", "answer": "2024年3月1日"}},
]


def test_a_class_from_a_workbook_to_its_corrected_scores(shared_service, tmp_path):
    service = shared_service
    exam = service.post("/exams", title="安全", collections=["hr"], questions=QUESTIONS)
    book = openpyxl.Workbook()
    book.active.append(["请在第二张表中作答"])
    answers = book.create_sheet("答题")
    answers.append(["序号", "姓名", "工号", "部门", "第1题", "第2题", "第3题"])
    answers.append([1, "学员甲", "007", "仓储部", "对", time(9), date(2024, 3, 1)])
    answers.append([2, "学员乙", "008", "财务部", "错", "九点半", "2024/3/1"])
    answers.append([None, "平均", None, None, 1, 2, 4])
    book.save(tmp_path / "class.xlsx")

    graded = service.cli("grade", "sheet", exam["exam_id"], tmp_path / "class.xlsx")
    assert graded.returncode == 0 and "平均" in graded.stdout + graded.stderr
    (grading,) = service.get("/gradings", exam_id=exam["exam_id"])["gradings"]
    grading_id, wrong_key = grading["grading_id"], exam["questions"][0]["question_id"]
    again = service.cli("grade", "remark", grading_id, "--answer", wrong_key, "错")
    moved = [line.split() for line in again.stdout.splitlines() if "学员" in line]
    assert [(row[0], float(row[-2]), float(row[-1])) for row in moved] == [
        ("学员甲", 10, 8),
        ("学员乙", 4, 6),
    ]

    service.cli("grade", "export", grading_id, tmp_path / "scores.xlsx")
    _, *rows = openpyxl.load_workbook(tmp_path / "scores.xlsx")["Students"].values
    assert [(row[1], *row[-3:]) for row in rows] == [
        (8, "学员甲", "007", "仓储部"),
        (6, "学员乙", "008", "财务部"),
    ]
