"""Scores for one record, and for many."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence

from pydantic import BaseModel

from ragq.language import LANGUAGES, message
from ragq.language.translatable import Translatable
from ragq.pipelines.evaluation.labels import is_right, reaches
from ragq.pipelines.evaluation.records import Record

CUTOFFS = (1, 3, 5, 10)
LOWER_IS_BETTER = {"false_refusal_rate", "needless_retrieval_rate", "failure_rate", "drift_rate"}
Figures = dict[str, float]


class Confusion(BaseModel):
    expected: str
    got: str | None
    count: int


class Scores(BaseModel):
    overall: Figures
    by_intent: dict[str, Figures]
    by_intent_l1: dict[str, Figures]
    by_difficulty: dict[str, Figures]
    by_kind: dict[str, Figures] = {}
    confusions: list[Confusion]
    warnings: list[Translatable]
    judge: str | None


def ranking(retrieved: Sequence[str], grades: Mapping[str, int]) -> Figures:
    """Score a ranking of unique documents, with the gain of a document being its grade."""
    gains = [grades.get(doc_id, 0) for doc_id in dict.fromkeys(retrieved)][:10]
    figures = {f"hit@{k}": float(any(gains[:k])) for k in CUTOFFS}
    figures |= {f"recall@{k}": sum(map(bool, gains[:k])) / len(grades) for k in CUTOFFS}
    figures["mrr@10"] = next((1 / rank for rank, gain in enumerate(gains, 1) if gain), 0.0)
    figures["ndcg@10"] = _discounted(gains) / _discounted(
        sorted(grades.values(), reverse=True)[:10]
    )
    return figures


def _discounted(gains: Sequence[int]) -> float:
    return sum(gain / math.log2(rank + 1) for rank, gain in enumerate(gains, 1))


def figures_of(record: Record) -> Figures:
    """Give the scores that apply to a record. A failed query is scored on whatever it did retrieve."""
    figures = {"failure_rate": float(record.final_status != "success")}
    if record.expected_doc_ids:
        grades = {id_: max(record.grades.get(id_, 1), 1) for id_ in record.expected_doc_ids}
        figures |= ranking(record.retrieved_doc_ids, grades)
    if record.expected_doc_ids_nice:
        wanted = dict.fromkeys([*record.expected_doc_ids, *record.expected_doc_ids_nice], 1)
        figures["recall_with_nice@10"] = ranking(record.retrieved_doc_ids, wanted)["recall@10"]
    if record.intent_l2:
        figures["intent_top1"] = float(record.intent == record.intent_l2)
    if record.final_status == "success":
        if not record.requires_rag:
            figures["needless_retrieval_rate"] = float(record.has_kb)
        elif record.is_answerable:
            figures["false_refusal_rate"] = float(is_refusal(record))
        else:
            figures["true_refusal_rate"] = float(is_refusal(record))
    if record.answer is not None and record.is_answerable:
        figures |= _labelled_figures(record, record.answer)
    if record.drift is not None:
        figures["drift_rate"] = float(record.drift)
    return figures | record.judged


def _labelled_figures(record: Record, answer: str) -> Figures:
    figures = {}
    if record.evidence or record.any_of:
        has_reach = reaches(
            [excerpt.text for excerpt in record.excerpts],
            [excerpt.doc_id for excerpt in record.excerpts],
            quotations=record.evidence,
            all_of=record.expected_doc_ids,
            any_of=record.any_of,
        )
        figures["reach"] = float(has_reach)
    if record.answers:
        figures["right"] = float(is_right(answer, record.answers))
    return figures


def is_refusal(record: Record) -> bool:
    """Tell whether nothing was found, or the model said that the evidence holds no answer."""
    if record.answer is None:
        return not (record.has_kb or record.has_mcp)
    fixed_replies = (each.message("no_evidence").rstrip(each.full_stop) for each in LANGUAGES)
    return record.refused or any(reply in record.answer for reply in fixed_replies)


def percentile(values: Sequence[float], percent: int) -> float:
    if len(values) == 1:
        return values[0]
    return statistics.quantiles(values, n=100, method="inclusive")[percent - 1]


def summarise(records: Sequence[Record]) -> Figures:
    columns = defaultdict(list)
    for record in records:
        for name, value in figures_of(record).items():
            columns[name].append(value)
    figures: Figures = {"queries": len(records), "failed": sum(columns["failure_rate"])}
    figures |= {name: statistics.fmean(values) for name, values in columns.items()}
    if "reach" in figures:
        sizes = [sum(len(each.text.encode()) for each in record.excerpts) for record in records]
        figures["evidence_p50_bytes"] = percentile(sizes, 50)
    for name in ("ttft", "total", "retrieval"):
        finished = (
            getattr(record, f"{name}_ms") for record in records if record.final_status == "success"
        )
        if times := [time for time in finished if time is not None]:
            figures |= {f"{name}_p{p}_ms": round(percentile(times, p), 1) for p in (50, 95)}
    return figures


def score(records: Sequence[Record], warnings: list[str], judge: str | None) -> Scores:
    def by(label: Callable[[Record], str]) -> dict[str, Figures]:
        groups = defaultdict(list)
        for record in filter(label, records):
            groups[label(record)].append(record)
        return {name: summarise(group) for name, group in sorted(groups.items())}

    wrong = Counter(
        (r.intent_l2, r.intent) for r in records if r.intent_l2 and r.intent != r.intent_l2
    )
    if drifted := [record.query_id for record in records if record.drift]:
        warnings = [*warnings, message("chat_drifted", names=", ".join(drifted[:20]))]
    return Scores(
        overall=summarise(records),
        by_intent=by(lambda record: record.intent_l2),
        by_intent_l1=by(lambda record: record.intent_l1),
        by_difficulty=by(lambda record: record.difficulty),
        by_kind=by(lambda record: record.kind),
        confusions=[
            Confusion(expected=e, got=g, count=count) for (e, g), count in wrong.most_common()
        ],
        warnings=warnings,
        judge=judge,
    )
