"""What people are shown of the measures: their names, their values, and the faults they point to."""

from pydantic import BaseModel

from ragq.language import message
from ragq.language.translatable import Translatable
from ragq.pipelines.evaluation.metrics import Figures, figures_of
from ragq.pipelines.evaluation.records import Record

HEADLINES = (
    "reach",
    "right",
    "hit@5",
    "ndcg@10",
    "intent_top1",
    "faithfulness",
    "false_refusal_rate",
    "ttft_p95_ms",
    "failed",
)
# Each measure's entry in the catalog. What follows an @ is the cutoff, which the name quotes.
_NAMES = {
    "queries": "measure_queries",
    "failed": "measure_failed",
    "failure_rate": "measure_failure_rate",
    "hit": "measure_hit",
    "recall": "measure_recall",
    "recall_with_nice": "measure_recall_with_nice",
    "mrr": "measure_mrr",
    "ndcg": "measure_ndcg",
    "reach": "measure_reach",
    "right": "measure_right",
    "evidence_p50_bytes": "measure_evidence_size",
    "intent_top1": "measure_intent",
    "false_refusal_rate": "measure_false_refusals",
    "true_refusal_rate": "measure_true_refusals",
    "needless_retrieval_rate": "measure_needless_retrieval",
    "drift_rate": "measure_drift",
    "faithfulness": "measure_faithfulness",
    "answer_relevancy": "measure_answer_relevancy",
    "answer_correctness": "measure_answer_correctness",
    "support_precision": "measure_support_precision",
    "context_recall": "measure_context_recall",
    "ttft_p50_ms": "measure_first_token_median",
    "ttft_p95_ms": "measure_first_token_p95",
    "total_p50_ms": "measure_answer_time_median",
    "total_p95_ms": "measure_answer_time_p95",
    "retrieval_p50_ms": "measure_search_time_median",
    "retrieval_p95_ms": "measure_search_time_p95",
}
_NOT_RATES = ("mrr", "ndcg", "support_precision", "answer_relevancy", "answer_correctness")
_UNITS = {"ms": "ms", "bytes": "B"}
# A measure, its worst value for one query, and what that value says of the query.
_FAULTS = (
    ("failure_rate", 1, "fault_failed"),
    ("hit@5", 0, "fault_not_found"),
    ("reach", 0, "fault_evidence_incomplete"),
    ("right", 0, "fault_wrong_answer"),
    ("true_refusal_rate", 0, "fault_not_refused"),
    ("intent_top1", 0, "fault_wrong_intent"),
    ("false_refusal_rate", 1, "fault_refused"),
    ("needless_retrieval_rate", 1, "fault_needless_retrieval"),
    ("drift_rate", 1, "fault_drift"),
    ("faithfulness", 0, "fault_unfaithful"),
)


class Measure(BaseModel):
    """A figure, ready to be shown."""

    key: str
    name: Translatable
    shown: str
    is_headline: bool


def name_of(key: str) -> str:
    """Name a measure. One that only an older run has goes by its key."""
    kind, _, cutoff = key.partition("@")
    return message(_NAMES[kind], cutoff=cutoff) if kind in _NAMES else key


def is_share(key: str) -> bool:
    """Tell whether a measure lies between 0 and 1. The others are counts, times and sizes."""
    return not (key.endswith(("_ms", "_bytes")) or key in ("queries", "failed"))


def is_rate(key: str) -> bool:
    """Tell whether a measure reads well as a percentage. Ranking scores and likenesses do not."""
    return is_share(key) and not key.startswith(_NOT_RATES)


def shown(key: str, value: float) -> str:
    if is_rate(key):
        return f"{round(100 * value, 1):g}%"
    if is_share(key):
        return f"{value:.3f}"
    unit = _UNITS.get(key.rpartition("_")[2], "")
    return f"{value:,.0f} {unit}".strip()


def described(figures: Figures) -> list[Measure]:
    return [
        Measure(key=key, name=name_of(key), shown=shown(key, value), is_headline=key in HEADLINES)
        for key, value in figures.items()
    ]


def faults_of(record: Record) -> list[str]:
    """Say in a few words each thing that went wrong with a query."""
    figures = figures_of(record)
    return [
        message(fault)
        for key, worst, fault in _FAULTS
        if key in figures and abs(figures[key] - worst) < 0.5
    ]
