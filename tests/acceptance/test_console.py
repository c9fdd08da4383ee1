"""The console's shell in a real browser: logging in, the menu and the languages."""

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.browser import DESKTOP, PASSWORD, PHONE, Console
from tests.support.service import Service

HTML = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def service(tmp_path_factory, embedder):
    with Service(tmp_path_factory.mktemp("data"), api_key="master") as service:
        yield service
        assert "Traceback" not in service.log.read_text()


@pytest.mark.parametrize(("language", "size"), [("en", DESKTOP), ("zh", PHONE)])
def test_a_first_login(browser, service, language, size):
    first = service.post("/people", username=language, name=HTML)["first_password"]
    with Console(browser, service, None, language, size) as console:
        console.allow("status of 401")
        console.open()
        console.field("Username").fill(language)
        console.field("Password").fill("not the password")
        console.press("Log in")
        console.sees("The username or the password is wrong.")
        console.check("login-failing")
        console.field("Password").fill(first)
        console.press("Log in")
        console.field("New password").fill(PASSWORD)
        console.field("Type it again").fill(PASSWORD)
        console.check("first-password")
        console.press("Save")
        expect(console.page.locator(".who strong")).to_have_text(HTML)
        console.check("home")
        console.menu("Log out")
        expect(console.field("Username")).to_be_visible()


def test_only_the_consoles_own_files_are_served(service):
    def status(name):
        return httpx.get(f"{service.url}/console/any/{name}").status_code

    assert status("lib/api.js") == 200
    assert {status(name) for name in ("lib", "index.html", "..%2Fconfig.py", "%00.js")} == {404}
