"""A run as one self-contained page."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from jinja2 import Environment

from ragq.language import language_of, message
from ragq.language.catalog import translate
from ragq.pipelines.evaluation import measures
from ragq.pipelines.evaluation.metrics import Scores
from ragq.pipelines.evaluation.records import Record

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
BINS = 12


def render(scores: Scores, records: Sequence[Record], language: str | None = None) -> str:
    """Write the page in the language with this code, or else in that of the queries."""
    language = language or language_of(" ".join(record.query for record in records)).code
    worded = partial(translate, code=language)
    template = Environment(autoescape=True).from_string(
        Path(__file__).with_suffix(".html").read_text("utf-8")
    )
    groupings = {
        "report_intent": scores.by_intent,
        "report_domain": scores.by_intent_l1,
        "report_difficulty": scores.by_difficulty,
        "report_kind": scores.by_kind,
    }
    return template.render(
        language=language,
        worded=worded,
        words=lambda key, **values: worded(message(key, **values)),
        name_of=lambda key: worded(measures.name_of(key)),
        shown=measures.shown,
        is_share=measures.is_share,
        scores=scores,
        overall=scores.overall,
        headlines=measures.HEADLINES,
        groupings=groupings,
        columns=[name for name in GROUP_COLUMNS if name in scores.overall],
        failures=[(each, faults) for each in records if (faults := measures.faults_of(each))],
        waits=_histogram([record.ttft_ms for record in records if record.ttft_ms]),
    )


def _histogram(values: list[float]) -> list[tuple[float, int]]:
    """Each bin's upper edge and its count."""
    width = max(values, default=0) / BINS
    bins = [min(int(value / width), BINS - 1) for value in values]
    return [((number + 1) * width, bins.count(number)) for number in range(BINS)] if values else []
