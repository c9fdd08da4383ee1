import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ragq.language import squeeze
from ragq.pipelines.grading import screening, wording
from ragq.pipelines.grading.points import MOST_POINTS, rubric_of
from ragq.questions import GivenContent


def rubric(reference, question="What is the rule?"):
    return rubric_of(GivenContent(stem=question, answer=reference))


@pytest.mark.parametrize(
    "points",
    [
        "Lock the door; |shut the window.",
        "The driver signs the note, |and the clerk files it.",
        "If the light is red, then stop the belt. |If it is green, then carry on.",
        "Doors, gates and hatches are kept shut at night.",
        "Refunds over $1,000 (by card, or in cash) need approval.",
        "First aid kits are checked monthly.",
        "发现漏水时，应关闭阀门，|并通知物业。",
        "所需材料：身份证、|照片|和体检报告。",
    ],
)
def test_a_reference_is_split_where_it_says_separate_things(points):
    found = rubric(points.replace("|", ""), "所需材料有哪些？")
    assert found.order == "free"
    assert len(found.points) == points.count("|") + 1
    for point, expected in zip(found.points, points.split("|"), strict=True):
        assert squeeze(point.claim) in squeeze(expected)


@pytest.mark.parametrize(
    ("question", "reference", "order"),
    [
        ("How is it done?", "Stop the belt, then clear the jam.", "fixed"),
        ("怎么处理？", "先停机，再清料。", "fixed"),
        ("Give them in order.", "Stop the belt. Clear the jam.", "fixed"),
        ("What steps can you take?", "Lock the door. Shut the window.", "perhaps"),
        ("Give the steps, in any order.", "Lock the door. Shut the window.", "free"),
        ("为什么？", "首先成本低，其次速度快。", "free"),
    ],
)
def test_order_counts_only_for_a_procedure(question, reference, order):
    assert rubric(reference, question).order == order


def test_two_phrases_in_each_others_places_are_told_from_a_list_in_another_order():
    assert wording.has_exchange("The buyer pays the seller", "The seller pays the buyer")
    assert not wording.has_exchange("Wear gloves and goggles", "Wear goggles and gloves")
    assert not wording.has_exchange("Wash before lunch", "Before lunch wash")


def test_a_lone_character_says_nothing_unless_it_can_be_the_answer():
    assert screening.says_nothing("解", rubric("每批最多抽检5件"))
    assert not screening.says_nothing("五", rubric("每批最多抽检5件"))
    assert not screening.says_nothing("能", rubric("可以"))


PIECES = [*"，,、;：:。.()\n 先再和时1", " and ", "then ", "if ", "stop", "检查", "are"]


@settings(max_examples=200)
@given(st.lists(st.sampled_from(PIECES), max_size=60).map("".join))
def test_any_reference_gives_few_points_and_any_answer_gives_quotes_from_itself(text):
    points = rubric(text).points
    assert len(points) <= MOST_POINTS and all(each.claim for each in points)
    assert all(clause in text for clause in wording.clauses(text, of_procedure=True))
