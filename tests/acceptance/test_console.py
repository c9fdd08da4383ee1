"""The console in a real browser: an employee's day of asking, and a trainer's in the library."""

import re
import threading

import httpx
import openpyxl
import pytest
from playwright.sync_api import expect

from tests.support.browser import DESKTOP, PASSWORD, PHONE, Console, token_for
from tests.support.double import OllamaDouble
from tests.support.files import pdf, prose, saved
from tests.support.service import Service, eventually
from tests.support.sitting import QUESTIONS

HTML = "<img src=x onerror=alert(1)>"
CRATE = "A crate may measure 60*40*30 cm at most."
RULES = "\n\n".join(f"## Rule {number}\n\n{prose(number, 1)}" for number in range(40))
SHIPPING = f"""# Shipping

{RULES}

## Crates

{CRATE.replace("*", "&ast;")} `{HTML}`

| Crate | Fee |
|---|---|
| Small | 12 |
| Large | 30 |
"""
ANSWER = [
    "A crate may measure **at most** 60*40*30 cm [1]. ",
    "These are the fees [1].\n\n| Crate | Fee |\n|---|---|\n| Small | 12 |\n| Large | 30 |\n\n",
    f"{HTML} [1].",
]


@pytest.fixture(scope="module")
def model():
    double = OllamaDouble()
    yield double
    double.stop()


@pytest.fixture(scope="module")
def service(tmp_path_factory, embedder, model):
    with Service(tmp_path_factory.mktemp("data"), api_key="master", **model.settings) as service:
        service.add("shipping.md", SHIPPING, "depot")
        pump = pdf("An introduction.", "The pump is oiled every ninety days.")
        service.add("pump.pdf", pump, "plant")
        yield service
        assert "Traceback" not in service.log.read_text()


def ask(console, question):
    console.field("Question").fill(question)
    console.page.keyboard.press("Enter")


def log_in_for_the_first_time(console, username, first_password):
    console.allow("status of 401")
    console.field("Username").fill(username)
    console.field("Password").fill("not the password")
    console.press("Log in")
    console.sees("The username or the password is wrong.")
    console.check("login-failing")
    console.field("Password").fill(first_password)
    console.press("Log in")
    console.field("New password").fill(PASSWORD)
    console.field("Type it again").fill(PASSWORD)
    console.screenshot("first-password")
    console.press("Save")
    console.sees("Hello, {name}", name=HTML)


