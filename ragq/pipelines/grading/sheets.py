"""Read a class's answers from a workbook: a row for each student, a column for each question."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ragq.errors import BadRequest, Unreadable
from ragq.language import Message, fold, message
from ragq.pipelines.grading.records import GivenAnswer, StudentDetails
from ragq.readers.sheets import Sheet

_LONGEST_LABEL = 200
_QUESTION_HEADER = re.compile(
    r"(?:q|question|no|第|题目?|问题)?[ .#]*(\d{1,4})\s*(?:题.*|[.、:(].*)?", re.DOTALL
)
# The first pattern that a header matches says what its column holds.
_STUDENT_HEADERS = {
    "department": re.compile(
        r"\b(?:department|dept|team|division|class)\b|部门|科室|班级|班组|单位|车间"
    ),
    "number": re.compile(
        r"\bid\b|user ?name|(?:student|staff|employee|candidate|badge|payroll) ?(?:no\b|num|#|code|id)"
        r"|^number$|[工学考账]号|编号|用户名"
    ),
    "name": re.compile(r"name|student|candidate|employee|trainee|姓名|名字|学生|学员|考生|员工"),
}
_SERIAL_HEADER = re.compile(r"no\.?|#|序号|")
# "Max" and "Min" alone are left out, because they are also people's names.
_SUMMARY_LABEL = re.compile(
    r"(?:(?:grand|sub|class|team|overall) ?)?"
    r"(?:totals?|sum|average|avg|mean|median|maximum|minimum|highest|lowest)(?: (?:score|mark)s?)?"
    r"|(?:max|min|full) (?:score|mark)s?|answer key|correct answers?|key|pass rate"
    r"|(?:班级|全班|部门|总)?(?:合计|总计|小计|汇总|总分|平均(?:分|值|数|成绩)?|均分)"
    r"|最[高低]分?|满分|分值|(?:标准|正确|参考)?答案|(?:正确|得分|及格)率"
)
_NOTE_UNDER_HEADER = re.compile(r"[-–—/]+|\(?[\d.]+ ?(?:分|marks?|points?|pts)\)?")


@dataclass(frozen=True)
class ClassAnswers:
    answers: list[GivenAnswer]
    """Student by student, each in the order of the questions."""
    skipped_rows: list[str]
    """The labels of the rows that are no students, such as "Total"."""


@dataclass(frozen=True)
class _Layout:
    """Which columns of a worksheet hold what."""

    sheet: Sheet
    questions: dict[str, int]
    student: dict[int, str]
    """For each column that says who a student is, the field of StudentDetails that it fills."""
    others: list[int]


@dataclass(frozen=True)
class _StudentRow:
    label: str
    details: StudentDetails
    answers: dict[str, str]
    place: Message


def read_class(worksheets: Sequence[Sheet], question_ids: Sequence[str]) -> ClassAnswers:
    """Read the students of every worksheet that has a column for each question."""
    students: list[_StudentRow] = []
    skipped: list[str] = []
    for layout in _layouts(worksheets, question_ids):
        numbers = layout.sheet.row_numbers or range(2, len(layout.sheet.rows) + 2)
        for number, row in zip(numbers, layout.sheet.rows, strict=True):
            if label := _summary_label(layout, row) or _note_under_header(layout, row):
                skipped.append(label)
            else:
                students.append(_student_row(layout, row, number, len(students) + 1))
    if not students:
        raise BadRequest(message("class_no_students"))
    answers = [
        GivenAnswer(
            question_id=id_,
            student_answer=student.answers[id_],
            student=label,
            student_details=student.details,
        )
        for student, label in zip(students, _distinct_labels(students), strict=True)
        for id_ in question_ids
    ]
    return ClassAnswers(answers, list(dict.fromkeys(skipped)))


def _layouts(worksheets: Sequence[Sheet], question_ids: Sequence[str]) -> list[_Layout]:
    """Find the worksheets that hold answers, or say what is wrong with each."""
    layouts, faults = [], []
    for sheet in worksheets:
        try:
            layouts.append(_layout(sheet, question_ids))
        except BadRequest as error:
            faults.append((sheet, error.args[0]))
    if not layouts:
        # The worksheet with the most numbered columns is the one that was meant.
        sheet, fault = max(faults, key=lambda each: _numbered_columns(each[0]))
        if len(worksheets) > 1:
            names = ", ".join(each.name for each in worksheets)
            fault = message("class_not_found", worksheets=names, nearest=sheet.name, fault=fault)
        raise BadRequest(fault)
    for sheet, fault in faults:
        # Passing over a class whose header has a slip would lose its students without a word.
        has_students = any(_student_field(name) for name in sheet.header)
        if has_students and _numbered_columns(sheet) > len(question_ids) / 2:
            raise BadRequest(message("class_worksheet_fault", worksheet=sheet.name, fault=fault))
    return [layout for layout in layouts if layout.student] or layouts


def _numbered_columns(sheet: Sheet) -> int:
    return sum(bool(_QUESTION_HEADER.fullmatch(fold(name))) for name in sheet.header)


def _layout(sheet: Sheet, question_ids: Sequence[str]) -> _Layout:
    questions = _question_columns(sheet, question_ids)
    others = [column for column in range(len(sheet.header)) if column not in questions.values()]
    student = {
        column: field for column in others if (field := _student_field(sheet.header[column]))
    }
    if not {"name", "number"} & set(student.values()):
        unclaimed = [column for column in others if column not in student]
        headed = [
            each for each in unclaimed if not _SERIAL_HEADER.fullmatch(fold(sheet.header[each]))
        ]
        student |= dict.fromkeys((headed or unclaimed)[:1], "name")
    return _Layout(sheet, questions, dict(sorted(student.items())), others)


def _student_field(header: str) -> str | None:
    name = fold(header).replace("_", " ")
    return next(
        (field for field, pattern in _STUDENT_HEADERS.items() if pattern.search(name)), None
    )


def _question_columns(sheet: Sheet, question_ids: Sequence[str]) -> dict[str, int]:
    """Find each question's column, which is headed by its number or its id."""
    columns: dict[str, int] = {}
    for column, name in enumerate(sheet.header):
        question_id = name
        if name not in question_ids and (numbered := _QUESTION_HEADER.fullmatch(fold(name))):
            if not 1 <= int(numbered[1]) <= len(question_ids):
                count = len(question_ids)
                raise BadRequest(message("class_column_stray", column=name, count=count))
            question_id = question_ids[int(numbered[1]) - 1]
        if question_id in question_ids and columns.setdefault(question_id, column) != column:
            raise BadRequest(message("class_column_repeated", column=name))
    missing = [str(number) for number, id_ in enumerate(question_ids, 1) if id_ not in columns]
    if missing:
        raise BadRequest(message("class_columns_missing", numbers=", ".join(missing)))
    return columns


