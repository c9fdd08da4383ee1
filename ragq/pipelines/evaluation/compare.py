"""Two runs, query by query."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np
from pydantic import BaseModel

from ragq.errors import BadRequest
from ragq.language import message
from ragq.pipelines.evaluation.metrics import LOWER_IS_BETTER, figures_of
from ragq.pipelines.evaluation.records import Record

RESAMPLES = 4000
# The other cutoffs move with these, and each further test is another chance of a false alarm.
_NOT_DECISIVE = (
    "hit@1",
    "hit@3",
    "hit@10",
    "recall@1",
    "recall@3",
    "recall@10",
    "recall_with_nice@10",
)


class Difference(BaseModel):
    metric: str
    before: float
    after: float
    difference: float
    low: float
    high: float
    queries: int
    is_regression: bool


class Worse(BaseModel):
    query_id: str
    query: str
    metrics: list[str]


class Comparison(BaseModel):
    differences: list[Difference]
    worse: list[Worse]
    unpaired: int
    has_regression: bool


def compare(before: Mapping[str, Record], after: Mapping[str, Record]) -> Comparison:
    """A regression is a difference whose whole 95% bootstrap interval is on the bad side of zero."""
    shared = [id_ for id_ in before if id_ in after and before[id_].query == after[id_].query]
    if not shared:
        raise BadRequest(message("runs_share_no_query"))
    pairs = {id_: (figures_of(before[id_]), figures_of(after[id_])) for id_ in shared}
    differences = []
    worse: dict[str, list[str]] = defaultdict(list)
    for metric in dict.fromkeys(name for old, _ in pairs.values() for name in old):
        values = {
            id_: (old[metric], new[metric])
            for id_, (old, new) in pairs.items()
            if metric in old and metric in new
        }
        if values:
            differences.append(_difference(metric, list(values.values())))
        for id_, (old_value, new_value) in values.items():
            if _is_loss(metric, new_value - old_value):
                worse[id_].append(metric)
    return Comparison(
        differences=differences,
        worse=[
            Worse(query_id=id_, query=before[id_].query, metrics=names)
            for id_, names in worse.items()
        ],
        unpaired=len(before) + len(after) - 2 * len(shared),
        has_regression=any(each.is_regression for each in differences),
    )


def _difference(metric: str, pairs: list[tuple[float, float]]) -> Difference:
    old, new = np.array(pairs).T
    change = new - old
    random = np.random.default_rng(0)
    means = [random.choice(change, len(change)).mean() for _ in range(RESAMPLES)]
    low, high = np.quantile(means, (0.025, 0.975))
    is_surely_worse = _is_loss(metric, low) and _is_loss(metric, high)
    return Difference(
        metric=metric,
        before=old.mean(),
        after=new.mean(),
        difference=change.mean(),
        low=low,
        high=high,
        queries=len(pairs),
        is_regression=is_surely_worse and metric not in _NOT_DECISIVE,
    )


def _is_loss(metric: str, change: float) -> bool:
    gain = -change if metric in LOWER_IS_BETTER else change
    return bool(gain < -1e-9)
