"""The console in a real browser."""

import pytest
from playwright.sync_api import expect, sync_playwright

from ragq.client import Client
from tests.conftest import program
from tests.support.files import ENGLISH, pdf
from tests.support.service import Service
from tests.support.sitting import PASSWORD, QUESTIONS, status

HTML = "<img src=x onerror=alert(1)>"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture
def page(tmp_path, embedder):
    chromium = program("chromium")
    with Service(tmp_path, api_key="master") as service, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=QUIET).new_page(
            locale="en-GB"
        )
        faults = []
        page.on("pageerror", faults.append)
        page.on(
            "request",
            lambda request: (
                service.url in request.url
                or request.url.startswith("chrome")
                or faults.append(request.url)
            ),
        )
        expect.set_options(timeout=30_000)
        page.goto(service.url)
        page.service = service
        yield page
        assert faults == []


def upload(page, name, content):
    page.locator("input[type=file]").set_input_files(
        {"name": name, "mimeType": "text/plain", "buffer": content}
    )
    expect(page.get_by_role("row").filter(has_text=name)).to_contain_text("ready")


def test_upload_ask_examine_and_override(page):
    def go(name):
        page.get_by_role("link", name=name, exact=True).click()

    def press(name):
        page.get_by_role("button", name=name, exact=True).first.click()

    page.get_by_label("API key").fill("master")
    page.keyboard.press("Enter")
    expect(page.locator("main")).to_contain_text("ragq models pull")
    go("Library")
    upload(page, "handbook.md", ENGLISH.encode())
    upload(
        page, f"{HTML}.pdf", pdf("An introduction.", f"The pump {HTML} is oiled every ninety days.")
    )
    go("Tasks")
    expect(page.locator("main")).to_contain_text("completed")

    go("Ask")
    page.get_by_label("Question").fill(f"How often is the pump {HTML} oiled?")
    page.keyboard.press("Enter")
    expect(page.locator(".answer")).to_contain_text(f"{HTML} is oiled every ninety days")
    press("[1]")
    expect(page.locator("dialog mark")).to_contain_text("ninety")
    press("Open at this page")
    assert page.locator("dialog iframe").get_attribute("src").endswith("#page=2")
    assert page.locator("img").count() == 0
    page.keyboard.press("Escape")
    page.keyboard.press("Escape")

    go("Exams")
    page.get_by_label("From").select_option("file_path:public_kb/handbook.md")
    press("Generate")
    go("Try the paper")
    page.get_by_label("Your name").fill(HTML)
    page.get_by_role("radio").first.check()
    page.locator("textarea").fill(HTML)
    press("Hand in")
    go("Review the marks")
    page.get_by_label("Only those that need review").uncheck()
    written = page.locator(".card").filter(has=page.get_by_label("Score / 10"))
    expect(written.locator("blockquote")).to_have_text(HTML)
    written.get_by_label("Score / 10").fill("7")
    written.get_by_role("button", name="Set mark").click()
    expect(page.locator("main")).to_contain_text("0 → 7")
    assert page.locator("img").count() == 0
    press("中文")
    expect(page.locator("nav")).to_contain_text("文档库")


def test_people_log_in_and_see_only_what_they_may_use(page):
    def log_in(username, password):
        page.get_by_label("Username").fill(username)
        page.get_by_label("Password or API key").fill(password)
        page.keyboard.press("Enter")

    service = page.service
    first = service.post("/people", username="r1", name=HTML)["first_password"]
    service.post("/people", username="trainer", role="editor", password=PASSWORD)
    service.post("/exams", title="By hand", questions=QUESTIONS)

    log_in("r1", first)
    page.get_by_label("New password").fill(PASSWORD)
    page.get_by_label("Type it again").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_contain_text("Your documents")
    expect(page.locator("nav a")).to_have_text(["Ask", "Library"])
    expect(page.locator("header")).to_contain_text(HTML)
    token = page.evaluate("sessionStorage.getItem('key')")
    page.get_by_role("button", name="Log out").click()
    expect(page.locator("h1")).to_have_text("Log in")
    assert status(Client(service.url, token), "GET /auth/me") == 401

    log_in("trainer", PASSWORD)
    page.get_by_role("link", name="Exams").click()
    page.get_by_role("link", name="By hand").click()
    expect(page.locator(".card h2")).to_have_count(len(QUESTIONS))
    expect(page.get_by_role("button", name="Regenerate")).to_have_count(0)
