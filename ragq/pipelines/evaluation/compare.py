"""Two runs, query by query."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np
from pydantic import BaseModel

from ragq.errors import BadRequest
from ragq.language import message
from ragq.language.translatable import Translatable
from ragq.pipelines.evaluation.measures import is_rate, name_of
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
    name: Translatable
    is_rate: bool
    before: float
    after: float
    difference: float
    low: float
    high: float
    queries: int
    is_regression: bool


class Worse(BaseModel):
    query_id: str
    before_query_id: str
    """Its id in the first run."""
    query: str
    metrics: list[str]


class Comparison(BaseModel):
    differences: list[Difference]
    worse: list[Worse]
    unpaired: int
    has_regression: bool


def compare(before: Mapping[str, Record], after: Mapping[str, Record]) -> Comparison:
    """A regression is a difference whose whole 95% bootstrap interval is on the bad side of zero."""
    shared = _partners(before, after)
    if not shared:
        raise BadRequest(message("runs_share_no_query"))
    pairs = {id_: (figures_of(before[old]), figures_of(after[id_])) for id_, old in shared.items()}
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
            Worse(query_id=id_, before_query_id=shared[id_], query=after[id_].query, metrics=names)
            for id_, names in sorted(worse.items(), key=lambda each: -len(each[1]))
        ],
        unpaired=len(before) + len(after) - 2 * len(shared),
        has_regression=any(each.is_regression for each in differences),
    )


def _partners(before: Mapping[str, Record], after: Mapping[str, Record]) -> dict[str, str]:
    """Give the first run's id for each query of the second that both have.

    Queries whose ids differ are paired by their words, since a new row in a sheet renumbers others.
    """
    same = {id_: id_ for id_ in after if id_ in before and before[id_].query == after[id_].query}
    unpaired = {(old.query, *old.history): id_ for id_, old in before.items() if id_ not in same}
    for id_, new in after.items():
        if id_ not in same and (old_id := unpaired.pop((new.query, *new.history), None)):
            same[id_] = old_id
    return same


def _difference(metric: str, pairs: list[tuple[float, float]]) -> Difference:
    old, new = np.array(pairs).T
    change = new - old
    # Drawing how often each value comes up is the same as drawing the queries, and much quicker.
    values, counts = np.unique(change.round(3), return_counts=True)
    draws = np.random.default_rng(0).multinomial(len(change), counts / len(change), RESAMPLES)
    means = draws @ values / len(change)
    low, high = np.quantile(means, (0.025, 0.975))
    is_surely_worse = _is_loss(metric, low) and _is_loss(metric, high)
    return Difference(
        metric=metric,
        name=name_of(metric),
        is_rate=is_rate(metric),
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
