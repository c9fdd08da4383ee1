"""Turning text into the terms that keyword search matches."""

import re
import threading
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any

from ragq.language.profiles import LANGUAGES
from ragq.language.text import RUN, fold

TERMS_VERSION = "terms-2"
"""Change it whenever `terms` gives other terms for the same text: the index is then rebuilt."""

_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_CLAUSE_NUMBER = re.compile(r"第 ?([0-9]+|[零〇一二三四五六七八九十百千]+) ?([条章节款])")
_LOWER_CASE_FILLER = re.compile(r"\b(?:it|It|us)\b")  # "IT" and "US" are subjects
_DIGIT = re.compile(r"\d")
_YEAR = re.compile(r"(?:19|20)\d\d")
# Letters and digits that touch or are joined by a dash, or a few letters, a space and digits.
_CODE = re.compile(r"(?<![a-z\d])(?:[a-z]{1,3} (?=\d))?[a-z\d]++(?:[-_‐–][a-z\d]++)*+")
_CODE_PART = re.compile(r"[a-z]+|\d+")
_MOST_CODE_PARTS = 6
_DATE_KINDS = {"date": "ymd", "month of a year": "ym", "day of year": "md"}
_stemmer_lock = threading.Lock()


def terms(text: str) -> list[str]:
    """List the Chinese characters and their pairs, and the stems of other words.

    Clause numbers, codes and dates add terms that are the same however they are written:
    第十二条 and 第12条, KV-2310B and KV2310B, E06 and E6, 2026-04-08 and 2026年4月8日.
    """
    text = _THOUSANDS.sub("", fold(text))
    return _words(text) + _spelling_free_terms(text)


def word_terms(text: str) -> list[str]:
    """List a text's terms without those for clause numbers, codes and dates, which are slower."""
    return _words(_THOUSANDS.sub("", fold(text)))


def subject_terms(text: str) -> list[str]:
    """List the distinct terms that say what a text is about, or all its terms if none does."""
    return list(dict.fromkeys(terms(without_filler(text)) or terms(text)))


def without_filler(text: str) -> str:
    """Fold a text, and drop the words that only shape a question."""
    rest = fold(_LOWER_CASE_FILLER.sub(" ", text))
    for language in LANGUAGES:
        rest = language.filler.sub(" ", rest)
    return rest


def identifiers(text: str) -> set[str]:
    """Find the terms that pick one thing out from its like: codes, dates and years."""
    text = without_filler(text)
    years = filter(_YEAR.fullmatch, _words(text))
    return {*years, *_code_terms(text), *_date_terms(text)}


def clause_terms(text: str) -> list[str]:
    """List the clause numbers of a folded text, in digits."""
    from ragq.language.quantities.numerals import value_of

    return [f"第{value_of(number)}{unit}" for number, unit in _CLAUSE_NUMBER.findall(text)]


def _words(folded: str) -> list[str]:
    found: list[str] = []
    for han, word in RUN.findall(folded):
        if not word:
            found += han
            found += map(str.__add__, han, han[1:])
        elif word.isascii() and not word.isalpha() and not word.isdigit():
            parts = _code_parts(word)
            found += map(_stem, parts) if parts else [word]
        else:
            found.append(_stem(word))
    return found


def _spelling_free_terms(folded: str) -> list[str]:
    found = clause_terms(folded)
    if _DIGIT.search(folded):
        found += _code_terms(folded)
    return found + _date_terms(folded)


def _code_parts(code: str) -> list[str]:
    """Split a code into its runs of letters and digits. A hash has too many, and gives none."""
    parts = [part.lstrip("0") or "0" for part in _CODE_PART.findall(code)]
    return parts if len(parts) <= _MOST_CODE_PARTS else []


def _code_terms(folded: str) -> list[str]:
    """Join each run of letters in a code to the digits beside it: kv2310 and 2310b."""
    return [
        first + second
        for code in _CODE.findall(folded)
        if not code.isalpha()
        for first, second in pairwise(_code_parts(code))
        if first.isdigit() != second.isdigit()
    ]


def _date_terms(folded: str) -> list[str]:
    if "月" not in folded and not _DIGIT.search(folded):
        return []
    # Imported here, because its patterns are slow to compile and most commands never need them.
    from ragq.language.quantities.moments import moments
    from ragq.language.quantities.numerals import one_spelling

    found = (
        f"{_DATE_KINDS[reading.kind]}:{reading.value}"
        for moment in moments(folded, one_spelling(folded))
        for reading in (*moment.readings, *moment.implied)
        if reading.kind in _DATE_KINDS
    )
    return list(dict.fromkeys(found))


@cache
def _stemmer() -> Any:
    import Stemmer

    return Stemmer.Stemmer("english", 0)


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    with _stemmer_lock:
        return str(_stemmer().stemWord(word))
