"""Compare evidence and answers with a question's labels. Both checks ignore white space."""

import re
from collections.abc import Collection, Sequence

from ragq.language import fold

_CITATION = re.compile(r"\[\d{1,3}\]")
_THOUSANDS_SEPARATOR = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_NUMERALS = "0123456789零一二两三四五六七八九十百千万"


def reaches(
    excerpts: Sequence[str],
    doc_ids: Collection[str],
    *,
    quotations: Sequence[str],
    all_of: Collection[str],
    any_of: Collection[str],
) -> bool:
    """Whether the evidence comes from the needed documents, and holds every quotation."""
    has_documents = set(all_of) <= set(doc_ids) and (not any_of or bool(set(any_of) & set(doc_ids)))
    evidence = _plain("".join(excerpts))
    return has_documents and all(_plain(quotation) in evidence for quotation in quotations)


def is_right(answer: str, wanted: Sequence[Sequence[str]]) -> bool:
    """Whether an answer holds one spelling from every list."""
    said = _plain(_CITATION.sub("|", answer))
    return all(any(_holds(said, _plain(each)) for each in spellings) for spellings in wanted)


def _holds(said: str, spelling: str) -> bool:
    """Whether a spelling is there, and not as part of a longer figure."""
    pattern = re.escape(spelling)
    if spelling[:1].isdigit():
        pattern = rf"(?<!\d)(?<!\d\.){pattern}"
    elif spelling[:1] in _NUMERALS:
        pattern = f"(?<![{_NUMERALS}]){pattern}"
    if spelling[-1:].isdigit():
        pattern = rf"{pattern}(?!\.?\d)"
    return re.search(pattern, said) is not None


def _plain(text: str) -> str:
    return "".join(_THOUSANDS_SEPARATOR.sub("", fold(text)).split())
