"""An exam or its marks as a file: Word, Moodle XML, Excel."""

import io
import re
from collections.abc import Iterable, Sequence
from html import escape
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from ragq.language import is_chinese
from ragq.pipelines.grading.objective import shown
from ragq.pipelines.grading.records import Mark
from ragq.pipelines.grading.sheets import question_statistics, student_totals
from ragq.pipelines.questions import BLANK, Question

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_SECTIONS = {
    "single_choice": ("单选题", "Choose one"),
    "multiple_choice": ("多选题", "Choose all that apply"),
    "true_false": ("判断题", "True or false"),
    "fill_blank": ("填空题", "Fill in the blanks"),
    "subjective": ("简答题", "Written answers"),
}


def _clean(text: str) -> str:
    return _NOT_XML.sub("", text)


def _source(question: Question) -> str:
    trace = question.source_trace
    return ", ".join([trace.document_name, *(f"p. {page}" for page in trace.page_numbers)])


def word(title: str, questions: Sequence[Question], *, key: bool) -> bytes:
    """The paper that students sit, or its key."""
    from docx import Document
    from docx.oxml.ns import qn
    from docx.shared import Cm, Pt

    chinese = is_chinese(" ".join(question.content.stem for question in questions))
    document = Document()
    total = sum(question.max_score for question in questions)
    document.core_properties.author, document.core_properties.comments = "ragq", ""
    document.sections[0].page_width = Cm(21)
    document.sections[0].page_height = Cm(29.7)
    normal = document.styles["Normal"]
    normal.font.name, normal.paragraph_format.space_after = "Calibri", Pt(3)
    normal.element.rPr.rFonts.set(qn("w:eastAsia"), "宋体")
    document.add_heading(
        _clean(title) + (("：参考答案" if chinese else ": answer key") if key else ""), 0
    )
    if not key:
        line = (
            "姓名：{0}    日期：{0}    得分：______ / {1:g}"
            if chinese
            else "Name: {0}    Date: {0}    Score: ______ / {1:g}"
        )
        document.add_paragraph(line.format("_" * 14, total))
    section = None
    for number, question in enumerate(questions, 1):
        content = question.content
        if section != (section := question.question_type):
            heading = document.add_heading(_SECTIONS[section][not chinese], 2)
            heading.paragraph_format.keep_with_next = True
        marks = f"（{question.max_score:g}分）" if chinese else f" ({question.max_score:g} marks)"
        lines = [f"{option.key}. {option.content}" for option in content.options]
        if key:
            lines = [("答案：" if chinese else "Answer: ") + shown(content.answer, chinese)]
            lines += [content.explanation] * (section != "subjective") + [_source(question)]
        elif section == "true_false":
            lines = ["☐ 对    ☐ 错" if chinese else "☐ True    ☐ False"]
        elif section == "subjective":
            lines = [("\n" + "_" * 60) * 5]
        stem = document.add_paragraph(
            _clean(f"{number}. {content.stem.replace(BLANK, BLANK * 3)}{marks}")
        )
        stem.paragraph_format.space_before, previous = Pt(10), stem
        for text in filter(None, lines):
            previous.paragraph_format.keep_with_next = True
            previous = document.add_paragraph(_clean(text))
            previous.paragraph_format.left_indent = Cm(0.8)
    document.save(out := io.BytesIO())
    return out.getvalue()


