from random import Random

import pytest

from ragq.language.quantities import sole_quantity
from ragq.pipelines.exam import limits
from ragq.pipelines.exam.figures import figures_in
from ragq.pipelines.exam.limits import Side

RULES = [
    # Each has the side on which another figure makes it false.
    ("Passwords must be at least {} characters long.", Side.ABOVE),
    ("Passwords must not be shorter than {} characters.", Side.ABOVE),
    ("Claims must be sent within {} days.", Side.BELOW),
    ("An absence of more than {} days requires a certificate.", Side.BELOW),
    ("If you are away for {} or more days, bring a note.", Side.BELOW),
    ("Journeys shorter than {} hours are made by train.", Side.ABOVE),
    ("Staff may carry over up to {} days.", Side.ABOVE),
    ("办公电脑的密码长度不得少于{}位。", Side.ABOVE),
    ("每次连续休假的时间不得超过{}天。", Side.BELOW),
    ("连续病假超过{}天的，须提交医院证明。", Side.BELOW),
    ("对结果有异议的，可以在{}日内申请复查。", Side.ABOVE),
    ("员工提前{}日通知公司，可以解除合同。", Side.BELOW),
]


@pytest.mark.parametrize(("rule", "false_side"), RULES)
def test_a_weaker_limit_follows_from_the_rule_and_a_stricter_one_does_not(rule, false_side):
    random = Random(rule)
    for _ in range(10):
        stated, claimed = random.sample(range(2, 90), 2)
        is_false = (claimed - stated) * false_side > 0
        assert limits.follows_from(rule.format(claimed), rule.format(stated)) != is_false


@pytest.mark.parametrize(
    ("case", "meets"),
    [
        ("Sam has served 4 years.", True),
        ("Sam has served 2 to 5 years.", True),
        ("Sam has served 7 years.", False),
        ("Sam has served 4 months.", False),
        ("Sam has served a long time.", False),
        ("Sam has served 4 years, and took 3 kg.", False),
    ],
)
def test_a_case_must_meet_the_figures_of_its_rule(case, meets):
    assert limits.is_instance_of(case, "If you have served 2 to 5 years, you get 20 days.") == meets


@pytest.mark.parametrize(
    ("sentence", "figures"),
    [
        ("Form 1042 was issued on 3 May 2019.", []),
        ("A session lasts 4 to 9 hours.", []),
        ("Bring it up at your weekly 1:1s.", []),
        ("Reply within ten (10) days.", []),
        ("A claim above $500 must be sent within 30 days.", ["30 days", "$500"]),
        ("本规定经第586号令公布，自2011年1月1日起施行。", []),
        ("逾期超过三十日的，加收百分之五的滞纳金。", ["百分之五", "三十日"]),
    ],
)
def test_limits_are_asked_for_and_dates_and_reference_numbers_are_not(sentence, figures):
    assert [figure.quantity.text for figure in figures_in(sentence)] == figures


@pytest.mark.parametrize(
    "written",
    ["{} days", "${}.50", "{}%", "{}个月", "{}00元", "{}:30", "1 hour", "十五日", "two weeks"],
)
def test_wrong_figures_are_of_the_same_kind_and_on_the_side_asked_for(written):
    for number in Random(written).sample(range(2, 20), 5):
        (figure,) = figures_in(f"The limit is {written.format(number)}.")
        assert figure.others(Side.ABOVE)
        for side in (Side.BELOW, Side.ABOVE):
            for other in map(sole_quantity, figure.others(side)):
                assert other.kind == figure.quantity.kind
                assert (other.value - figure.quantity.value) * side > 0
