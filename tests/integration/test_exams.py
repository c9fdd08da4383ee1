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
    box.add("a/y.txt", "Overtime must be approved by a manager before it is worked.")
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
    assert exam["total"] >= 9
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


# With a scripted chat model and the real judge

RULE = "A claim above $500 must be approved by the Finance Director."
QUESTION = "Who must approve a claim above $500?"
WRONG = ("The line manager", "The head of sales", "The company secretary")


def reply(question=QUESTION, right="The Finance Director", wrong=WRONG, case=""):
    lines = [f"Question: {question}", f"Right: {right}", *(f"Wrong: {each}" for each in wrong)]
    return "\n".join([*lines, f"Case: {case}" if case else ""])


@pytest.fixture
def written_from(box, double):
    """Give the one question that comes of a reply."""
    box.restart(**double.settings)
    box.add("a/rules.txt", RULE)

    def written(said, types=ONE_CHOICE, **options):
        double.reply = lambda prompt: said
        (question,) = box.exam("a/rules.txt", types, **options)["questions"]
        return question

    return written


def test_the_model_writes_from_a_rule_with_its_title(written_from, double):
    content = written_from("Here you are!\n```\n" + reply() + "```")["content"]
    options = options_of(content)
    assert content["stem"].endswith(QUESTION)
    assert options.pop(content["answer"]) == "The Finance Director"
    assert sorted(options.values()) == sorted(WRONG)
    assert double.prompts[-1] == f"Source: rules\nRule: {RULE}"


def test_a_reply_that_does_not_hold_up_gives_way_to_a_plain_question(written_from):
    for faulty in (
        "I cannot help with that.",
        reply()[:50],
        reply(right="The line manager", wrong=("The Finance Director", *WRONG[1:])),
        reply("Who need not approve a claim above $500?"),
        reply("Who must approve a claim?"),
        reply("Who must approve a claim above $900?"),
        reply("Must a claim above $500 be approved by the Finance Director?", "Yes"),
        reply("In the passage, who must approve a claim above $500?"),
        reply("Who, like the Finance Director, must approve a claim above $500?"),
        reply(wrong=("HR", "IT", "Sales")),
    ):
        assert "above what amount" in written_from(faulty)["content"]["stem"], faulty


def test_a_question_that_asks_for_a_rule_s_only_figure_is_kept(box, double):
    box.restart(**double.settings)
    box.add("a/x.txt", "You can take three days of study leave for an exam, a thesis or a course.")
    question = "How many days of study leave are granted for a thesis or a course?"
    for key, is_kept in (("Three days", True), ("Four days", False)):
        double.reply = lambda prompt, key=key: reply(question, key)
        (content,) = contents(box.exam("a/x.txt", ONE_CHOICE))
        assert content["stem"].endswith(question) == is_kept


def test_a_wrong_option_that_the_source_entails_is_left_out(written_from):
    content = written_from(reply(wrong=("A director", *WRONG[:2])))["content"]
    assert set(options_of(content).values()) == {"The Finance Director", *WRONG[:2]}


@pytest.mark.parametrize(("amount", "difficulty"), [("$800", 4), ("$300", 3)])
def test_a_case_is_used_only_if_the_rule_covers_it(written_from, amount, difficulty):
    case = f"Sam makes a claim for {amount}. Who must approve it?"
    question = written_from(reply(case=case), difficulty=4)
    assert question["difficulty"] == difficulty
    assert question["content"]["stem"].endswith(case if difficulty == 4 else QUESTION)


def test_a_case_does_not_put_its_person_in_another_party_s_place(box, double):
    box.restart(**double.settings)
    box.add("a/x.txt", "采购部收到申请后，应当在五日内通知供应商。")
    question = "采购部收到申请后，应当在多少日内通知供应商？"
    case = "小李向采购部提交了申请。采购部收到后应当在多少日内通知小李？"
    double.reply = lambda prompt: f"问题：{question}\n正确：五日\n案例：{case}"
    (content,) = contents(box.exam("a/x.txt", ONE_CHOICE, difficulty=4))
    assert content["stem"].endswith(f"小李向采购部提交了申请。{question}")


def test_written_and_multiple_choice_questions_hold_only_what_the_source_states(box, double):
    box.restart(**double.settings)
    steps = ["Close the valve", "Open the windows", "Call the engineer"]
    box.add("a/x.md", "If gas leaks, staff must:\n\n" + "".join(f"- {each}\n" for each in steps))
    question = "Question: What must staff do if gas leaks?\n"
    double.reply = lambda prompt: (
        question
        + "".join([*(f"Right: {each}\n" for each in [*steps, "Go home"]), "Wrong: Light a match\n"])
    )
    (choice,) = contents(box.exam("a/x.md", {"multiple_choice": 1}))
    assert {options_of(choice)[key] for key in choice["answer"]} == set(steps)
    (essay,) = contents(box.exam("a/x.md", {"subjective": 1}))
    assert essay["stem"].endswith("What must staff do if gas leaks?")
    assert [each["point"] for each in essay["data"]["scoring_points"]] == [f"{s}." for s in steps]


def test_without_the_judge_the_model_is_not_trusted(box, double):
    box.restart(**double.settings)
    box.app.judge = LocalJudge("")
    box.add("a/x.txt", RULE)
    double.reply = lambda prompt: reply()
    exam = box.exam("a/x.txt", ONE_CHOICE)
    assert exam["mode"] == "rules" and "nothing could check" in exam["notice"]
    assert not any(RULE in prompt for prompt in double.prompts)


# While the task runs


@pytest.fixture
def at_third_question(box, double):
    """Write four questions, and do something when the model is asked for the third."""
    box.restart(**double.settings)
    box.add("a/x.md", ENGLISH)

    def run(action):
        task_id = start(box, "a/x.md", {"single_choice": 4})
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
