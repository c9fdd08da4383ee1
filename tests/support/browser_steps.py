"""Steps that many browser tests take: files in and out, cards, dialogs and addresses."""

from pathlib import Path

import openpyxl
from playwright.sync_api import expect


def upload(console, name, content):
    data = content.encode() if isinstance(content, str) else content
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
    console.front.locator("input[type=file]").set_input_files(file)


def downloaded(console, label):
    with console.page.expect_download() as download:
        console.press(label)
    return Path(download.value.path())


def cells_of(path):
    with path.open("rb") as file:
        return list(openpyxl.load_workbook(file).active.values)


def card_of(console, text):
    return console.page.locator("section.card").filter(has_text=text)


def save_dialog(console, label="Save"):
    console.press(label)
    expect(console.page.locator("dialog")).to_have_count(0)


def id_in_address(console):
    return console.page.url.partition("#")[2].partition("?")[0].split("/")[2]
