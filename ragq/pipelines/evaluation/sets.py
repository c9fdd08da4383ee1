"""Evaluation sets: JSON Lines, a spreadsheet, or a BEIR folder."""

import csv
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PurePath
from typing import Annotated, Any

from pydantic import AfterValidator, AliasChoices, BeforeValidator, Field, ValidationError

from ragq.errors import BadRequest, Unreadable, explain
from ragq.language import message, squeeze
from ragq.questions.spelling import truth
from ragq.readers.blocks import Limits
from ragq.readers.columns import Headings, Records, records_of
from ragq.readers.sheets import SHEET_FORMATS, Sheet, read_worksheets
from ragq.readers.text import decode
from ragq.shapes import Input, Name, QuestionText

UNANSWERABLE = "unanswerable"
# What each field of a query may be called in a sheet. Case, spaces and underscores do not matter.
_HEADINGS: Headings = {
    "query": ("query", "question", "questions", "问题", "查询", "提问", "用户问题", "测试问题"),
    "query_id": ("query_id", "id", "question id", "no", "number", "编号", "序号", "问题编号"),
    "history": ("history", "earlier questions", "历史", "历史问题", "上文"),
    "expected_doc_ids": (
        *("expected_doc_ids", "documents", "document", "expected documents", "expected document"),
        *("files", "file", "file name", "source", "sources", "source document"),
        *("文档", "期望文档", "预期文档", "相关文档", "来源文档", "文档名称", "文档名"),
        *("文件", "文件名", "来源", "出处"),
    ),
    "expected_doc_ids_nice": ("expected_doc_ids_nice", "optional documents", "可选文档"),
    "any_of": ("any_of", "任一文档"),
    "evidence": ("evidence", "quotations", "证据", "原文", "依据"),
    "answers": ("answers", "accepted answers", "可接受答案"),
    "ground_truth": (
        *("ground_truth", "reference", "reference answer", "expected answer", "answer"),
        *("标准答案", "参考答案", "期望答案", "预期答案", "正确答案", "答案"),
    ),
    "kind": ("kind", "type", "category", "类型", "类别", "分类", "问题类型"),
    "intent_l1": ("intent_l1", "domain", "一级意图", "领域"),
    "intent_l2": ("intent_l2", "intent", "二级意图", "意图"),
    "difficulty": ("difficulty", "难度"),
    "requires_rag": ("requires_rag", "needs documents", "需要检索", "是否需要检索"),
    "origin": ("origin",),
    "notes": ("notes", "note", "comments", "comment", "remarks", "备注", "说明"),  # not read
}


def _as_list(value: Any) -> Any:
    """In a spreadsheet's cell, a list is JSON or has separators."""
    if not isinstance(value, str):
        return value
    with suppress(ValueError):
        if isinstance(parsed := json.loads(value), list):
            return parsed
    return [part for each in re.split(r"[,，;；、|\n]", value) if (part := each.strip())]


def _as_texts(value: Any) -> Any:
    """A cell with one sentence is not split at its commas."""
    if isinstance(value, str) and not value.startswith("["):
        return value.splitlines()
    return _as_list(value)


def _as_spellings(value: Any) -> Any:
    """A flat list is the spellings of one answer."""
    listed = _as_texts(value)
    is_flat = isinstance(listed, list) and not any(isinstance(each, list) for each in listed)
    return [listed] if is_flat and listed else listed


def _as_truth(value: Any) -> Any:
    return value if truth(value) is None else truth(value)


def _as_kind(label: str) -> str:
    return UNANSWERABLE if squeeze(label) in (UNANSWERABLE, "无法回答") else label


def _or(*names: str, **field: Any) -> Any:
    return Field(validation_alias=AliasChoices(*names), **field)


Ids = Annotated[list[str], BeforeValidator(_as_list)]
Texts = Annotated[list[str], BeforeValidator(_as_texts)]