def moodle(questions: Sequence[Question]) -> bytes:
    quiz = Element("quiz")
    for question in questions:
        content, type_ = question.content, question.question_type
        kinds = {"true_false": "truefalse", "fill_blank": "cloze", "subjective": "essay"}
        node = SubElement(quiz, "question", type=kinds.get(type_, "multichoice"))
        SubElement(SubElement(node, "name"), "text").text = question.question_id
        stem = _cloze(question) if type_ == "fill_blank" else _html(content.stem)
        _rich(node, "questiontext", stem)
        _rich(node, "generalfeedback", _html(content.explanation))
        SubElement(node, "defaultgrade").text = f"{question.max_score:g}"
        if type_ == "true_false":
            for truth in (True, False):
                answer = SubElement(
                    node, "answer", fraction="100" if truth == content.answer else "0"
                )
                SubElement(answer, "text").text = str(truth).lower()
        elif type_ == "subjective":
            SubElement(node, "responseformat").text = "editor"
            _rich(node, "graderinfo", _html(str(content.answer)))
        elif content.options:
            is_single = type_ == "single_choice"
            right = [content.answer] if is_single else content.answer
            for name, value in (
                ("single", str(is_single).lower()),
                ("shuffleanswers", "1"),
                ("answernumbering", "ABCD"),
            ):
                SubElement(node, name).text = value
            for option in content.options:
                share = 100 / len(right) if option.key in right else 0 if is_single else -100
                _rich(node, "answer", _html(option.content), fraction=f"{round(share, 5):.7g}")
    ElementTree.indent(quiz)
    return bytes(ElementTree.tostring(quiz, encoding="UTF-8", xml_declaration=True))


def _html(text: str) -> str:
    return escape(_clean(text), quote=False).replace("\n", "<br>").replace("{", "&#123;")


def _rich(parent: Element, tag: str, html: str, **attributes: str) -> None:
    SubElement(SubElement(parent, tag, attributes, format="html"), "text").text = html


def _cloze(question: Question) -> str:
    """Moodle adds up a cloze question's marks from its blanks, each a whole number."""
    blanks = question.content.answer
    weight = max(1, round(question.max_score / len(blanks)))
    text = _html(question.content.stem)
    for accepted in blanks:
        answers = "~".join(
            "=" + re.sub(r"([}#~*])", r"\\\1", escape(_clean(each), False)) for each in accepted
        )
        before, _, after = re.sub("_{3,}", BLANK, text).partition(BLANK)
        text = f"{before}{{{weight}:SHORTANSWER:{answers}}}{after}"
    return text


def question_sheet(questions: Sequence[Question]) -> bytes:
    rows = (
        [
            *(number, each.question_id, each.question_type, each.max_score, each.content.stem),
            "\n".join(f"{option.key}. {option.content}" for option in each.content.options),
            *(
                shown(each.content.answer, is_chinese(each.content.stem)),
                each.content.explanation,
                _source(each),
            ),
        ]
        for number, each in enumerate(questions, 1)
    )
    return _workbook(
        Questions=("number id type marks stem options answer explanation source", rows)
    )


def score_sheet(marks: Sequence[Mark]) -> bytes:
    answers = (
        [
            a.student,
            a.question_id,
            _typed(a.student_answer),
            r.score,
            r.max_score,
            r.grading_status,
            r.reason,
        ]
        for a, r in ((mark.answer, mark.result) for mark in marks)
    )
    return _workbook(
        Students=(
            "student score max_score provisional",
            (dict(t).values() for t in student_totals(marks)),
        ),
        Questions=(
            "id stem answers difficulty discrimination",
            (dict(s).values() for s in question_statistics(marks)),
        ),
        Answers=("student question answer score max_score status reason", answers),
    )


def _typed(answer: object) -> str:
    if isinstance(answer, list):
        return "; ".join(map(_typed, answer))
    return "" if answer is None else str(answer)


def _workbook(**sheets: tuple[str, Iterable[Iterable[Any]]]) -> bytes:
    import xlsxwriter

    with xlsxwriter.Workbook(out := io.BytesIO(), {"in_memory": True}) as book:
        bold = book.add_format({"bold": True})
        for name, (header, rows) in sheets.items():
            sheet = book.add_worksheet(name)
            # Left to itself, `write` would make formulas and links of people's text.
            sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
            sheet.write_row(0, 0, header.split(), bold)
            sheet.freeze_panes(1, 0)
            for number, row in enumerate(rows, 1):
                sheet.write_row(number, 0, row)
            sheet.autofit(420)
    return out.getvalue()
