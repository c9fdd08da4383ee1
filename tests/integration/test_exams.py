import json
import re
from random import Random

import pytest

from ragq.language import is_chinese
from ragq.pipelines.exam import checks
from ragq.pipelines.exam.distractors import Distractors, bound
from ragq.pipelines.exam.drafts import Draft
from ragq.pipelines.exam.material import Material
from ragq.pipelines.exam.targets import find_targets
from ragq.pipelines.judging import Judge
from ragq.questions import QUESTION_TYPES, GivenContent
from ragq.store.chunks import Chunk
from tests.support.files import CHINESE, ENGLISH

MIX = dict(zip(QUESTION_TYPES, (4, 2, 4, 2, 1), strict=True))
RULE = "Receipts must be kept for 7 years."


@pytest.mark.parametrize(
    ("path", "text"), [("hr/handbook.md", ENGLISH), ("hr/手册.md", CHINESE)], ids=["en", "zh"]
)
@pytest.mark.parametrize("difficulty", [1, 5])
def test_rules_make_a_full_sound_exam(handbooks, path, text, difficulty):
    exam = handbooks.exam(path, MIX, difficulty=difficulty)
    questions = exam["questions"]
    assert (exam["mode"], exam["actual_types"], exam["warnings"]) == ("rules", MIX, [])
    sources = [source for each in questions for source in each["source_trace"]["sources"]]
    assert all(source["snippet"] in text for source in sources)
    assert len({source["section"] for source in sources}) >= 6
    assert all(is_chinese(each["content"]["stem"]) == is_chinese(text) for each in questions)
    assert sorted(
        each["content"]["answer"] for each in questions if each["question_type"] == "true_false"
    ) == [False, False, True, True]
    keys = [(each, each["content"]["answer"]) for each in questions]
    answers = [
        {
            "question_id": q["question_id"],
            "student_answer": [a[0] for a in key] if q["question_type"] == "fill_blank" else key,
        }
        for q, key in keys
    ]
    assert handbooks.grade(*answers)["score_rate"] == 100


def test_seed_and_difficulty_decide_the_questions(handbooks):
    def stems(**options):
        return [
            each["content"]["stem"]
            for each in handbooks.exam("hr/handbook.md", MIX, **options)["questions"]
        ]

    assert stems(seed=1) == stems(seed=1) != stems(seed=2)
    applied = re.compile("A case of|What comes next")
    assert any(map(applied.search, stems(difficulty=5))) and not any(
        map(applied.search, stems(difficulty=1))
    )


def test_fifty_questions_of_one_paragraph_end_with_a_shortfall(box):
    box.add("a/x.txt", text := f"{RULE} Claims above $500 need two signatures.")
    exam = box.exam("a/x.txt", dict.fromkeys(QUESTION_TYPES, 10))
    assert 0 < exam["total"] == sum(exam["actual_types"].values()) <= 2
    assert len(exam["warnings"]) == 5
    assert all(
        source["snippet"] in text
        for each in exam["questions"]
        for source in each["source_trace"]["sources"]
    )


def test_a_statement_that_the_document_makes_two_ways_is_not_asked(box):
    box.add(
        "a/x.md",
        "# Staff\n\nThe notice period is 30 days.\n\n# Managers\n\nThe notice period is 60 days.",
    )
    assert box.exam("a/x.md", {"single_choice": 2, "fill_blank": 2})["total"] == 0


def test_a_figure_is_not_a_choice_if_a_smaller_one_is_true_too(box):
    box.add("a/x.txt", "The fair drew over 500 visitors. Orders of over 40 boxes need approval.")
    (question,) = box.exam("a/x.txt", {"single_choice": 2})["questions"]
    assert question["content"]["stem"] == "Orders of over ___ boxes need approval."


def test_a_topic_and_a_smart_mix(handbooks):
    exam = handbooks.exam("hr/handbook.md", {"single_choice": 2}, topic="sick leave")
    assert all(
        "leave" in each["source_trace"]["sources"][0]["section"] for each in exam["questions"]
    )
    smart = handbooks.exam("hr/手册.md", None, total=10)
    assert smart["ai_analysis"]["question_types"] == smart["actual_types"]
    assert smart["total"] == 10 and "年假" in smart["ai_analysis"]["knowledge_points"]


