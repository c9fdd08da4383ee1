"""The real judge, fetched once for all tests."""

from functools import cache

from ragq.inference.hub import prepared_folder
from ragq.inference.judge import LocalJudge
from ragq.inference.prepare import prepare

JUDGE_MODEL = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"


@cache
def real_judge():
    if not prepared_folder(JUDGE_MODEL).exists():
        prepare(JUDGE_MODEL, prepared_folder(JUDGE_MODEL))
    return LocalJudge(JUDGE_MODEL)
