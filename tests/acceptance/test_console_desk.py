"""The help desk, evaluation, intents and tasks in a real browser."""

import json

import httpx
import pytest
from playwright.sync_api import expect

from ragq.client import Client
from ragq.language import han_count
from tests.support.browser import DESKTOP, PHONE, Console, token_for
from tests.support.service import Service, eventually

VIEWS = [("en", DESKTOP), ("zh", PHONE)]
HTML = "<img src=x onerror=alert(1)>"
DOG = {
    "en": ("Can I bring my dog to the office?", "Dogs are welcome in the office on Fridays."),
    "zh": ("可以带狗来办公室吗？", "每周五可以带狗来办公室。"),
}
LEAVE = "How many days of annual leave do I get?"
ENGLISH = "# Leave\n\nStaff get 20 days of annual leave."
CHINESE = "# 年假\n\n员工每年有十天年假。"
CUP = "Who won the cup final?,handbook.md"
SHEETS = {
    "en": f"Question,Documents\n{LEAVE},handbook.md\n年假有几天？,手册.md; handbook.md\n{CUP}",
    "zh": f"问题,期望文档\n{LEAVE},handbook.md\n年假有几天？,手册.md、handbook.md\n{CUP}",
}


@pytest.fixture(scope="module")
def service(tmp_path_factory, embedder):
    with Service(tmp_path_factory.mktemp("data"), api_key="master") as service:
        service.add("handbook.md", ENGLISH, "hr")
        yield service
        assert "Traceback" not in service.log.read_text()


@pytest.mark.parametrize(("language", "size"), VIEWS)
def test_a_trainer_answers_what_was_refused(browser, service, language, size):
    team, (question, answer) = f"team-{language}", DOG[language]
    service.add("handbook.md", ENGLISH, team)
    employee = Client(service.url, token_for(service, "reader", f"ann.{team}", collections=[team]))
    trainer = token_for(service, "editor", f"bo.{team}", collections=[team])
    with Console(browser, service, trainer, language, size) as console:
        console.open()
        console.menu("Unanswered")
        console.sees("No question is waiting")
        console.screenshot("unanswered-empty")

        for asked in (DOG["en"][0], DOG["zh"][0], question, f"Wifi password? {HTML}"):
            assert employee.ask(asked)["refused"]
        disliked = employee.ask(LEAVE)["messageId"]
        employee.post(f"/conversations/messages/{disliked}/feedback", vote=-1)
        service.ask("Who is being let go?")  # in every collection, so not for this trainer
        console.page.reload()
        expect(console.row("")).to_have_count(3)
        console.sees("Refused", console.row(question).filter(has_text="3"))
        console.sees("Voted down", console.row(LEAVE))
        expect(console.page.locator("main")).not_to_contain_text("ann.")
        console.check("unanswered-full")

        console.press("Dismiss", console.row(HTML))
        console.press("Dismiss")
        expect(console.row(HTML)).to_have_count(0)

        console.press("Answer", console.row(question))
        console.field("Answer").fill(answer)
        console.page.reload()
        console.press("Answer", console.row(question))
        expect(console.field("Answer")).to_have_value(answer)
        console.check("answer-dialog")
        console.press("Save the answer")
        console.sees("The answer is saved, and can now be cited.")
        expect(console.row(question)).to_have_count(0)
        console.screenshot("answer-saved")
    assert answer in employee.ask(question)["sources"][0]["excerpt"]
    service.call("DELETE", f"/collections/{team}", params={"force": True})


def test_the_help_desk_by_command(service):
    service.ask("Is there a bicycle shed?", collections=["hr"])
    service.ask("Who won the cup final?", collections=["hr"])
    listed = json.loads(service.cli("unanswered", "--json").stdout)["groups"]
    ids = {each["questions"][0]: each["group_id"] for each in listed}
    done = service.cli(
        "unanswered", "answer", "Is there a bike shed?", "Behind gate 2.", "-c", "hr"
    )
    assert "left the list: 1" in done.stdout
    service.cli("unanswered", "dismiss", ids["Who won the cup final?"])
    assert service.get("/unanswered")["total"] == len(listed) - 2


