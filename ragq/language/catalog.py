"""The catalog of messages for people, kept in `messages/`, a file for each area.

An entry has a wording in each language. The first is used when no language is asked for.
"""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Self

FOLDER = Path(__file__).with_name("messages")


class Message(str):
    """A message in its default wording, which can still be put into another language."""

    key: str
    values: Mapping[str, object]

    def __new__(cls, key: str, values: Mapping[str, object]) -> Self:
        default_wording = next(iter(entries()[key].values()))
        text = super().__new__(cls, default_wording.format_map(values))
        text.key, text.values = key, values
        return text

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Message, (self.key, self.values)

    def translated(self, code: str) -> str:
        """Word this message, and any message that it quotes, in the language with this code."""
        values = {
            name: value.translated(code) if isinstance(value, Message) else value
            for name, value in self.values.items()
        }
        return entries()[self.key][code].format_map(values)


def message(key: str, /, **values: object) -> Message:
    """Look a message up, and fill in its placeholders."""
    return Message(key, values)


@cache
def entries() -> dict[str, dict[str, str]]:
    """Read every key's wordings, by language code."""
    merged: dict[str, dict[str, str]] = {}
    for file in FOLDER.glob("*.toml"):
        merged |= tomllib.loads(file.read_text("utf-8"))
    return merged
