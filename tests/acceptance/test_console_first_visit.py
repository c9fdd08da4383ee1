"""An administrator's first visit to a new service, in a real browser."""

import httpx
import pytest

from tests.support.browser import DESKTOP, PASSWORD, PHONE, Console
from tests.support.service import Service, eventually


@pytest.mark.parametrize(("language", "size"), [("en", DESKTOP), ("zh", PHONE)])
def test_an_administrators_first_visit(browser, tmp_path, embedder, double, language, size):
    double.reply = lambda _: "See the handbook [1]."
    settings = double.settings | {"chat_model": "wanted"}
    with (
        Service(tmp_path, **settings) as service,
        Console(browser, service, None, language, size) as console,
    ):
        page = console.page

        def part(name):
            return page.locator(".parts li").filter(has=page.get_by_text(console.words(name)))

        # Only someone at the machine itself may make the first administrator.
        rival = {"username": "rival", "role": "admin"}
        for headers in ({"X-Forwarded-For": "192.0.2.1"}, {"Origin": "http://other.test"}):
            assert (
                httpx.post(f"{service.url}/people", json=rival, headers=headers).status_code == 403
            )

        console.open()
        console.sees("Missing", part("Language model"))
        console.check("first-visit")
        console.press("Add the samples")
        console.press("Download {model}", model="wanted")
        eventually(lambda: service.get("/setup")["download"]["total"] == 2)
        double.created["wanted"] = {}
        console.sees("Ready", part("Language model"))
        console.screenshot("first-visit-later")

        console.follow("How many days of annual leave do I get?")
        console.press("Send")
        console.press("How this was answered")
        console.sees("Evidence found")
        console.check("trace")
        page.keyboard.press("Escape")

        console.menu("Home")
        console.press("Create the account")
        console.field("Username").fill("boss")
        console.field("New password").fill(PASSWORD)
        console.field("Type it again").fill(PASSWORD)
        console.screenshot("first-admin")
        console.press("Create the account")
        console.sees("Hello, {name}", name="boss")
        console.sees("Everything is working")
        console.screenshot("home-admin")
        assert httpx.get(f"{service.url}/setup").status_code == 401

        console.allow("net::ERR_")
        service.stop()
        console.sees("Down", part("Service"))
        console.sees("Unknown", part("Language model"))
        console.check("home-failing")
