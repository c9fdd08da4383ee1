"""Turning text into the terms that keyword search matches."""

import re
import threading
from functools import cache, lru_cache
from typing import Any

from ragq.language.profiles import LANGUAGES
from ragq.language.text import RUN, fold

_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_CLAUSE_NUMBER = re.compile(r"第 ?([0-9]+|[零一二三四五六七八九十百千]+) ?([条章节款])")
_LOWER_CASE_FILLER = re.compile(r"\b(?:it|It|us)\b")  # "IT" and "US" are subjects
_stemmer_lock = threading.Lock()


def terms(text: str) -> list[str]:
    """List the Chinese characters and their pairs, and the stems of other words.

    A clause number is one term, the same for 第十二条 and 第12条.
    """
    text = _THOUSANDS.sub("", fold(text))
    found = [f"第{_in_digits(number)}{unit}" for number, unit in _CLAUSE_NUMBER.findall(text)]
    for han, word in RUN.findall(text):
        if word:
            found.append(_stem(word))
        else:
            found += han
            found += map(str.__add__, han, han[1:])
    return found


def subject_terms(text: str) -> list[str]:
    """List the distinct terms that say what a text is about, or all its terms if none does."""
    rest = fold(_LOWER_CASE_FILLER.sub(" ", text))
    for language in LANGUAGES:
        rest = language.filler.sub(" ", rest)
    return list(dict.fromkeys(terms(rest) or terms(text)))


@cache
def _stemmer() -> Any:
    import Stemmer

    return Stemmer.Stemmer("english", 0)


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    with _stemmer_lock:
        return str(_stemmer().stemWord(word))


@lru_cache(maxsize=4096)
def _in_digits(numeral: str) -> str:
    if numeral.isascii():
        return numeral
    import cn2an

    try:
        return str(int(cn2an.cn2an(numeral, "smart")))
    except (ValueError, KeyError):
        return numeral
