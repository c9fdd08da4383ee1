"""Send each query to the chat and to the bypass, and join the two into one record."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic.alias_generators import to_snake

from ragq.errors import RagqError, Unavailable, explain
from ragq.language import message, squeeze
from ragq.pipelines.evaluation import metrics
from ragq.pipelines.evaluation.documents import KnownDocuments
from ragq.pipelines.evaluation.judged import AnswerJudge
from ragq.pipelines.evaluation.records import RECORDS, Excerpt, Record, read_records, write_whole
from ragq.pipelines.evaluation.sets import Query
from ragq.pipelines.evaluation.targets import Target

NAMES_IN_A_WARNING = 20
_FROM_BYPASS = (
    "retrieved_doc_ids",
    "retrieved_chunk_ids",
    "retrieved_contexts",
    "retrieved_context_doc_ids",
    "sub_intents",
    "intent_leaf_ids",
    "has_kb",
    "has_mcp",
)


def run(
    target: Target,
    queries: Sequence[Query],
    out: Path,
    *,
    answers: bool,
    judge: AnswerJudge | None = None,
    needs_documents: bool = False,
    before_each: Callable[[int], None] = lambda done: None,
) -> metrics.Scores:
    """Evaluate a set. Queries that already have a good record in `out` are not asked again.

    An expected document that the target lacks is a warning, or with `needs_documents` an error.
    """
    queries, warnings = _checked_against(target, queries, needs_documents)
    out.mkdir(parents=True, exist_ok=True)
    (out / RECORDS).touch()
    earlier, records = read_records(out), []
    with open(out / RECORDS, "a", encoding="utf-8", buffering=1) as log:
        log.write("\n")  # ends a line that a crash cut short
        for done, query in enumerate(queries):
            before_each(done)
            record = earlier.get(query.query_id)
            if not record or not _still_serves(record, query, answers):
                record = ask(target, query, answers=answers)
                log.write(record.model_dump_json() + "\n")
            if judge and not record.judged and record.final_status == "success":
                record.judged = judge.figures(record)
                log.write(record.model_dump_json() + "\n")
            records.append(record)
    scores = metrics.score(records, warnings, judge.name if judge else None)
    write_whole(out / RECORDS, "".join(record.model_dump_json() + "\n" for record in records))
    return scores


def ask(target: Target, query: Query, *, answers: bool) -> Record:
    """Make the record of one query. A failure is recorded, not raised."""
    record = Record(**dict(query))
    chat_chunks = _chat(target, record) if answers else None
    started = time.perf_counter()
    try:
        found = {to_snake(name): value for name, value in target.bypass(query.query).items()}
        retrieved = {name: found.get(name) for name in _FROM_BYPASS}
        record = Record.model_validate(dict(record) | retrieved)
    except (RagqError, ValidationError) as error:
        if record.final_status == "success":
            reason = explain(error) if isinstance(error, ValidationError) else error
            record.final_status, record.error = "error", f"/rag/eval: {reason}"
        return record
    record.retrieval_ms = _since(started)
    if chat_chunks is not None and not query.history:  # the bypass knows no conversation
        record.drift = list(map(str, chat_chunks)) != record.retrieved_chunk_ids
    return record


def _still_serves(record: Record, query: Query, answers: bool) -> bool:
    is_same = all(getattr(record, name) == value for name, value in query)
    return is_same and record.final_status == "success" and (record.answer is not None) == answers


def _chat(target: Target, record: Record) -> list[object] | None:
    """Fill in the record from the chat's stream. Give the chunks that it ranked, if it says."""
    started, chunks = time.perf_counter(), None
    record.answer = ""
    record.final_status, record.error = "dropped", message("stream_ended_early")
    try:
        events = target.chat(record.query, record.history)
        started = time.perf_counter()  # the earlier turns have now been asked
        for name, data in events:
            fields = data if isinstance(data, dict) else {}
            if name == "message" and fields.get("type") == "response" and fields.get("delta"):
                record.ttft_ms = record.ttft_ms or _since(started)
                record.answer += str(fields["delta"])
            elif name == "evidence":
                record.excerpts = _excerpts(fields)
            elif name == "finish":
                record.final_status, record.error = "success", None
                record.refused = fields.get("refused") is True
                record.excerpts = record.excerpts or _excerpts(fields)
                chunks = fields.get("chunkIds")
            elif name in ("reject", "error", "cancel"):
                record.final_status = name
                record.error = fields.get("message") or fields.get("delta") or name
    except RagqError as error:
        if record.final_status == "dropped":
            record.final_status = "dropped" if isinstance(error, Unavailable) else "error"
            record.error = str(error)
    record.total_ms = _since(started)
    return chunks


def _excerpts(fields: dict[str, Any]) -> list[Excerpt]:
    sources = fields.get("sources")
    return [
        Excerpt(doc_id=str(source.get("docId", "")), text=str(source.get("excerpt", "")))
        for source in (sources if isinstance(sources, list) else [])
        if isinstance(source, dict)
    ]


def _since(started: float) -> float:
    return round(1000 * (time.perf_counter() - started), 2)


def _checked_against(
    target: Target, queries: Sequence[Query], needs_documents: bool
) -> tuple[Sequence[Query], list[str]]:
    """Give the queries with the target's ids for documents, and what would make scores mislead."""
    faults = {"queries_drafted": [q.query_id for q in queries if q.origin.endswith("-made")]}
    known, unchecked = None, []
    try:
        known = KnownDocuments(target.document_names())
        examples = set(map(squeeze, target.intent_examples()))
        faults["queries_leaked"] = [q.query_id for q in queries if squeeze(q.query) in examples]
    except (RagqError, LookupError, TypeError) as error:
        unchecked.append(message("set_unchecked", reason=str(error)))
    if known:
        if needs_documents:
            known.require(queries)
        queries = [known.with_ids(query) for query in queries]
        expected = {id_ for q in queries for id_ in (*q.expected_doc_ids, *q.expected_doc_ids_nice)}
        faults["expected_missing"] = sorted(known.unknown(queries))
        faults["expected_ambiguous"] = sorted(id_ for id_ in expected if known.holders[id_] > 1)
    warnings = [
        message(key, count=len(names), names=", ".join(names[:NAMES_IN_A_WARNING]))
        for key, names in faults.items()
        if names
    ]
    return queries, [*warnings, *unchecked]