def _summary_label(layout: _Layout, row: list[str]) -> str | None:
    """Return the label of a row that sums up the class. A row that names someone has none."""

    def is_summary(column: int) -> bool:
        return bool(_SUMMARY_LABEL.fullmatch(re.sub(r"(?<![a-z]) +|[:.]", "", fold(row[column]))))

    naming = [column for column, field in layout.student.items() if field != "department"]
    # A total's row may count the students under their names, as "25" or "25人".
    if any(re.search(r"[^\W\d人名]", row[column]) and not is_summary(column) for column in naming):
        return None
    labelled = next(filter(is_summary, layout.others), None)
    if labelled is None or any(row[column] for column in naming if column < labelled):
        return None
    return row[labelled]


def _note_under_header(layout: _Layout, row: list[str]) -> str | None:
    """Return the first cell of a row that names nobody and has only marks, as "(2 marks)"."""
    filled = [cell for cell in row if cell]
    is_nameless = layout.student and not any(row[column] for column in layout.others)
    is_note = all(_NOTE_UNDER_HEADER.fullmatch(fold(cell)) for cell in filled)
    return filled[0] if filled and is_nameless and is_note else None


def _student_row(layout: _Layout, row: list[str], number: int, count: int) -> _StudentRow:
    """Read the row with this number on its worksheet, which holds the `count`th student."""
    named_width = max(column for column, name in enumerate(layout.sheet.header, 1) if name)
    if any(row[named_width:]):
        raise Unreadable(message("worksheet_row_too_long", start=row[0]))

    def cells(*fields: str) -> str:
        filled = (row[column] for column, field in layout.student.items() if field in fields)
        return " ".join(filter(None, filled))[:_LONGEST_LABEL]

    place = message("class_row", number=number)
    if layout.sheet.name:
        place = message("class_row_of_worksheet", number=number, worksheet=layout.sheet.name)
    return _StudentRow(
        label=cells("name", "number") or f"#{count}",
        details=StudentDetails(**{field: cells(field) for field in _STUDENT_HEADERS}),
        answers={id_: row[column] for id_, column in layout.questions.items()},
        place=place,
    )


def _distinct_labels(students: list[_StudentRow]) -> Iterator[str]:
    """Give each student a label of their own. Namesakes are told apart by their departments."""
    uses = Counter(student.label for student in students)
    places: dict[str, Message] = {}
    for student in students:
        label, details = student.label, student.details
        if uses[label] > 1 and details.department and not details.number:
            label = f"{label} ({details.department})"[:_LONGEST_LABEL]
        if label in places:
            rows = {"first": places[label], "second": student.place}
            raise BadRequest(message("class_student_repeated", student=label, **rows))
        places[label] = student.place
        yield label
