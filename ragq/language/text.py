"""Comparing and measuring text in a way that is fair to both scripts."""

import re
import unicodedata
from functools import cache
from typing import Any

HAN = "\u3007\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
"""The Chinese characters, for use inside a regular expression's square brackets."""

RUN = re.compile(f"([{HAN}]+)|([^\\W_{HAN}]+)")
"""A run of Chinese characters (group 1), or a word or number in any other script (group 2)."""

NEGATION = re.compile(
    r"\b(?:not|no|never|cannot|neither|nor|none|without|(?:do|does|did|is|are|ca|wo)nt)\b|n['’]t\b"
    r"|不(?![同断仅但过])|没|无(?![论线])|未(?!来)|非(?!常)|禁|勿",
    re.IGNORECASE,
)

_HAN_CHARACTER = re.compile(f"[{HAN}]")


@cache
def _simplifier() -> Any:
    import opencc

    return opencc.OpenCC("t2s")


def fold(text: str) -> str:
    """Spell the text one way: half-width, in lower case, and in Simplified characters."""
    text = unicodedata.normalize("NFKC", text).casefold()
    return text if text.isascii() else str(_simplifier().convert(text))


def squeeze(text: str) -> str:
    """Keep only the folded letters and digits, to test whether two texts have the same words."""
    return "".join(run[0] for run in RUN.finditer(fold(text)))


def han_count(text: str) -> int:
    """Count the Chinese characters."""
    return 0 if text.isascii() else len(_HAN_CHARACTER.findall(text))


def size(text: str) -> int:
    """Measure a text in English characters. A Chinese character says as much as three."""
    return len(text) + 2 * han_count(text)
