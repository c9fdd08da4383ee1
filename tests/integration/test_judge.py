import pytest

from ragq.inference.judge import JudgeMissing, LocalJudge
from tests.support.judges import JUDGE_MODEL, real_judge
from tests.support.service import eventually

PUMP = "The pump is oiled every ninety days."
FILLER = "The lobby is cleaned every morning. "

# What the transformers library gives on PyTorch, in 32-bit floats.
REFERENCES = {
    (PUMP, "The pump gets oil."): (0.992, 0.008, 0.001),
    (PUMP, "The pump is never oiled."): (0.0, 0.0, 1.0),
    (PUMP, "The pump is painted green."): (0.008, 0.872, 0.12),
    ("员工每年享有十五天带薪年假。", "Staff get paid leave."): (0.996, 0.004, 0.0),
    ("VPN 密码须在９０天内更换", "密码可能要改很多次"): (0.001, 0.998, 0.001),
    ("The pump is oiled. " + FILLER * 35, "The pump is looked after."): (0.923, 0.071, 0.006),
}


def test_verdicts_agree_with_pytorch_and_do_not_depend_on_their_neighbours():
    judge, pairs = real_judge(), list(REFERENCES)
    verdicts = judge.verdicts(pairs)
    assert verdicts == [pytest.approx(each, abs=0.05) for each in REFERENCES.values()]
    assert judge.verdict(*pairs[2]) == verdicts[2]


def test_the_end_of_a_long_premise_is_read():
    stated, denied = real_judge().verdicts(
        [
            (FILLER * 70 + PUMP, "The pump gets oil."),
            (FILLER * 70 + PUMP, "The pump is never oiled."),
        ]
    )
    assert stated.entailment > 0.5 and denied.contradiction > 0.5


def test_the_end_of_a_long_hypothesis_is_read():
    assert real_judge().verdict(FILLER + PUMP, FILLER * 33 + "The pump is never oiled.")[0] < 0.5


def test_the_judge_is_loaded_when_needed_and_released_when_idle():
    real_judge()
    judge = LocalJudge(JUDGE_MODEL, idle_seconds=0.5)
    judge.check()
    assert not judge.is_loaded
    judge.verdict(PUMP, PUMP)
    assert judge.is_loaded
    eventually(lambda: not judge.is_loaded)


@pytest.mark.parametrize("source", ["", "nobody/no-such-judge"])
def test_a_missing_judge_says_how_to_get_it(source):
    with pytest.raises(JudgeMissing, match="ragq models fetch"):
        LocalJudge(source).verdict(PUMP, PUMP)
