"""An employee's day in a real browser: sitting an exam, whatever the connection and the clock do."""

import itertools
import re

import pytest
from playwright.sync_api import Error, expect

from tests.support.browser import DESKTOP, PASSWORD, PHONE, Console, token_for
from tests.support.service import Service
from tests.support.sitting import QUESTIONS, REFERENCE

_NUMBERS = itertools.count()


@pytest.fixture(scope="module")
def service(tmp_path_factory, embedder):
    with Service(tmp_path_factory.mktemp("data"), api_key="master") as service:
        yield service
        assert "Traceback" not in service.log.read_text()


class Sitter:
    """A new person, with an exam assigned to them alone."""

    def __init__(self, service, questions=QUESTIONS, **rules):
        self.service, self.username = service, f"sitter{next(_NUMBERS)}"
        self.token = token_for(service, "reader", self.username)
        exam = service.post("/exams", title="Safety at work", questions=questions)
        made = service.post(
            "/assignments", exam_id=exam["exam_id"], people=[self.username], **rules
        )
        self.assignment = f"/assignments/{made['assignment_id']}"

    def attempt(self):
        (person,) = self.service.get(f"{self.assignment}/results")["people"]
        return self.service.get(f"/attempts/{person['attempt_id']}")

    def change(self, **rules):
        self.service.call("PUT", self.assignment, json=rules)


def start(console):
    console.press("Start")
    console.press("Start", within=console.page.locator("dialog"))
    console.sees("All saved")


def pick(console, text):
    console.page.locator("label.offer").filter(has_text=text).click()


def hand_in(console):
    console.press("Hand in")
    console.press("Hand in", within=console.page.locator("dialog"))


@pytest.mark.parametrize(("language", "size"), [("en", PHONE), ("zh", DESKTOP)])
def test_sitting_through_a_lost_connection_and_a_reload(browser, service, language, size):
    sitter = Sitter(service, minutes=30, show_keys="after_hand_in")
    with Console(browser, service, None, language, size) as console:
        page = console.page
        page.clock.set_system_time("2001-01-01")  # the device's date is wrong
        console.open("/my-exams")
        console.field("Username").fill(sitter.username)
        console.field("Password").fill(PASSWORD)
        console.press("Log in")
        console.sees("Safety at work")
        console.check("my-exams")
        start(console)
        expect(page.get_by_role("timer")).to_have_text(re.compile(r"30:00|29:\d\d"))
        pick(console, "red")
        console.field("Blank {number}", number=1).fill("seven")
        page.keyboard.press("Enter")
        console.sees("{answered} of {total} answered", answered=1, total=5)
        console.sees("All saved")
        expect(page.locator("dialog")).to_have_count(0)
        assert len(sitter.attempt()["answers"]) == 2 and sitter.attempt()["status"] == "open"

        console.allow("net::ERR")
        console.context.set_offline(True)
        page.on("dialog", lambda leaving: leaving.accept())
        pick(console, "iron")
        pick(console, "tin")
        console.field("Your answer").fill(REFERENCE)
        console.sees("{count} answers are not saved. Trying again…", count=2)
        console.press("Flag question {number}", number=2)
        console.check("paper-offline")
        hand_in(console)
        console.sees(
            "There is no connection, so you have not handed in. Your answers are kept here. Try again shortly."
        )
        with pytest.raises(Error, match="ERR_INTERNET_DISCONNECTED"):
            page.reload()
        assert len(sitter.attempt()["answers"]) == 2
        console.context.set_offline(False)  # Chromium then loads the page again
        expect(console.field("Your answer")).to_have_value(REFERENCE)
        expect(page.get_by_label("tin")).to_be_checked()
        console.sees("All saved")
        assert len(sitter.attempt()["answers"]) == 4

        console.press("Hand in")
        console.sees("{count} questions are not answered: {numbers}", count=2)
        console.check("hand-in")
        page.keyboard.press("Enter")  # Cancel has the focus
        expect(page.locator("dialog")).to_have_count(0)
        assert sitter.attempt()["status"] == "open"
        hand_in(console)
        console.sees("Passed")
        console.sees("7.5 / 10")
        console.sees("It is less dense than water.")
        console.check("result")
        console.menu("My exams")
        expect(console.find("button", "Start")).to_have_count(0)
        console.follow("See the result")
        console.sees("75%")


def test_the_server_decides_when_time_is_up(browser, service):
    sitter = Sitter(service, QUESTIONS[:3], minutes=30)
    with Console(browser, service, sitter.token, "en", PHONE) as console:
        page = console.page
        page.clock.install()
        console.open("/my-exams")
        start(console)
        pick(console, "red")
        console.sees("All saved")

        # The device runs out of time first, and is put right by the server.
        page.route("**/attempts/**", lambda route: route.abort())
        console.allow("net::ERR")
        page.clock.fast_forward("26:00")
        console.sees("Less than 5 minutes are left.")
        page.clock.fast_forward("05:00")
        console.sees("Time is up")
        expect(page.get_by_label("iron")).to_be_disabled()
        page.unroute("**/attempts/**")
        expect(page.get_by_role("timer")).to_contain_text("29:")

        # An answer that misses the end is owned up to.
        page.route("**/attempts/**", lambda route: route.abort())
        pick(console, "True")
        console.sees("1 answer is not saved.")
        sitter.change(minutes=0.001)
        page.clock.fast_forward("31:00")
        console.sees("Time is up")
        page.unroute("**/attempts/**")
        console.sees("Time ran out")
        console.sees("1 answer did not reach ragq before the end")
        console.sees("2 / 5")
        console.sees("The right answers are shown once the exam has closed.")
        assert "Right answer" not in page.locator("main").inner_text()
        console.check("result-ran-out")


def test_practice_shows_a_key_only_when_it_is_asked_for(browser, service):
    sitter = Sitter(service, QUESTIONS[1:3], practice=True, shuffle=False)
    with Console(browser, service, sitter.token, "zh", PHONE) as console:
        console.open("/my-exams")
        console.press("Start")
        pick(console, "iron")
        pick(console, "tin")
        console.field("True").check()
        console.page.reload()
        expect(console.page.get_by_label("tin")).to_be_checked()
        console.sees("{count} not checked", count=2)
        assert sitter.attempt()["answers"] == {}
        console.press("Check")
        console.sees("2 / 2")
        assert list(sitter.attempt()["answers"].values()) == [["A", "C"]]
        assert "less dense" not in console.page.locator("main").inner_text()
        console.check("practice")
        hand_in(console)
        console.sees("3 / 3")
