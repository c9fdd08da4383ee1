"""A run as one self-contained page."""

from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment

from ragq.pipelines.evaluation.metrics import CUTOFFS, Scores, figures_of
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
GROUP_COLUMNS = (
    "queries",
    "reach",
    "right",
    "hit@5",
    "ndcg@10",
    "intent_top1",
    "faithfulness",
    "ttft_p95_ms",
)
_FAULTS = (
    ("failure_rate", 1, "failed"),
    ("hit@5", 0, "not in the top 5"),
    ("reach", 0, "evidence incomplete"),
    ("right", 0, "wrong answer"),
    ("true_refusal_rate", 0, "not refused"),
    ("intent_top1", 0, "wrong intent"),
    ("false_refusal_rate", 1, "refused"),
    ("needless_retrieval_rate", 1, "needless retrieval"),
    ("drift_rate", 1, "drift"),
    ("faithfulness", 0, "unfaithful"),
)
BINS = 12


def shown(name: str, value: float) -> str:
    is_whole = name.endswith(("_ms", "_bytes")) or name in ("queries", "failed")
    return f"{value:,.0f}" if is_whole else f"{value:.3f}"


def render(scores: Scores, records: Sequence[Record]) -> str:
    template = Environment(autoescape=True).from_string(
        Path(__file__).with_suffix(".html").read_text("utf-8")
    )
    failures = []
    for record in records:
        figures = figures_of(record)
        if faults := [
            words
            for name, bad, words in _FAULTS
            if name in figures and abs(figures[name] - bad) < 0.5
        ]:
            failures.append((record, faults))
    return template.render(
        scores=scores,
        overall=scores.overall,
        failures=failures,
        waits=_histogram([record.ttft_ms for record in records if record.ttft_ms]),
        shown=shown,
        headlines=HEADLINES,
        columns=[name for name in GROUP_COLUMNS if name in scores.overall],
        cutoffs=CUTOFFS,
    )


def _histogram(values: list[float]) -> list[tuple[float, int]]:
    """Each bin's upper edge and its count."""
    width = max(values, default=0) / BINS
    bins = [min(int(value / width), BINS - 1) for value in values]
    return [((number + 1) * width, bins.count(number)) for number in range(BINS)] if values else []
