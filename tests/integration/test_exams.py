from collections import Counter

import pytest

from ragq import task_types
from ragq.inference.judge import LocalJudge
from ragq.language import language_of
from ragq.operations.access import LOCAL_ADMIN
from ragq.pipelines.exam.job import ExamJob
from ragq.questions import BLANK, QUESTION_TYPES, QuestionChange
from ragq.store import exams, tasks
from tests.support.files import CHINESE, ENGLISH

MIX = dict(zip(QUESTION_TYPES, (4, 1, 4, 2, 1), strict=True))
ONE_CHOICE = {"single_choice": 1}


def start(box, path, types, **options):
    job = ExamJob(
        title="t", collections=["a"], path=path, question_types=types, difficulty=3, seed=1
    )
    return box.queue.submit(task_types.WRITE_EXAM, job.model_copy(update=options), "test").id


def failure(box, path, types, **options):
    """Run a task that must fail and leave no exam, and give its message."""
    task_id = start(box, path, types, **options)
    box.drain()
    assert tasks.get(task_id).status == "failed" and exams.listing(None) == []
    return tasks.get(task_id).message


def contents(exam, type_name=None):
    return [q["content"] for q in exam["questions"] if type_name in (None, q["question_type"])]


def options_of(content):
    return {option["key"]: option["content"] for option in content["data"]["options"]}


# With no chat model


@pytest.mark.parametrize(
    ("path", "text"), [("hr/handbook.md", ENGLISH), ("hr/手册.md", CHINESE)], ids=["en", "zh"]
)
def test_rules_make_a_full_sound_exam(handbooks, path, text):
    exam = handbooks.exam(path, MIX, difficulty=1)
    assert (exam["mode"], exam["actual_types"], exam["warnings"]) == ("rules", MIX, [])

    answers, snippets = [], []
    for question in exam["questions"]:
        content = question["content"]
        assert language_of(content["stem"]) is language_of(text)
        for source in question["source_trace"]["sources"]:
            assert source["snippet"] in content["explanation"]
            assert all(line in text for line in source["snippet"].split("\n"))
            snippets.append(source["snippet"])
        key = content["answer"]
        said = key[0][0] if question["question_type"] == "fill_blank" else key
        answers.append({"question_id": question["question_id"], "student_answer": said})
    assert len(set(snippets)) == len(snippets)
    assert sum(section["questions"] > 0 for section in exam["coverage"]) >= 6

    choices = contents(exam, "single_choice")
    assert not any(BLANK in each["stem"] for each in choices)
    assert max(Counter(each["answer"] for each in choices).values()) <= 2
    assert sorted(each["answer"] for each in contents(exam, "true_false")) == [0, 0, 1, 1]
    objective = answers[:-1]
    assert handbooks.grade(*objective)["score_rate"] == 100


def test_the_seed_decides_the_questions_and_a_plain_one_says_that_it_is(handbooks):
    first, again, other = (
        handbooks.exam("hr/handbook.md", {"single_choice": 4}, seed=seed, difficulty=5)
        for seed in (1, 1, 2)
    )
    assert contents(first) == contents(again) != contents(other)
    assert max(question["difficulty"] for question in first["questions"]) <= 3
    assert "4 of the questions describe no situation" in first["warnings"][0]


def test_difficulty_three_offers_the_figures_of_neighbouring_rules(box):
    box.add("a/x.md", "| City | Hotel limit |\n|-|-|\n| Big | $183 |\n| Small | $97 |")
    for difficulty, both_are_offered in ((1, False), (3, True)):
        (content,) = contents(box.exam("a/x.md", ONE_CHOICE, difficulty=difficulty))
        assert ({"$183", "$97"} <= set(options_of(content).values())) == both_are_offered


def test_wrong_options_are_of_the_key_s_kind_and_spelling(box):
    box.add("a/x.md", "Staff must be given four weeks of leave. A further 9 weeks is unpaid.")
    (content,) = contents(box.exam("a/x.md", ONE_CHOICE))
    assert len({text[0].isdigit() for text in options_of(content).values()}) == 1
    rows = [
        "Item | Limit",
        "- | -",
        "Load | 90 kg at most",
        "Shift | 8 hours at most",
        "Use | Indoor",
    ]
    box.add("a/y.md", "\n".join(f"| {row} |" for row in rows))
    task_id = start(box, "a/y.md", ONE_CHOICE)
    box.drain()
    assert tasks.get(task_id).status == "failed"


def test_fifty_questions_of_one_paragraph_end_with_a_shortfall(box):
    box.add("a/x.txt", "Receipts must be kept for 7 years. Claims above $500 need two signatures.")
    exam = box.exam("a/x.txt", dict.fromkeys(QUESTION_TYPES, 10))
    assert 0 < exam["total"] == sum(exam["actual_types"].values()) <= 2
    assert len(exam["warnings"]) == 5


def test_with_nothing_to_ask_the_task_fails_with_the_reason(box):
    box.add("a/x.txt", "Thank you for reading our newsletter. We hope that you enjoyed it.")
    assert "nothing to ask" in failure(box, "a/x.txt", ONE_CHOICE)
    box.add("a/y.txt", "Overtime must be recorded on the day that it is worked.")
    assert "only about figures" in failure(box, "a/y.txt", ONE_CHOICE)
    assert "is about “volcanoes”" in failure(box, "a/y.txt", ONE_CHOICE, topic="volcanoes")


