import pytest
from playwright.sync_api import sync_playwright

from tests.conftest import program
from tests.support.browser import launch


@pytest.fixture(scope="module")
def browser():
    """One for a module. While it lives, its thread cannot run another event loop."""
    chromium = program("chromium")
    with sync_playwright() as playwright:
        yield launch(playwright, chromium)
