"""Excel workbooks."""

import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ragq.language import language_of
from ragq.questions.question import Question

Cell = str | float | bool | None
_WIDEST_COLUMN_PIXELS = 420


@dataclass(frozen=True)
class Worksheet:
    name: str
    header: Sequence[str]
    rows: Iterable[Sequence[Cell]]


def workbook(*worksheets: Worksheet) -> bytes:
    import xlsxwriter

    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        bold = book.add_format({"bold": True})
        for worksheet in worksheets:
            sheet = book.add_worksheet(worksheet.name)
            # Left to itself, `write` would make formulas and links of people's text.
            sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
            sheet.write_row(0, 0, worksheet.header, bold)
            sheet.freeze_panes(1, 0)
            for number, row in enumerate(worksheet.rows, 1):
                sheet.write_row(number, 0, row)
            sheet.autofit(_WIDEST_COLUMN_PIXELS)
    return file.getvalue()


def question_sheet(questions: Sequence[Question]) -> bytes:
    """Write a workbook that has a row for each question."""
    header = ["number", "id", "type", "marks", "stem", "options", "answer", "explanation", "source"]
    rows = (_row(number, question) for number, question in enumerate(questions, 1))
    return workbook(Worksheet("Questions", header, rows))


def _row(number: int, question: Question) -> list[Cell]:
    content = question.content
    return [
        number,
        question.question_id,
        question.question_type,
        question.max_score,
        content.stem,
        "\n".join(f"{option.key}. {option.content}" for option in content.options),
        content.shown_key(language_of(content.stem)),
        content.explanation,
        question.source_trace.citation,
    ]