@pytest.mark.parametrize(("language", "size"), [("zh", DESKTOP), ("en", PHONE)])
def test_an_employee_asks(browser, service, model, language, size):
    username = f"employee-{language}"
    first_password = service.post("/people", username=username, name=HTML)["first_password"]
    may_begin, may_end = threading.Event(), threading.Event()

    def paced_reply(_):
        may_begin.wait(60)
        yield from ANSWER[:2]
        may_end.wait(60)
        yield ANSWER[2]

    model.reply = paced_reply
    with Console(browser, service, None, language, size) as console:
        page, answer = console.page, console.page.locator(".answer").last
        console.open()
        log_in_for_the_first_time(console, username, first_password)
        expect(page.locator("header a[href='#/tasks'], main .parts")).to_have_count(0)
        console.sees("No exams are due")
        console.screenshot("home-employee-empty")
        exam = service.post("/exams", title="Depot safety", questions=QUESTIONS)
        service.post("/assignments", exam_id=exam["exam_id"], people=[username])
        page.reload()
        console.sees("Depot safety")
        console.check("home-employee")

        # The passages come before the model has said anything, and Markdown while it speaks.
        ask(console, "How large may a crate be?")
        expect(page.locator(".source-card").first).to_contain_text(CRATE)
        console.sees("Reading the passages…")
        console.screenshot("ask-waiting")
        may_begin.set()
        expect(answer.locator("strong")).to_have_text("at most")
        expect(answer).to_contain_text("60*40*30")

        # The answer goes on while its asker is elsewhere.
        console.menu("Library")
        page.go_back()
        expect(console.find("button", "Stop")).to_be_visible()
        may_end.set()
        expect(answer).to_contain_text(HTML)
        expect(answer.get_by_role("cell", name="Large")).to_be_visible()
        console.press("Not helpful")
        console.sees("Thank you. Trainers will see the question, but not who asked it.")
        console.context.grant_permissions(["clipboard-read", "clipboard-write"])
        console.press("Copy")
        console.sees("Copied.")
        assert "[1] shipping.md" in page.evaluate("navigator.clipboard.readText()")
        console.check("ask-full")

        console.press("Source {number}: {name}")
        expect(page.locator("dialog mark").filter(has_text=CRATE)).to_be_in_viewport()
        console.check("source")
        assert page.locator("main img, dialog img").count() == 0
        page.keyboard.press("Escape")

        # Where to look, the vote and a half-typed question all outlast a reload.
        console.press("All collections")
        console.field("Find a document by name").fill("pump")
        console.field("plant/pump.pdf").check()
        console.check("scope")
        console.press("Apply")
        console.field("Question").fill("How often is the pump oiled?")
        page.reload()
        expect(console.find("button", "Not helpful")).to_have_attribute("aria-pressed", "true")
        may_begin.clear()
        console.press("Send")
        expect(page.locator(".source-card").last).to_contain_text("pump.pdf")
        console.press("Stop")
        console.sees("This answer was not finished.")
        may_begin.set()
        console.screenshot("ask-stopped")
        page.reload()
        model.fault = "nonsense"
        console.press("Ask again")
        expect(page.locator(".turn").nth(2)).to_contain_text("oiled every ninety days")
        console.sees("Quoted from the documents, since no language model answered")
        console.sees("In {places}", page.locator(".turn").nth(2), places="pump.pdf")
        model.fault = None
        console.screenshot("ask-quoted")

        console.allow("net::ERR_INTERNET_DISCONNECTED")
        console.context.set_offline(True)
        ask(console, "Is anyone there?")
        console.sees("ragq does not answer. Check your connection, or ask whoever runs it.")
        expect(console.field("Question")).to_have_value("Is anyone there?")
        console.screenshot("ask-failing")
        console.context.set_offline(False)

        console.press("Rename")
        console.field("Title").fill("Depot rules")
        console.press("Save")
        expect(page.locator("h1")).to_have_text("Depot rules")
        console.menu("Ask")
        console.screenshot("ask-empty")
        if console.is_phone:
            console.press("History")
        console.field("Search conversations").fill("zebra")
        console.sees("Nothing matches")
        console.field("Search conversations").fill("ninety")
        page.get_by_role("link", name="Depot rules").click()
        console.press("Delete")
        console.press("Delete")
        console.sees("What would you like to know?")
        console.menu("Log out")
        expect(console.field("Username")).to_be_visible()
        assert "Is anyone there?" not in page.evaluate("JSON.stringify(sessionStorage)")


