"""The console in a real browser.

Tests name things by their English words, and these are looked up in the console's own word files
when it runs in Chinese. If SCREENSHOTS names a folder, each `check` saves a picture there.
"""

import json
import os
import re
import warnings
from collections import defaultdict
from functools import cache
from pathlib import Path

from playwright.sync_api import expect

from ragq.routes.console import FOLDER

DESKTOP = {"width": 1280, "height": 800}
PHONE = {"width": 375, "height": 720}
PASSWORD = "a password for the browser"
AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
_LOCALES = {"en": "en-GB", "zh": "zh-CN"}
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
_STRING = r"""("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')"""
_PATIENCE_MS = 30_000
_SERIOUS_FINDINGS = """async () => {
  const { violations } = await axe.run({ resultTypes: ["violations"], iframes: false, preload: false });
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}"""


def launch(playwright, chromium):
    return playwright.chromium.launch(executable_path=chromium, args=_QUIET)


def token_for(service, role, username=None, **fields):
    """Add a person with this role, unless they are there, and log them in."""
    username = username or role
    people = service.get("/people", limit=1000)["people"]
    if username not in (person["username"] for person in people):
        service.post("/people", username=username, role=role, password=PASSWORD, **fields)
    return service.post("/auth/login", username=username, password=PASSWORD)["token"]


@cache
def translations():
    """Map each English text of the console to the Chinese ones that stand for it."""
    found = defaultdict(set)
    for file in FOLDER.rglob("*words*.js"):
        for english, chinese in re.findall(
            rf"en:\s*{_STRING},\s*zh:\s*{_STRING}", file.read_text()
        ):
            for form in english[1:-1].split("|"):
                found[form].add(chinese[1:-1])
    return found


class Console:
    """One person's tab. On leaving its `with`, any error that the page logged fails the test."""

    def __init__(self, browser, service, token=None, language="en", size=DESKTOP):
        self.url, self.language, self.is_phone = service.url, language, size == PHONE
        self.context = browser.new_context(
            locale=_LOCALES[language], viewport=size, reduced_motion="reduce"
        )
        self.context.set_default_timeout(_PATIENCE_MS)
        expect.set_options(timeout=_PATIENCE_MS)
        if token:  # once only, so that logging out works
            self.context.add_init_script(
                f"""if (location.protocol === "http:" && !sessionStorage.started) {{
                  Object.assign(sessionStorage, {{ started: true, token: {json.dumps(token)} }});
                }}"""
            )
        self.page = self.context.new_page()
        self.faults, self._allowed = [], []
        self.page.on("pageerror", lambda error: self.faults.append(error.stack or str(error)))
        self.page.on("console", self._note_message)
        self.page.on("request", self._note_request)

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        if failure:
            self.screenshot("failure")
        self.context.close()
        assert self.faults == []

    def allow(self, *texts):
        """Expect failed requests. Chromium logs each, as "status of 404" or "net::ERR_FAILED"."""
        self._allowed.extend(texts)

    def words(self, english, whole=True, **blanks):
        """Give a pattern for a text in this tab's language. Blanks that are not given match anything."""
        texts = translations().get(english) if self.language == "zh" else None
        patterns = [_pattern(text, blanks) for text in sorted(texts or [english])]
        either = "|".join(patterns)
        return re.compile(rf"^\s*(?:{either})\s*$" if whole else either)

    @property
    def front(self):
        """The open dialog if there is one, or else the whole page."""
        return self.page.locator("dialog[open], body:not(:has(dialog[open]))").last

    def open(self, path="/"):
        self.page.goto(f"{self.url}/#{path}")
        self.settle()

    def settle(self):
        expect(self.page.locator("main")).to_have_attribute("aria-busy", "false")

    def menu(self, english):
        """Choose an entry of the sidebar, unfolding it first on a phone."""
        header = self.page.locator("header.sidebar")
        if self.is_phone:
            self.press("Menu", within=header)
        header.locator("a, button").filter(has_text=self.words(english)).click()
        self.settle()

    def find(self, role, english, within=None, **blanks):
        return (within or self.front).get_by_role(role, name=self.words(english, **blanks))

    def press(self, english, within=None, **blanks):
        self.find("button", english, within, **blanks).first.click()

    def follow(self, english, within=None, **blanks):
        self.find("link", english, within or self.page.locator("main"), **blanks).first.click()
        self.settle()

    def field(self, english, within=None, **blanks):
        return (within or self.front).get_by_label(self.words(english, **blanks))

    def row(self, text):
        return self.front.locator("tbody tr").filter(has_text=text)

    def sees(self, english, within=None, **blanks):
        pattern = self.words(english, whole=False, **blanks)
        expect(within or self.page.locator("body")).to_contain_text(pattern, use_inner_text=True)

    def check(self, name):
        """Require that the screen fits its width and that axe-core finds nothing serious."""
        self.settle()
        self.screenshot(name)
        overflow = self.page.evaluate("document.documentElement.scrollWidth - innerWidth")
        assert overflow <= 0, f"{name} is {overflow} px too wide"
        if not AXE.exists():
            assert not os.environ.get("REQUIRE_PROGRAMS"), "axe-core is missing: run npm ci"
            warnings.warn("accessibility is not checked without `npm ci`", stacklevel=1)
            return
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE.read_text())
        findings = self.page.evaluate(_SERIOUS_FINDINGS)
        assert not findings, f"{name}: " + "\n".join(findings)

    def screenshot(self, name):
        if folder := os.environ.get("SCREENSHOTS"):
            size = "phone" if self.is_phone else "desktop"
            # In a picture of the whole page, what is fixed to the window lands in odd places.
            is_at_top = self.page.evaluate("!scrollY && !document.querySelector('dialog[open]')")
            path = Path(folder) / f"{name}-{self.language}-{size}.png"
            self.page.screenshot(path=path, full_page=is_at_top)

    def _note_message(self, message):
        if message.type == "error" and not any(text in message.text for text in self._allowed):
            self.faults.append(f"{message.text} {message.location['url']}")

    def _note_request(self, request):
        if not request.url.startswith((self.url, f"blob:{self.url}", "chrome")):
            self.faults.append(f"a request left the service: {request.url}")


def _pattern(text, blanks):
    """Playwright runs the pattern in JavaScript, so only what is special there is escaped."""
    pieces = re.split(r"\{(\w+)\}", text)
    literal, names = pieces[::2], pieces[1::2]
    values = [_escaped(str(blanks[name])) if name in blanks else ".+" for name in names]
    return "".join(
        _escaped(each) + value for each, value in zip(literal, [*values, ""], strict=True)
    )


def _escaped(text):
    return re.sub(r"[\\^$.*+?()[\]{}|/]", r"\\\g<0>", text)