def test_a_rule_that_is_made_two_ways_is_asked_only_under_its_heading(box):
    staff, managers = "The notice period must be 30 days.", "The notice period must be 60 days."
    box.add("a/same.md", f"{staff}\n\n{managers}")
    assert "nothing to ask" in failure(box, "a/same.md", ONE_CHOICE)
    box.add("a/apart.md", f"# Staff\n\n{staff}\n\n# Managers\n\n{managers}")
    (content,) = contents(box.exam("a/apart.md", {"fill_blank": 1}))
    assert (content["stem"].split()[0], content["answer"][0][0]) in (
        ("[Staff]", "30"),
        ("[Managers]", "60"),
    )


def test_a_topic_gets_all_its_points_and_no_others(handbooks):
    exam = handbooks.exam("hr/handbook.md", {"single_choice": 10}, topic="leave")
    assert exam["total"] >= 7
    sections = [each["source_trace"]["sources"][0]["section"] for each in exam["questions"]]
    assert all("leave" in section for section in sections)


def test_the_analysis_is_the_plan_that_is_followed(handbooks):
    exam = handbooks.exam("hr/手册.md", None, total=10)
    plan = exam["ai_analysis"]
    assert plan["question_types"] == exam["actual_types"] and exam["total"] == 10
    explanations = "".join(each["explanation"] for each in contents(exam))
    assert len(plan["knowledge_points"]) >= 10
    assert all(point.rstrip("。") in explanations for point in plan["knowledge_points"])
    assert "年假" in plan["summary"]


def test_wrong_parties_are_the_document_s_own_and_of_the_key_s_kind(box):
    rules = [
        "加班须事先经部门经理批准。",
        "设备丢失的，应当向信息中心报告。",
        "报销单须由财务总监签字。",
        "辞职应当向人力资源部提出。",
        "培训费用由员工承担。",
    ]
    box.add("a/x.md", "\n\n".join(rules))
    choices = contents(box.exam("a/x.md", {"single_choice": 5}))
    (content,) = [each for each in choices if "加班" in each["stem"]]
    options = options_of(content)
    assert content["stem"].endswith("加班须事先经谁批准？")
    assert options[content["answer"]] == "部门经理"
    assert set(options.values()) == {"部门经理", "信息中心", "财务总监", "人力资源部"}


def test_a_sentence_that_leans_on_the_one_before_is_asked_with_it_or_not_at_all(box):
    first = "If you fall ill abroad, call the insurer."
    box.add("a/x.md", f"{first} You can claim up to $700 for it. You must reply within 9 days.")
    (content,) = contents(box.exam("a/x.md", {"fill_blank": 2}))
    assert content["stem"].endswith(f"{first} You can claim up to ${BLANK} for it.")


def test_two_questions_on_a_section_make_a_written_one_with_a_point_for_each(box):
    rules = ["Claims must be sent within 30 days.", "Receipts must be kept for 7 years."]
    box.add("a/x.md", "# Expenses\n\n" + "\n\n".join(rules))
    (essay,) = contents(box.exam("a/x.md", {"subjective": 1}))
    assert "For how many years must receipts be kept?" in essay["stem"]
    assert sorted(each["point"] for each in essay["data"]["scoring_points"]) == rules


# With a scripted chat model and the real judge

RULE = "Staff get 3 days of rest after a trip of more than 900 km."
QUESTION = "How many days of rest do staff get after a trip of more than 900 km?"


@pytest.fixture
def written_from(box, double):
    """Give the question that comes of a rule when the model says this, or None if none does."""
    box.restart(**double.settings)

    def written(rule, said, types=ONE_CHOICE, **options):
        box.add("a/rules.md", rule)
        double.reply = said if callable(said) else lambda prompt: said
        task_id = start(box, "a/rules.md", types, **options)
        box.drain()
        if tasks.get(task_id).status == "completed":
            return tasks.result(task_id)["questions"][0]
        assert "passed the checks" in tasks.get(task_id).message
        return None

    return written


def wrong_lines(*answers):
    return "".join(f"{each}\n" for each in answers)


def test_the_model_words_a_question_that_grammar_cannot(written_from, double):
    content = written_from(RULE, f"Here you are!\n```\nQuestion: {QUESTION}\n```")["content"]
    assert content["stem"].endswith(QUESTION)
    assert options_of(content)[content["answer"]] == "3 days"
    assert double.prompts[-1].startswith(f"Source: rules\nRule: {RULE}\nAnswer: 3")


def test_a_question_that_does_not_follow_its_rule_is_dropped(written_from):
    for faulty in (
        "How many days of rest do staff get after a trip?",
        "How many days of rest do staff get after a trip of more than 500 km?",
        "How many days of rest do staff not get after a trip of more than 900 km?",
        "How many days of rest, counting public holidays and weekends, follow a 900 km trip?",
        "Do staff get days of rest after a trip of more than 900 km?",
        "In the passage, how many days of rest do staff get after a trip of more than 900 km?",
    ):
        assert written_from(RULE, faulty) is None, faulty


