"""Word documents: the paper that students sit, and its key."""

import io
from collections.abc import Callable, Sequence
from itertools import groupby

from ragq.language import Language, language_of
from ragq.questions.fill_blank import BLANK
from ragq.questions.moodle import xml_safe
from ragq.questions.question import Question


def word_paper(title: str, questions: Sequence[Question]) -> bytes:
    language = _language(questions)
    total = sum(question.max_score for question in questions)
    document = _Document(title, language)
    document.add_line(language.message("paper_header", line="_" * 14, total=f"{total:g}"))
    document.add_questions(questions, lambda question: question.content.paper_lines(language))
    return document.saved()


def word_key(title: str, questions: Sequence[Question]) -> bytes:
    language = _language(questions)

    def lines(question: Question) -> list[str]:
        return [*question.content.key_lines(language), question.source_trace.citation]

    document = _Document(language.message("key_title", title=title), language)
    document.add_questions(questions, lines)
    return document.saved()


def _language(questions: Sequence[Question]) -> Language:
    return language_of(" ".join(question.content.stem for question in questions))


class _Document:
    """An A4 document of numbered questions, under a heading for each type."""

    def __init__(self, title: str, language: Language) -> None:
        from docx import Document
        from docx.oxml.ns import qn
        from docx.shared import Cm, Pt

        self.language = language
        self.docx = Document()
        self.docx.core_properties.author = "ragq"
        self.docx.core_properties.comments = ""
        self.docx.sections[0].page_width = Cm(21)
        self.docx.sections[0].page_height = Cm(29.7)
        normal = self.docx.styles["Normal"]
        normal.font.name = "Calibri"
        normal.element.rPr.rFonts.set(qn("w:eastAsia"), "宋体")
        normal.paragraph_format.space_after = Pt(3)
        self.docx.add_heading(xml_safe(title), 0)

    def add_line(self, text: str) -> None:
        self.docx.add_paragraph(text)

    def add_questions(
        self, questions: Sequence[Question], lines_of: Callable[[Question], list[str]]
    ) -> None:
        numbered = enumerate(questions, 1)
        for headings, section in groupby(numbered, key=lambda each: each[1].content.headings):
            heading = self.docx.add_heading(headings.in_language(self.language), 2)
            heading.paragraph_format.keep_with_next = True
            for number, question in section:
                self._add_question(number, question, lines_of(question))

    def _add_question(self, number: int, question: Question, lines: list[str]) -> None:
        from docx.shared import Cm, Pt

        stem = question.content.stem.replace(BLANK, BLANK * 3)  # Leave room for handwriting.
        marks = self.language.message("paper_marks", marks=f"{question.max_score:g}")
        paragraph = self.docx.add_paragraph(xml_safe(f"{number}. {stem}{marks}"))
        paragraph.paragraph_format.space_before = Pt(10)
        for line in filter(None, lines):
            paragraph.paragraph_format.keep_with_next = True  # A question stays on one page.
            paragraph = self.docx.add_paragraph(xml_safe(line))
            paragraph.paragraph_format.left_indent = Cm(0.8)

    def saved(self) -> bytes:
        file = io.BytesIO()
        self.docx.save(file)
        return file.getvalue()