DROP_A_FILE = """(area) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File(["broken"], "ladders.pdf"));
  area.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def upload(console, files):
    console.press("Upload")
    if isinstance(files, dict):
        chosen = [{"name": name, "mimeType": "", "buffer": files[name]} for name in files]
        console.front.locator("input[type=file]").first.set_input_files(chosen)
    else:
        console.front.locator("input[webkitdirectory]").set_input_files(files)


@pytest.mark.parametrize(("language", "size"), [("en", DESKTOP), ("zh", PHONE)])
def test_a_trainer_keeps_the_library(browser, service, tmp_path, language, size):
    collection = f"safety {language} #1"
    (tmp_path / "forms/2026").mkdir(parents=True)
    (tmp_path / "forms/.DS_Store").write_text("hidden")
    for number in range(26):
        (tmp_path / f"forms/2026/form-{number}.txt").write_text(f"Form {number} is blue.")

    with Console(browser, service, token_for(service, "editor"), language, size) as console:
        page, panel = console.page, console.page.locator(".upload-panel")
        console.open("/library")
        console.screenshot("library-top")
        console.press("Look for changes in the server's folders")
        console.sees("{added} added, {changed} changed and {gone} gone.", added=0)
        console.press("New collection")
        console.field("Name").fill(collection)
        console.press("Create")
        expect(page.locator("h1")).to_have_text(collection)
        console.screenshot("library-empty")

        ladders = pdf("An introduction.", "Ladders are checked monthly.")
        upload(console, {"ladders.pdf": ladders, f"{HTML}.pdf": b"broken", "tool.exe": b"MZ"})
        console.sees("{ready} of {total} added", ready=1, total=3)
        console.sees("Failed", console.row(HTML))
        console.check("library-uploaded")

        # Nothing is replaced unasked, and a replacement that cannot be read says so.
        page.locator(".library").evaluate(DROP_A_FILE)
        console.sees("Already there", panel)
        console.screenshot("library-replacing")
        console.press("Replace")
        console.sees("{ready} of {total} added", ready=0, total=1)
        console.sees("Replacement failed", console.row("ladders.pdf"))
        console.follow("ladders.pdf")
        console.sees("Ladders are checked monthly.")
        console.sees("Page {number}", number=2)
        console.check("document")
        console.press("Keep the earlier version")
        console.sees("Ready", page.locator(".page-header"))
        with page.expect_download() as download:
            console.press("Download")
        assert download.value.path().read_bytes() == ladders
        console.follow("Original")
        expect(page.locator("iframe")).to_have_attribute("src", re.compile("^blob:.*#page=1$"))
        console.follow(collection)

        upload(console, tmp_path / "forms")
        console.sees("{ready} of {total} added", ready=26, total=27)
        console.press("Close", panel)
        console.follow("forms")
        console.follow("2026")
        console.press("Next")
        expect(console.row("form-")).to_have_count(1)
        page.reload()
        expect(console.row("form-")).to_contain_text(["form-25.txt"])
        page.go_back()
        expect(console.row("form-")).to_have_count(25)
        console.follow("form-24.txt")
        page.go_back()
        expect(console.row("form-24")).to_be_in_viewport()

        console.follow(collection)
        console.field("Search by name").fill("form-1")
        expect(console.row("form-")).to_have_count(11)
        for name in ("form-10", "form-11"):
            console.row(name).get_by_role("checkbox").check()
        console.check("library-picked")
        console.press("Delete")
        console.screenshot("library-deleting")
        console.press("Move to the trash")
        expect(console.row("form-")).to_have_count(9)

        console.open("/trash")
        console.field("Search by name").fill(collection)
        expect(console.row("form-")).to_have_count(2)
        console.check("trash")
        console.press("Restore", console.row("form-10"))
        expect(console.row("form-")).to_have_count(1)
        eventually(lambda: f"{collection}/forms/2026/form-10.txt" in service.listing())

        console.follow("Library")
        console.follow(collection)
        console.press("Delete the collection")
        console.press("Delete")
        expect(console.row("depot")).to_be_visible()
        expect(console.row(collection)).to_have_count(0)
        console.allow("status of 404")
        console.open("/document?path=depot/gone.md")
        console.sees("This is not here")
        console.screenshot("document-failing")
        console.open("/trash")
        console.press("Empty the trash")
        console.press("Delete for good")
        console.sees("The trash is empty")
        console.screenshot("trash-empty")


def test_a_document_names_what_was_not_read(browser, service):
    book = openpyxl.Workbook()
    book.active.append(["Item", "Price"])
    book.active.append(["Helmet", 25])
    book.create_sheet("Margins").sheet_state = "hidden"
    book["Margins"].append(["Secret", 1])
    service.add("prices.xlsx", saved(book), "plant")
    with Console(browser, service, token_for(service, "editor")) as console:
        console.open("/library?folder=plant")
        console.sees("Partly read", console.row("prices.xlsx"))
        console.follow("prices.xlsx")
        expect(console.page.locator(".notice")).to_contain_text("Margins")
        expect(console.find("cell", "Helmet")).to_be_visible()
        console.screenshot("document-notes")


def test_the_home_page_names_a_worker_that_is_down(browser, service):
    health = service.get("/health")
    health["workers"]["examiner"] = False  # a real one is started again too soon to be seen
    with Console(browser, service, token_for(service, "editor")) as console:
        console.page.route("**/health", lambda route: route.fulfill(json={"data": health}))
        console.open()
        console.sees("Papers are saved, and are marked when it is back.")
        console.sees("Needs attention")


def test_the_shell_rides_out_a_lost_connection_an_ended_login_and_a_change_of_language(
    browser, service
):
    with Console(browser, service, token_for(service, "reader")) as console:
        console.allow("status of 401")
        console.open("/trash")
        console.sees("Your role cannot open this page")

        # A screen whose code could not be fetched opens once the connection is back.
        console.allow("net::ERR_INTERNET_DISCONNECTED")
        console.context.set_offline(True)
        console.menu("Library")
        console.sees("This could not be loaded")
        console.screenshot("library-failing")
        console.context.set_offline(False)
        console.press("Try again")
        expect(console.row("depot")).to_be_visible()

        console.open("/ask")
        service.call("PUT", "/people/reader", json={"password": PASSWORD})
        ask(console, "Still here?")
        console.field("Username").fill("reader")
        console.field("Password").fill(PASSWORD)
        console.press("Log in")
        expect(console.field("Question")).to_have_value("Still here?")
        console.menu("中文")
        expect(console.page.get_by_label("问题")).to_have_value("Still here?")


def test_only_the_consoles_own_files_are_served(service):
    def status(name):
        return httpx.get(f"{service.url}/console/any/{name}").status_code

    assert status("lib/api.js") == 200
    assert {status(name) for name in ("lib", "index.html", "..%2Fconfig.py", "%00.js")} == {404}
