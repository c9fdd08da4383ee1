"""Excel workbooks."""

import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ragq.language import language_of
from ragq.questions import cells
from ragq.questions.given import Data
from ragq.questions.question import Question

Cell = str | float | bool | None
_WIDEST_COLUMN_PIXELS = 420
_QUESTION_HEADER = """number id type marks stem options answer explanation source scoring_points
    keywords difficulty keep_order source_trace""".split()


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
    """Write a workbook that has a row for each question. `imports/sheet.py` reads it back."""
    rows = (_row(number, question) for number, question in enumerate(questions, 1))
    return workbook(Worksheet("Questions", _QUESTION_HEADER, rows))


def _row(number: int, question: Question) -> list[Cell]:
    content, trace = question.content, question.source_trace
    data = content.data or Data()
    return [
        number,
        question.question_id,
        question.question_type,
        question.max_score,
        content.stem,
        cells.write_options(content.options),
        content.key_for_sheet(language_of(content.stem)),
        content.explanation,
        trace.citation,
        cells.write_points(data.scoring_points),
        cells.write_items(data.keywords),
        question.difficulty,
        "yes" if data.keep_order else "",
        trace.model_dump_json() if trace.sources else "",
    ]
