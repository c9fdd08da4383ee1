import pytest

from ragq.pipelines.exam import asking, grammar
from ragq.pipelines.exam.figures import figures_in
from ragq.pipelines.exam.parties import party_in
from ragq.pipelines.exam.tables import cells_in


@pytest.mark.parametrize(
    ("rule", "question"),
    [
        (
            "Parcels must be collected within 7 days of the notice.",
            "Within how many days of the notice must parcels be collected?",
        ),
        (
            "If you move house, you can take 2 days of leave for the move.",
            "If you move house, how many days of leave can you take for the move?",
        ),
        ("Ladders are inspected every 6 months.", "How often are ladders inspected?"),
        ("The deposit is $80.", "What is the deposit?"),
        ("访客登记表应当保存三年。", "访客登记表应当保存多少年？"),
        # What cannot be turned round safely is not asked as an echo question.
        ("We repay a course only if it ended in the last 12 months.", ""),
        ("夜班补贴：每班30元，随工资发放。", ""),
        ("Forms must be sent within 5 days, and we will then reply.", ""),
    ],
)
def test_a_question_for_a_figure_has_its_language_s_word_order(rule, question):
    assert asking.for_figure(rule, figures_in(rule)[0]) == question


def test_a_question_for_a_party():
    rule = "Spills must be reported to the site manager before work goes on."
    question = "To whom must spills be reported before work goes on?"
    assert asking.for_party(rule, party_in(rule)) == question
    assert party_in("变更须经有关部门批准。") is None
    assert party_in("遗失的，应当向保险经办机构报告。")[0] == "保险经办机构"


@pytest.mark.parametrize(
    ("rule", "duty"),
    [
        (
            "Lock the till before leaving the shop.",
            ("What should you do before leaving the shop?", "Lock the till"),
        ),
        (
            "发现漏气时，值班员应当立即关闭阀门。",
            ("发现漏气时，值班员应当怎么做？", "立即关闭阀门"),
        ),
        ("发现漏气时，值班员可以启动应急照明设备。", None),
        ("Remove the filter if worn or torn.", None),
        ("If it rains, you can take the covered route.", None),
        ("Do not open the lid while the drum turns.", None),
    ],
)
def test_only_a_duty_in_a_given_case_is_asked_as_what_to_do(rule, duty):
    assert asking.for_duty(rule) == duty


def test_only_a_plain_ban_is_lifted():
    assert grammar.ban_lifted("Never lend your pass.") == "You may lend your pass."
    assert grammar.ban_lifted("Do not enter unless you are trained.") == ""


def test_a_cell_is_asked_by_its_row_and_a_band_by_its_column_too():
    places = ["| Site | Parking Fee |", "| Leeds | $4 |", "| York | $6 |"]
    bands = ["| Weight | Postage |", "| Under 2 kg | $4 |", "| Over 2 kg | $6 |"]
    assert next(cells_in(places)).question == "What is the parking fee for Leeds?"
    assert next(cells_in(bands)).question == "When the weight is under 2 kg, what is the postage?"


def test_a_rate_is_set_only_against_rates_by_the_same_thing():
    rows = [
        "| Item | Limit |",
        "| Hotel | $90/night |",
        "| Hostel | $40/night |",
        "| Gift | $9/guest |",
    ]
    assert next(cells_in(rows)).peers == ("$40/night",)
