"""Send each query to the chat and to the bypass, and join the two into one record."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path, PurePosixPath

from pydantic import ValidationError
from pydantic.alias_generators import to_snake

from ragq.errors import RagqError, Unavailable, explain
from ragq.language import squeeze
from ragq.pipelines.evaluation import metrics, report
from ragq.pipelines.evaluation.judged import AnswerJudge
from ragq.pipelines.evaluation.records import RECORDS, REPORT, SCORES, Record, read_records
from ragq.pipelines.evaluation.sets import Query
from ragq.pipelines.evaluation.targets import Target

_FROM_BYPASS = (
    "retrieved_doc_ids retrieved_chunk_ids retrieved_contexts retrieved_context_doc_ids sub_intents "
    "intent_leaf_ids has_kb has_mcp"
).split()


def run(
    target: Target,
    queries: Sequence[Query],
    out: Path,
    *,
    answers: bool,
    judge: AnswerJudge | None = None,
    before_each: Callable[[int], None] = lambda done: None,
) -> metrics.Scores:
    """Queries that already have a good record in `out` are not asked again."""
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
    scores = metrics.score(records, _warnings(target, queries), judge.name if judge else None)
    for name, text in (
        (RECORDS, "".join(record.model_dump_json() + "\n" for record in records)),
        (SCORES, scores.model_dump_json(indent=2)),
        (REPORT, report.render(scores, records)),
    ):
        (partial := out / f"{name}.part").write_text(text, encoding="utf-8")
        partial.replace(out / name)
    return scores


def _still_serves(record: Record, query: Query, answers: bool) -> bool:
    is_same = all(getattr(record, name) == value for name, value in query)
    return is_same and record.final_status == "success" and (record.answer is not None) == answers


def ask(target: Target, query: Query, *, answers: bool) -> Record:
    record = Record(**dict(query))
    chat_chunks = _chat(target, record) if answers else None
    started = time.perf_counter()
    try:
        found = {to_snake(name): value for name, value in target.bypass(query.query).items()}
        record = Record.model_validate(
            dict(record) | {name: found.get(name) for name in _FROM_BYPASS}
        )
    except (RagqError, ValidationError) as error:
        if record.final_status == "success":
            reason = explain(error) if isinstance(error, ValidationError) else error
            record.final_status, record.error = "error", f"/rag/eval: {reason}"
        return record
    record.retrieval_ms = _since(started)
    if chat_chunks is not None:
        record.drift = list(map(str, chat_chunks)) != record.retrieved_chunk_ids
    return record


def _chat(target: Target, record: Record) -> list[object] | None:
    """Fills in the record, and gives the chunks that chat ranked, if it says."""
    started, chunks = time.perf_counter(), None
    record.answer = ""
    record.final_status = "dropped"
    record.error = "The stream ended before `finish`."
    try:
        for name, data in target.chat(record.query):
            fields = data if isinstance(data, dict) else {}
            if name == "message" and fields.get("type") == "response" and fields.get("delta"):
                record.ttft_ms = record.ttft_ms or _since(started)
                record.answer += str(fields["delta"])
            elif name == "finish":
                record.final_status = "success"
                record.error = None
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


def _since(started: float) -> float:
    return round(1000 * (time.perf_counter() - started), 2)


def _warnings(target: Target, queries: Sequence[Query]) -> list[str]:
    def listed(problem: str, names: list[str]) -> list[str]:
        return [f"{problem} ({len(names)}): {', '.join(names[:20])}"] if names else []

    warnings = listed(
        "Queries drafted from the documents, and so easier than real ones",
        [q.query_id for q in queries if q.origin.endswith("-made")],
    )
    try:
        ids = Counter(PurePosixPath(name).stem for name in target.document_names())
        expected = sorted(
            {
                id_
                for query in queries
                for id_ in (*query.expected_doc_ids, *query.expected_doc_ids_nice)
            }
        )
        warnings += listed(
            "Expected documents that are missing", [id_ for id_ in expected if not ids[id_]]
        )
        warnings += listed(
            "Expected ids that are ambiguous", [id_ for id_ in expected if ids[id_] > 1]
        )
        examples = set(map(squeeze, target.intent_examples()))
        leaked = [query.query_id for query in queries if squeeze(query.query) in examples]
        warnings += listed(
            "Queries that are also intent examples, which flatters intent_top1", leaked
        )
    except (RagqError, LookupError, TypeError) as error:
        warnings.append(f"The set could not be checked against the server: {error}")
    return warnings
