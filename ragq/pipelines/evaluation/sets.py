"""Evaluation sets: JSON Lines, a spreadsheet, or a BEIR folder."""

import csv
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, ValidationError

from ragq.errors import BadRequest, explain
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


Ids = Annotated[list[str], BeforeValidator(_as_list)]


class Query(Input):
    query_id: Name
    query: QuestionText
    expected_doc_ids: Ids = []
    expected_doc_ids_nice: Ids = []
    grades: dict[str, int] = {}
    """For nDCG: how relevant each expected document is. 1 where not given."""
    intent_l1: str = ""
    intent_l2: str = ""
    difficulty: str = ""
    requires_rag: Annotated[
        bool, BeforeValidator(lambda v: v if truth(v) is None else truth(v))
    ] = True
    ground_truth: str = ""
    origin: str = ""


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
            _query(row, f"Row {number} under the header") for number, row in enumerate(rows, 1)
        )
    return checked(_query(row, place) for place, row in _json_lines(path))


def checked(queries: Iterable[Query]) -> list[Query]:
    listed = list(queries)
    if not listed:
        raise BadRequest("The set has no queries.")
    ((commonest, count),) = Counter(query.query_id for query in listed).most_common(1)
    if count > 1:
        raise BadRequest(
            f"The query_id {commonest} is used {count} times. Give each query its own."
        )
    return listed


def _query(row: object, place: str) -> Query:
    try:
        return Query.model_validate(row)
    except ValidationError as error:
        raise BadRequest(f"{place}: {explain(error)}") from error


def _json_lines(path: Path) -> Iterable[tuple[str, Any]]:
    for number, line in enumerate(decode(path.read_bytes()).split("\n"), 1):
        try:
            if line.strip():
                yield f"Line {number}", json.loads(line)
        except ValueError as error:
            raise BadRequest(f"Line {number} is not JSON: {error}") from error


def _beir(folder: Path) -> Iterable[Query]:
    qrels = next(
        (file for name in ("qrels.tsv", "qrels/test.tsv") if (file := folder / name).exists()), None
    )
    if qrels is None or not (folder / "queries.jsonl").exists():
        raise BadRequest(
            f"{folder} is no BEIR folder: it needs queries.jsonl and qrels.tsv or qrels/test.tsv."
        )
    grades: dict[str, dict[str, int]] = defaultdict(dict)
    for row in csv.reader(decode(qrels.read_bytes()).splitlines(), delimiter="\t"):
        if len(row) == 3 and row[2].isdecimal() and int(row[2]):
            grades[row[0]][row[1]] = int(row[2])
    for place, row in _json_lines(folder / "queries.jsonl"):
        if relevant := grades.get(str(row.get("_id"))):
            fields = {"query_id": row["_id"], "query": row.get("text"), "grades": relevant}
            truths = {"ground_truth": next(iter(row.get("answers", [])), "")}
            yield _query(fields | truths | {"expected_doc_ids": list(relevant)}, place)
