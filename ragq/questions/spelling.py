"""Read answers as people write them: `b` and `Ｂ.`, `对` and `true`, `１２` and `十二`."""

import re
from collections.abc import Sequence
from functools import lru_cache

from ragq.language import fold, squeeze
from ragq.language.quantities import Quantity, quantities
from ragq.questions.given import Option

_TRUE = "t true y yes 1 right correct 对 对的 正确 是 是的 真 √ ✓ ✔ v".split()
_FALSE = "f false n no 0 wrong incorrect 错 错的 错误 否 不对 不是 不正确 假 × ✗ ✘ x".split()
_LEAD_IN = re.compile(
    r"^(?:(?:the |my )?answers?(?: is| are)?|options?|答案[是为]?|我?选[择项]?|答(?=:))\s*:?\s*"
)
_EDGES = " \t\r\n.,;:!?。、\"'“”‘’「」《》()[]【】：；，！？（）\u3000\ufe0f"
# A spreadsheet adds midnight to a date, and its first day to a time.
_SPREADSHEET_PADDING = re.compile(r"(?<=\d)[ T]00:00:00$|^(?:1899-12-3[01]|1900-01-01)[ T]")
_LABELLED = re.compile(r"(?:^|(?<=[\s,;、]))\(?([a-z])\s*[.):、]\s*")


def trimmed(text: str) -> str:
    """Return a short answer without the punctuation around it. The point of ".5" stays."""
    text = re.sub(r"^\s*\.(?=\d)", "0.", text).strip(_EDGES)
    return _SPREADSHEET_PADDING.sub("", text)


@lru_cache(maxsize=10_000)  # A class gives the same few answers many times.
def canonical(text: str) -> str:
    """Return a form that is equal for two spellings of one short answer, and for no others."""
    text = trimmed(text)
    for quantity in reversed(quantities(text)):
        spelled = _canonical_quantity(quantity, is_alone=quantity.text == text)
        text = text[: quantity.start] + spelled + text[quantity.end :]
    plain = re.sub(r"^(?:the|an?) (?=\w\w)|(?<=[a-z])-(?=[a-z])", "", fold(text))
    return re.sub(r"(?<!\d)\s+|\s+(?!\d)", "", plain)


def _canonical_quantity(quantity: Quantity, *, is_alone: bool) -> str:
    written = fold(quantity.text)
    # Among words a decimal may be a version, as in Python 3.10. Leading zeros make a code.
    is_a_name = re.fullmatch(r"0\d\d+" if is_alone else r"0\d\d+|\d+\.\d+", written)
    is_ambiguous_date = quantity.kind == "date" and len(quantity.readings) > 1
    if (is_a_name and quantity.kind == "number") or is_ambiguous_date:
        return written
    value = quantity.value
    figure = str(value.numerator if value.denominator == 1 else float(value))
    return figure if quantity.kind == "number" else f"<{figure}{quantity.kind}>"


def is_blank(answer: object) -> bool:
    if isinstance(answer, list):
        return all(map(is_blank, answer))
    return answer is None or not str(answer).strip(_EDGES)


def truth(answer: object) -> bool | None:
    """Return whether an answer says true or false, or None if it says neither."""
    if isinstance(answer, list) and len(answer) == 1:
        answer = answer[0]
    said = _LEAD_IN.sub("", fold(str(answer)).strip(_EDGES))
    return True if said in _TRUE else False if said in _FALSE else None


def letters(answer: object, options: Sequence[Option]) -> frozenset[str] | None:
    """Return the keys of the options that an answer chooses, or None if that cannot be told."""
    if isinstance(answer, list):
        parts = [letters(each, options) for each in answer if not is_blank(each)]
        return None if None in parts else frozenset(key for part in parts for key in part or ())
    said = _LEAD_IN.sub("", fold(str(answer)).strip(_EDGES))
    keys = {fold(option.key).strip(_EDGES): option.key for option in options}
    keys = keys or {letter: letter.upper() for letter in "abcdefgh"}
    if said in keys:
        return frozenset([keys[said]])
    if chosen := _by_text(str(answer), options) or _by_text(said, options):
        return frozenset([chosen])
    for option in options:
        if squeeze(said) == squeeze(option.key + option.content):
            return frozenset([option.key])
    marks = squeeze(re.sub(r"\band\b|[和与及]", " ", said))
    if marks and keys.keys() >= set(marks):
        return frozenset(keys[mark] for mark in marks)
    return _by_labels(said, keys, options)


def _by_text(said: str, options: Sequence[Option]) -> str | None:
    """Return the key of the one option whose text this is, as written or in another spelling."""
    for spelled in (str.strip, canonical):
        matching = [each.key for each in options if spelled(each.content) == spelled(said)]
        if matching:
            return matching[0] if len(matching) == 1 else None
    return None


def _by_labels(said: str, keys: dict[str, str], options: Sequence[Option]) -> frozenset[str] | None:
    """Read keys that each have some text after them, as in "A. 18, C. 20"."""
    before, *labelled = _LABELLED.split(said)
    chosen = list(zip(labelled[::2], labelled[1::2], strict=True))
    if before.strip() or not chosen or any(label not in keys for label, _ in chosen):
        return None
    for label, text in chosen:
        names_another = _by_text(text, options) not in (None, keys[label])
        if names_another or (squeeze(text) and set(squeeze(text)) <= keys.keys()):
            return None
    return frozenset(keys[label] for label, _ in chosen)
