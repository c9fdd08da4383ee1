"""The catalog of messages for people, kept in `messages/`, a file for each area.

An entry has a wording in each language. The first is used when no language is asked for. An entry
may start with a `default` wording for that case alone.
"""

import json
import tomllib
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Self

FOLDER = Path(__file__).with_name("messages")
CODES = ("en", "zh")
_PACKED = "\x1e"
"""Starts a stored text that is a message in JSON. It is ASCII's record separator."""


class Message(str):
    """A message in its default wording, which can still be put into another language."""

    key: str
    """Its entry in the catalog. Error replies give this as their `reason`."""
    wordings: Mapping[str, str]

    def __new__(cls, default: str, key: str, wordings: Mapping[str, str]) -> Self:
        text = super().__new__(cls, default)
        text.key, text.wordings = key, wordings
        return text

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Message, (self.default, self.key, self.wordings)

    def __str__(self) -> str:
        # With this, `str(error)` is the error's message with all its languages.
        return self

    @property
    def default(self) -> str:
        return super().__str__()

    def translated(self, code: str) -> str:
        """Word this message in the language with this code."""
        return self.wordings.get(code, self.default)

    def with_default(self, text: str) -> "Message":
        """Give the same message, worded otherwise for a reader who asks for no language."""
        return Message(text, self.key, self.wordings)


def message(key: str, /, **values: object) -> Message:
    """Look a message up, and fill in its placeholders. A message among them is translated with it."""
    entry = entries()[key]
    values = {name: str(x) if isinstance(x, Exception) else x for name, x in values.items()}
    wordings = {}
    for code in CODES:
        quoted = {name: translate(x, code) for name, x in values.items() if isinstance(x, str)}
        wordings[code] = entry[code].format_map(values | quoted)
    default_wording = next(iter(entry.values()))
    return Message(default_wording.format_map(values), key, wordings)


def translate(text: str, code: str | None) -> str:
    """Word a message in the language with this code. Other text stays as it is."""
    if isinstance(text, Message):
        return text.translated(code) if code else text.default
    return text


def joined(separator: str, texts: Iterable[str]) -> str:
    """Join texts as `str.join` does, but keep their languages and the first message's key."""
    parts = list(texts)
    first = next((part for part in parts if isinstance(part, Message)), None)
    if first is None:
        return separator.join(parts)
    wordings = {code: separator.join(translate(part, code) for part in parts) for code in CODES}
    return Message(separator.join(parts), first.key, wordings)


def pack(text: str) -> str:
    """Give the form in which a text is stored, so that a message can be translated when read."""
    if isinstance(text, Message):
        return _PACKED + json.dumps([text.default, text.key, text.wordings], ensure_ascii=False)
    return text


def unpack(stored: str) -> str:
    """Give back the message that was packed. Other text stays as it is."""
    if stored.startswith(_PACKED):
        try:
            default, key, wordings = json.loads(stored.removeprefix(_PACKED))
            return Message(default, key, dict(wordings))
        except (ValueError, TypeError):
            pass  # a file's name can start with any character
    return stored


@cache
def entries() -> dict[str, dict[str, str]]:
    """Read every key's wordings, by language code."""
    merged: dict[str, dict[str, str]] = {}
    for file in FOLDER.glob("*.toml"):
        merged |= tomllib.loads(file.read_text("utf-8"))
    return merged
