"""Evaluation sets: JSON Lines, a spreadsheet, or a BEIR folder."""

import csv
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from pydantic import AliasChoices, BeforeValidator, Field, ValidationError

from ragq.errors import BadRequest, explain
from ragq.language import message
from ragq.questions.spelling import truth
from ragq.readers.blocks import Limits
from ragq.readers.sheets import SHEET_FORMATS, read_sheet
from ragq.readers.text import decode
from ragq.shapes import Input, Name, QuestionText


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
    kind: str = ""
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
        return self.kind != "unanswerable"


def load_set(path: Path, limits: Limits) -> list[Query]:
    if path.is_dir():
        return checked(_beir(path))
    if path.suffix.lower() in SHEET_FORMATS:
        sheet = read_sheet(path, limits)
        names = [re.sub(r"[\s-]+", "_", name.strip().lower()) for name in sheet.header]
        rows = (
            {name: cell for name, cell in zip(names, row, strict=True) if cell}
            for row in sheet.rows
        )
        return checked(
            _query(row, message("set_row", number=number)) for number, row in enumerate(rows, 1)
        )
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


def _json_lines(path: Path) -> Iterable[tuple[str, Any]]:
    for number, line in enumerate(decode(path.read_bytes()).split("\n"), 1):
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
