"""A spreadsheet with a row for each question, as `exports/excel.py` writes it or as people type it."""

import re
import zipfile
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

from pydantic import ValidationError

from ragq.errors import BadRequest
from ragq.language import fold, message, squeeze
from ragq.questions import cells, spelling
from ragq.questions.given import Data, Option
from ragq.questions.imports.records import Imported, Remark
from ragq.questions.question import NewQuestion, Question, SourceTrace
from ragq.questions.registry import CONTENT_TYPES
from ragq.readers.blocks import Limits, tidy
from ragq.readers.columns import records_of
from ragq.readers.sheets import read_worksheets

_OPTION_KEYS = "ABCDEFGH"
_HEADINGS = {
    "type": "type question_type 题型 类型 题目类型".split(),
    "stem": "stem question_text 题干 题目内容 question 题目 问题".split(),
    "options": "options choices 选项".split(),
    "answer": "answer correct_answer key 答案 正确答案 参考答案 标准答案".split(),
    "marks": "marks mark max_score score points 分值 分数".split(),
    "explanation": "explanation 解析 答案解析".split(),
    "scoring_points": "scoring_points 得分点 评分要点".split(),
    "keywords": "keywords 关键词".split(),
    "difficulty": "difficulty 难度".split(),
    "keep_order": ["keep_order"],
    "source_trace": ["source_trace"],
} | {key: [f"option_{key}", f"选项{key}", key] for key in _OPTION_KEYS}
_OTHER_TYPE_NAMES = {
    "single_choice": "single 单项选择".split(),
    "multiple_choice": "multiple multiple_answer multiple_response 多项选择 不定项选择".split(),
    "true_false": "tf 是非 对错".split(),
    "fill_blank": "fill_in_the_blank fill_in blank cloze".split(),
    "subjective": "essay written written_answer 问答 论述 主观".split(),
}
_NEEDED = {"type", "stem", "answer"}
# A comma before three digits may part thousands, so it is not read as a decimal sign.
_MARKS = re.compile(r"(\d+(?:\.\d+|,\d\d?)?|\.\d+)(e[+-]?\d\d?)? ?(?:分|marks?|points?)?")


def read_question_sheets(path: Path, limits: Limits) -> Imported:
    imported = Imported()
    sheets = read_worksheets(path, limits)
    tables = [records_of(sheet, _HEADINGS, _NEEDED.issubset) for sheet in sheets]
    if not any(tables):
        raise BadRequest(message("import_no_columns", header=", ".join(sheets[0].header)))
    as_typed = _texts_as_typed(path)
    for sheet, table in zip(sheets, tables, strict=True):
        if table is None:
            reason = message("import_worksheet_unused")
            imported.skipped.append(Remark(number=0, name=sheet.name, reason=reason))
            continue
        for record in table.records:
            row = {field: as_typed.get(cell, cell) for field, cell in record.cells.items()}
            with imported.reading(record.row, row["stem"]):
                imported.questions.append(_question(row))
    return imported


def _texts_as_typed(path: Path) -> dict[str, str]:
    """Map each tidied text of a workbook to the original, whose empty lines and indents matter here."""
    with (
        suppress(zipfile.BadZipFile, KeyError, ElementTree.ParseError),
        zipfile.ZipFile(path) as book,
    ):
        items = ElementTree.fromstring(book.read("xl/sharedStrings.xml"))
        texts = (
            item.findtext("{*}t", "").replace("\N{NO-BREAK SPACE}", " ").strip() for item in items
        )
        # Only spacing is brought back, and not the invisible characters that tidying removes.
        return {tidy(text): text for text in texts if text and tidy(text).split() == text.split()}
    return {}


def _question(row: dict[str, str]) -> Question:
    if not row["stem"]:
        raise BadRequest(message("import_row_no_stem"))
    type_name = _type_name(row["type"])
    data = Data(
        options=_options(row),
        keep_order=bool(spelling.truth(row.get("keep_order", ""))),
        scoring_points=cells.read_points(row.get("scoring_points", "")),
        keywords=cells.read_items(row.get("keywords", "")),
    )
    difficulty = row.get("difficulty", "")
    fields = {
        "question_type": type_name,
        "max_score": _marks(row.get("marks", "")),
        "difficulty": difficulty if re.fullmatch("[1-5]", difficulty) else None,
        "content": {
            "stem": row["stem"],
            "data": data,
            "answer": CONTENT_TYPES[type_name].key_from_sheet(row["answer"], row["stem"]),
            "explanation": row.get("explanation", ""),
        },
    }
    return NewQuestion.model_validate(fields).checked(_source_trace(row.get("source_trace", "")))


def _type_name(cell: str) -> str:
    """Read a type's name in the API, its heading on a paper, or what else people call it."""
    if not cell:
        raise BadRequest(message("import_row_no_type", types=", ".join(CONTENT_TYPES)))
    said = squeeze(cell).removesuffix("题")
    for name, content_type in CONTENT_TYPES.items():
        names = [name, *content_type.headings, *_OTHER_TYPE_NAMES.get(name, [])]
        if said in {squeeze(each).removesuffix("题") for each in names}:
            return name
    raise BadRequest(message("import_type_unknown", type=cell, types=", ".join(CONTENT_TYPES)))


def _options(row: dict[str, str]) -> list[Option]:
    """Read the options from their one cell, or from a column for each."""
    if row.get("options"):
        return cells.read_options(row["options"])
    return [Option(key=key, content=row[key]) for key in _OPTION_KEYS if row.get(key)]


def _marks(cell: str) -> float | None:
    if not cell:
        return None
    if found := _MARKS.fullmatch(fold(cell)):
        return float(found[1].replace(",", ".") + (found[2] or ""))
    raise BadRequest(message("import_not_a_number", text=cell))


def _source_trace(cell: str) -> SourceTrace | None:
    """A question is still good without its source, so a damaged trace is dropped."""
    with suppress(ValidationError):
        return SourceTrace.model_validate_json(cell)
    return None