class Query(Input):
    query_id: Name = _or("query_id", "id")
    query: QuestionText = _or("query", "question")
    history: Texts = []
    """Earlier questions, to be asked first in the same conversation."""
    expected_doc_ids: Ids = _or("expected_doc_ids", "documents", default=[])
    any_of: Ids = []
    """Documents of which the evidence needs one."""
    evidence: Texts = []
    """Quotations that the evidence needs, all of them."""
    answers: Annotated[list[list[str]], BeforeValidator(_as_spellings)] = []
    """A right answer holds one spelling from every list."""
    kind: Annotated[str, AfterValidator(_as_kind)] = ""
    expected_doc_ids_nice: Ids = []
    grades: dict[str, int] = {}
    """For nDCG: how relevant each expected document is. 1 where not given."""
    intent_l1: str = ""
    intent_l2: str = ""
    difficulty: str = ""
    requires_rag: Annotated[bool, BeforeValidator(_as_truth)] = True
    ground_truth: str = _or("ground_truth", "reference", default="")
    origin: str = ""

    @property
    def is_answerable(self) -> bool:
        return self.kind != UNANSWERABLE


def is_sheet(file_name: str) -> bool:
    return PurePath(file_name).suffix.lower() in SHEET_FORMATS


def load_set(path: Path, limits: Limits) -> list[Query]:
    if path.is_dir():
        return checked(_beir(path))
    if is_sheet(path.name):
        return checked(_sheet_queries(read_worksheets(path, limits)))
    return checked(_query(row, place) for place, row in _json_lines(path))


def checked(queries: Iterable[Query]) -> list[Query]:
    listed = list(queries)
    if not listed:
        raise BadRequest(message("set_empty"))
    ((commonest, count),) = Counter(query.query_id for query in listed).most_common(1)
    if count > 1:
        raise BadRequest(message("query_id_repeated", query_id=commonest, count=count))
    return listed


def _query(row: object, place: str) -> Query:
    try:
        return Query.model_validate(row)
    except ValidationError as error:
        raise BadRequest(message("query_invalid", place=place, faults=explain(error))) from error


def _sheet_queries(sheets: list[Sheet]) -> Iterable[Query]:
    """Read each worksheet that has a column of questions. A row without an id goes by its number."""
    tables = [table for sheet in sheets if (table := _table_of(sheet))]
    if not tables:
        headings = ", ".join(filter(None, sheets[0].header))
        raise BadRequest(message("set_has_no_questions", headings=headings))
    for table in tables:
        tab = f"{table.sheet_name} " if len(tables) > 1 else ""
        for record in table.records:
            filled = {field: cell for field, cell in record.cells.items() if cell}
            if filled.keys() - {"query_id", "notes"}:  # a row that is only numbered is empty
                number = f"{tab}{record.row}"
                yield _query({"query_id": number} | filled, message("set_row", number=number))


def _table_of(sheet: Sheet) -> Records | None:
    """Refuse a column that would be passed over, since its queries would be scored without it."""
    table = records_of(sheet, _HEADINGS, lambda fields: "query" in fields)
    if table is None:
        return None
    if unknown := [heading for heading in table.unused_headings if heading != "#"]:
        raise BadRequest(message("set_headings_unknown", headings=", ".join(unknown)))
    if table.headings["query"] in sheet.header and not sheet.header[-1]:
        too_long = next(row for row in sheet.rows if row[-1])
        raise Unreadable(message("worksheet_row_too_long", start=too_long[0]))
    return table


def _json_lines(path: Path) -> Iterable[tuple[str, Any]]:
    for number, line in enumerate(re.split("\r\n|\r|\n", decode(path.read_bytes())), 1):
        try:
            if line.strip():
                yield message("set_line", number=number), json.loads(line)
        except ValueError as error:
            raise BadRequest(
                message("set_line_not_json", number=number, reason=str(error))
            ) from error


def _beir(folder: Path) -> Iterable[Query]:
    qrels = next(
        (file for name in ("qrels.tsv", "qrels/test.tsv") if (file := folder / name).exists()), None
    )
    if qrels is None or not (folder / "queries.jsonl").exists():
        raise BadRequest(message("not_a_beir_folder", folder=folder))
    grades: dict[str, dict[str, int]] = defaultdict(dict)
    for row in csv.reader(decode(qrels.read_bytes()).splitlines(), delimiter="\t"):
        if len(row) == 3 and row[2].isdecimal() and int(row[2]):
            grades[row[0]][row[1]] = int(row[2])
    for place, row in _json_lines(folder / "queries.jsonl"):
        if relevant := grades.get(str(row.get("_id"))):
            fields = {"query_id": row["_id"], "query": row.get("text"), "grades": relevant}
            truths = {"ground_truth": next(iter(row.get("answers", [])), "")}
            yield _query(fields | truths | {"expected_doc_ids": list(relevant)}, place)