def start_run(console, name, sheet, collection):
    console.front.locator("input[type=file]").set_input_files(
        {"name": "set.csv", "mimeType": "text/csv", "buffer": sheet.encode("gbk")}
    )
    console.field("Name").fill(name)
    console.field("Search in").select_option(collection)
    console.press("Start")


@pytest.mark.parametrize(("language", "size"), VIEWS)
def test_an_admin_finds_the_question_that_got_worse(browser, service, language, size):
    collection, sheet = f"policy-{language}", SHEETS[language]
    service.add("handbook.md", ENGLISH, collection)
    service.add("手册.md", CHINESE, collection)
    admin = token_for(service, "admin", f"cy.{language}", collections=[collection])
    with Console(browser, service, admin, language, size) as console:
        console.allow("status of 400")
        console.open("/evaluation")
        console.sees("No runs yet")
        console.screenshot("runs-empty")
        console.press("Start a run")
        start_run(console, "first", sheet.replace("手册", "手侧"), collection)
        expect(console.front.get_by_role("alert")).to_contain_text("手侧.md")
        console.check("start-failing")
        start_run(console, "first", sheet, collection)
        console.sees("Done", console.row("first"))
        console.follow("Compare")
        console.sees("There is no other run to compare with")
        console.screenshot("comparison-empty")
        console.page.go_back()

        service.add("handbook.md", "# Parking\n\nThe car park closes at nine.", collection)
        console.press("Start a run")
        start_run(console, "second", sheet, collection)
        console.sees("Done", console.row("second"))
        console.check("runs-full")
        console.follow("second")
        expect(console.row("")).to_have_count(1)
        expect(console.row("cup final")).to_contain_text(
            {"en": "Refused", "zh": "被拒答"}[language]
        )
        console.screenshot("run-faults")
        console.follow("All questions")
        expect(console.row("")).to_have_count(3)
        console.check("run")

        console.follow("Compare")
        expect(console.row(LEAVE)).to_be_visible()
        console.check("comparison")
        console.row(LEAVE).get_by_role("link").click()
        before = console.page.locator(".trace-columns section").first
        console.sees("Expected document", before)
        console.check("trace")

        console.page.go_back()
        console.follow("second")
        console.follow("Report")
        heading = console.page.frame_locator("iframe").locator("h1")
        expect(heading).to_have_text({"en": "Evaluation report", "zh": "评测报告"}[language])
        console.check("report")

        console.menu("Evaluation")
        console.press("Delete {name}", name="first")
        console.press("Delete")
        expect(console.row("")).to_have_count(1)


@pytest.mark.parametrize(("language", "size"), VIEWS)
def test_an_admin_edits_the_intents_and_tries_a_question(browser, service, language, size):
    with Console(browser, service, token_for(service, "admin"), language, size) as console:
        console.allow("status of 400")
        console.open("/intents")
        console.sees("No intents")
        console.screenshot("intents-empty")
        tree = b"[{intentCode: people, name: People, children: [{intentCode: pay, name: Pay}]}]"
        console.page.locator("input[type=file]").set_input_files(
            {"name": "intents.yaml", "mimeType": "application/yaml", "buffer": tree}
        )
        expect(console.row("")).to_have_count(2)

        console.press("Add an intent")
        console.field("Name").fill("Time off")
        console.field("Code").fill("leave")
        console.field("Under").select_option("people")
        console.field("Examples").fill(f"{LEAVE}\n\n年假有几天？")
        console.field("Goes to").select_option("2")
        console.press("Save")
        expect(console.front).to_contain_text(
            {"en": "tool's name.", "zh": "必须填写工具名称"}[language]
        )
        console.check("intent-failing")
        console.field("Goes to").select_option("0")
        console.field("hr").check()
        console.press("Save")
        expect(console.row("Time off")).to_contain_text("hr")

        console.field("Try a question").fill("How much annual leave is there?")
        console.press("Try")
        console.sees("{name} (confidence {confidence})", name="Time off")
        console.check("intents-full")

        console.press("Delete {name}", name="People")
        console.press("Delete")
        console.sees("No intents")