def test_a_wrong_action_must_go_against_the_rule(written_from):
    rule = "If the alarm sounds, leave the building by the stairs."
    against = ["Lock yourself in the store room", "Stay at your desk until called"]
    said = wrong_lines("Exit the building using the stairs", "Ignore the alarm at first", *against)
    content = written_from(rule, said)["content"]
    options = options_of(content)
    assert content["stem"].endswith("If the alarm sounds, what should you do?")
    assert options.pop(content["answer"]) == "Leave the building by the stairs"
    assert sorted(options.values()) == against


@pytest.mark.parametrize(("amount", "is_covered"), [("$800", True), ("$300", False)])
def test_a_situation_takes_the_place_of_a_condition_that_it_meets(written_from, amount, is_covered):
    rule = "If a claim is above $500, receipts must be sent within 10 days."
    situation = f"You make a claim for {amount}."
    question = written_from(rule, situation, difficulty=4)
    stem = question["content"]["stem"]
    assert (question["difficulty"] == 4) == (situation in stem) == is_covered
    assert stem.casefold().endswith("within how many days must receipts be sent?")


def test_a_situation_is_cut_off_before_it_gives_the_ruling(written_from):
    rule = "采购部收到申请后，应当在五日内通知供应商。"
    said = "小李向采购部提交了申请，采购部应当在五日内通知小李。"
    stem = written_from(rule, said, difficulty=4)["content"]["stem"]
    assert "小李向采购部提交了申请。" in stem and stem.endswith("应当在多少日内通知供应商？")


def test_questions_on_a_list_hold_only_its_own_items_as_right(written_from):
    steps = ["Close the valve", "Open the windows", "Call the engineer"]
    rule = "If gas leaks, staff must:\n\n" + "".join(f"- {each}\n" for each in steps)

    def said(prompt):
        if "wrong answers" in prompt:
            return wrong_lines("Open the windows wide", "Light a match")
        return "What must staff do if gas leaks?"

    choice = written_from(rule, said, {"multiple_choice": 1})["content"]
    assert {options_of(choice)[key] for key in choice["answer"]} == set(steps)
    assert set(options_of(choice).values()) == {*steps, "Light a match"}
    essay = written_from(rule, said, {"subjective": 1})["content"]
    assert essay["stem"].endswith("What must staff do if gas leaks?")
    assert [each["point"] for each in essay["data"]["scoring_points"]] == [f"{s}." for s in steps]


def test_without_the_judge_the_model_is_not_trusted(box, double):
    box.restart(**double.settings)
    box.app.judge = LocalJudge("")
    box.add("a/x.txt", RULE)
    exam = box.exam("a/x.txt", {"fill_blank": 1}, difficulty=4)
    assert exam["mode"] == "rules" and "nothing could check" in exam["notice"]
    assert not any(RULE in prompt for prompt in double.prompts)


# While the task runs


@pytest.fixture
def at_third_question(box, double):
    """Write four questions, and do something when the model is asked for the third."""
    box.restart(**double.settings)
    box.add("a/x.md", ENGLISH)

    def run(action):
        task_id = start(box, "a/x.md", {"single_choice": 4}, difficulty=4)
        done = []

        def answer(prompt):
            if len(exams.questions(task_id)) == 2 and not done:
                done.append(action(task_id))
            return "No idea."

        double.reply = answer
        box.drain()
        assert done
        return task_id

    return run


def test_a_task_that_fails_keeps_its_finished_questions(at_third_question, double):
    task_id = at_third_question(lambda _: setattr(double, "fault", "too long"))
    assert tasks.get(task_id).status == "failed"
    assert len(exams.questions(task_id)) in (2, 3)


def test_a_cancelled_task_keeps_its_finished_questions(at_third_question, box):
    task_id = at_third_question(lambda task_id: box.app.tasks.cancel(LOCAL_ADMIN, task_id))
    assert tasks.get(task_id).status != "completed"
    assert len(exams.questions(task_id)) in (2, 3)


def test_an_exam_that_is_deleted_meanwhile_does_not_come_back(at_third_question, box):
    task_id = at_third_question(lambda exam_id: box.app.exams.delete(LOCAL_ADMIN, exam_id))
    assert "deleted" in tasks.get(task_id).message
    assert exams.listing(None) == []


def test_a_question_written_anew_is_on_another_point_and_keeps_its_marks(handbooks):
    exam = handbooks.exam("hr/handbook.md", {"single_choice": 3})
    ids = exam["exam_id"], exam["questions"][0]["question_id"]
    task_id = handbooks.app.exams.regenerate_question(LOCAL_ADMIN, *ids)
    handbooks.app.exams.edit_question(LOCAL_ADMIN, *ids, QuestionChange(max_score=7))
    handbooks.finish(task_id)
    first, *_ = handbooks.app.exams.get(LOCAL_ADMIN, exam["exam_id"]).questions
    assert first.max_score == 7
    assert first.content.explanation not in [each["explanation"] for each in contents(exam)]
