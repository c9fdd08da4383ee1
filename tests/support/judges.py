"""The real judge, fetched once for all tests, and a scripted second opinion."""

from functools import cache

import yaml

from ragq.config import Settings
from ragq.inference.hub import prepared_folder
from ragq.inference.judge import LocalJudge
from ragq.inference.prepare import prepare
from ragq.pipelines.grading.second_opinion import EXAMPLES

JUDGE_MODEL = Settings().judge_model


@cache
def real_judge():
    if not prepared_folder(JUDGE_MODEL).exists():
        prepare(JUDGE_MODEL, prepared_folder(JUDGE_MODEL))
    return LocalJudge(JUDGE_MODEL)


def skilled(yes, knows_right_from_wrong=True):
    """For `double.yes`: a model that marks the calibration examples, and asks `yes` about the rest."""
    known = {}
    for examples in yaml.safe_load(EXAMPLES.read_bytes()).values():
        for _, point, right, wrong in examples:
            for answer, is_right in ((right, True), (wrong, False)):
                said_yes = is_right == knows_right_from_wrong
                known[f"Student: {answer}\nPoint: {point}"] = 0.99 if said_yes else 0.01
    return lambda prompt: known.get(prompt.partition("\n")[2]) or yes(prompt)