@pytest.mark.parametrize(
    ("rule", "side", "false"),
    [
        ("Passwords must be at least 14 characters long.", 1, "15"),
        ("Passwords must not be shorter than 14 characters.", 1, "15"),
        ("An absence of more than 3 days requires a certificate.", 1, "2"),
        ("A training session lasts 4 to 9 hours.", 1, "5 9"),
        ("办公电脑的密码长度不得少于12位。", 1, "13"),
        ("每次连续休假的时间不得超过8天。", -1, "7"),
        ("连续病假超过4天的，须提交医院证明。", 1, "3"),
    ],
)
def test_a_false_statement_does_not_follow_from_the_rule(embedder, rule, side, false):
    material = Material([Chunk(rule)])
    (fact,) = material.facts
    assert bound(fact, fact.targets[0]) == side
    made = Distractors(material, embedder).falsehood(fact, fact.targets[0], True, Random(0))
    assert re.findall(r"\d+", made) == false.split()


@pytest.mark.parametrize(
    ("sentence", "targets"),
    [
        ("The wall runs for 73 miles (117 km) from Carlisle.", ["Carlisle"]),
        ("Staff register with the Service Desk (SD) within 3 days.", ["3 days"]),
        ("He studied the Italian painters in Rome.", ["Rome"]),
        ("弗朗西斯·克里克生于1916年。", ["1916年"]),
    ],
)
def test_what_is_restated_or_only_part_of_a_name_is_not_asked_for(sentence, targets):
    assert [target.text for target in find_targets(sentence)] == targets


def draft(
    stem="How long are receipts kept?", options=("7 years", "5 years", "9 years"), snippet=RULE
):
    data = {
        "options": [{"key": key, "content": text} for key, text in zip("ABC", options, strict=True)]
    }
    return Draft(
        "single_choice",
        GivenContent(stem=stem, data=data, answer="A"),
        [(Chunk(RULE), snippet)],
        frozenset(),
    )


@pytest.mark.parametrize(
    ("faulty", "fault"),
    [
        (draft(snippet="Receipts are kept for ever."), "not in the source"),
        (draft(options=("8 years", "5 years", "9 years")), "does not support"),
        (draft(options=("7 years", "seven years", "9 years")), "the same"),
        (draft(options=("7 years", "5 years", "All of the above")), "leans on"),
        (draft(stem="In the text above, how long?"), "leans on"),
        (draft(stem="Are receipts kept 7 years, or how long?"), "gives the answer away"),
    ],
)
def test_checks(faulty, fault):
    assert checks.fault(draft(), []) is None
    assert fault in checks.fault(faulty, [])
    assert "repeats" in checks.fault(draft(), [checks.gist(draft())])


def with_model(box, double, monkeypatch, skill):
    monkeypatch.setattr(Judge, "skill", lambda self, like: skill)
    box.restart(**double.settings)
    box.add("a/x.txt", RULE)
    return lambda: [
        each["content"] for each in box.exam("a/x.txt", {"single_choice": 1})["questions"]
    ]


def test_the_model_words_a_stem_and_vetoes_a_key(box, double, monkeypatch):
    make = with_model(box, double, monkeypatch, 0.6)
    for wording, reply, stems in (
        ("How long must receipts be kept?", "7 years", ["How long must receipts be kept?"]),
        ("Who won the cup?", "7 years", ["Receipts must be kept for ___."]),
        ("How long must receipts be kept?", "3 weeks", []),
    ):
        double.reply = lambda prompt, w=wording, r=reply: w if "Write a question" in prompt else r
        assert [each["stem"] for each in make()] == stems


def test_a_strong_model_authors_and_is_checked(box, double, monkeypatch):
    make = with_model(box, double, monkeypatch, 1.0)
    stem = "A receipt dates from 2020. When may it first be destroyed?"
    good = json.dumps(
        {"quote": RULE, "stem": stem, "right": "2027", "wrong": ["2021", "2023", "2025"]}
    )
    replies = iter(["Here you are!", good[:40], f"```json\n{good}\n```"])
    double.reply = lambda prompt: next(replies, "7") if prompt == f"Source: {RULE}" else "7"
    double.yes = lambda prompt: 0.9 if prompt.endswith("2027") else 0.1
    assert make()[0]["stem"] == stem
    double.reply = lambda prompt: good if prompt == f"Source: {RULE}" else "7"
    two_right_options = ("2027", "2025")
    double.yes = lambda prompt: 0.9 if prompt.endswith(two_right_options) else 0.1
    assert make()[0]["stem"] != stem
