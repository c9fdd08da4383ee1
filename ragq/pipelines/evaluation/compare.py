"""Two runs, query by query."""

from collections.abc import Mapping

import numpy as np
from pydantic import BaseModel

from ragq.errors import BadRequest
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
        raise BadRequest("The two runs have no query in common.")
    pairs = {id_: (figures_of(before[id_]), figures_of(after[id_])) for id_ in shared}
    differences, worse = [], dict[str, list[str]]()
    for metric in dict.fromkeys(name for old, _ in pairs.values() for name in old):
        ids = [id_ for id_, (old, new) in pairs.items() if metric in old and metric in new]
        if not ids:
            continue
        old, new = np.array([[figures[metric] for figures in pairs[id_]] for id_ in ids]).T
        change = new - old
        sign = -1 if metric in LOWER_IS_BETTER else 1
        random = np.random.default_rng(0)
        means = [random.choice(change, len(change)).mean() for _ in range(RESAMPLES)]
        low, high = np.quantile(means, (0.025, 0.975))
        differences.append(
            Difference(
                metric=metric,
                before=old.mean(),
                after=new.mean(),
                difference=change.mean(),
                low=low,
                high=high,
                queries=len(ids),
                is_regression=metric not in _NOT_DECISIVE
                and bool(max(sign * low, sign * high) < -1e-9),
            )
        )
        for id_ in np.array(ids)[sign * change < -1e-9]:
            worse.setdefault(str(id_), []).append(metric)
    return Comparison(
        differences=differences,
        worse=[
            Worse(query_id=id_, query=before[id_].query, metrics=names)
            for id_, names in worse.items()
        ],
        unpaired=len(before) + len(after) - 2 * len(shared),
        has_regression=any(each.is_regression for each in differences),
    )