@pytest.mark.parametrize(("language", "size"), VIEWS)
def test_an_admin_stops_and_retries_tasks(browser, service, language, size):
    broken = f"broken-{language}.pdf"
    error = service.ended(service.upload(broken, b"%PDF-1.4 and no more", "hr"))["error"]
    queries = [{"query_id": number, "query": f"Leave rule {number}?"} for number in range(3000)]
    with Console(browser, service, token_for(service, "admin"), language, size) as console:
        console.open("/tasks")
        long_run = service.post("/eval/runs", queries=queries, answers=False)["task_id"]
        row = console.row("").filter(has=console.page.locator(f"[href$='{long_run}']"))
        expect(row.get_by_role("progressbar")).to_be_visible()
        console.screenshot("tasks-running")
        for button in ("Retry", None):
            console.press("Stop", row)
            console.press("Stop")
            console.sees("Cancelled", row)
            if button:
                console.press(button, row)
        console.check("tasks-full")

        console.field("Status").select_option("failed")
        console.field("Type").select_option("upload")
        expect(row).to_have_count(0)
        console.field("Type").select_option("summary")
        console.sees("Nothing matches")
        console.screenshot("tasks-empty")
        console.page.go_back()
        console.row(broken).get_by_role("link").click()
        reason = console.page.locator("main").get_by_role("alert")
        expect(reason).to_contain_text(broken)
        # It was stored before this reader's language was known.
        assert han_count(reason.inner_text()) if language == "zh" else error in reason.inner_text()
        console.check("task-failed")


def test_a_screen_that_cannot_load_says_so_and_can_try_again(browser, service):
    with Console(browser, service, "master") as console:
        console.allow("net::ERR", "status of 404")
        for screen, api in (
            ("unanswered", "unanswered"),
            ("evaluation", "eval/runs"),
            ("intents", "intent-tree/trees"),
            ("tasks", "tasks"),
        ):
            console.page.route(f"{service.url}/{api}*", lambda route: route.abort(), times=1)
            console.open(f"/{screen}")
            expect(console.find("button", "Try again")).to_be_visible()
            console.screenshot(f"{screen}-failing")
            console.press("Try again")
            expect(console.page.locator("h1")).to_be_visible()
        console.open("/evaluation/gone/trace?query=1")
        console.sees("This is not here")
        console.screenshot("run-missing")


def test_what_was_stored_is_read_in_the_language_of_its_reader(service):
    broken = service.ended(service.upload("damaged.docx", b"no document", "hr"))
    conversation = service.ask(LEAVE, collections=["hr"])["conversationId"]

    def texts(language):
        headers = {"Authorization": "master", "Accept-Language": language}
        with httpx.Client(base_url=service.url, headers=headers, trust_env=False) as client:
            task = client.get(f"/tasks/{broken['task_id']}").json()["data"]
            failed = client.get("/documents/list?status=failed").json()["data"]["documents"]
            (turn,) = client.get(f"/conversations/{conversation}").json()["data"]["messages"]
            errors = [client.get(path).json() for path in ("/tasks/x", "/tasks?limit=0", "/x")]
            started = client.post("/sync").json()
        assert [each["reason"] for each in errors] == [
            "task_missing",
            "invalid_input",
            "no_such_route",
        ]
        return [
            *(task[name] for name in ("description", "stage", "message", "error")),
            *(each["message"] for each in (*errors, started, started["data"])),
            failed[0]["error"],
            turn["notice"],
        ]

    assert all(map(han_count, texts("zh-CN,zh;q=0.9,en;q=0.8")))
    eventually(lambda: not service.is_busy())
    assert not any(map(han_count, texts("en-GB")))
    assert (broken["description"], broken["stage"]) == ("上传文件: damaged.docx", "失败")
