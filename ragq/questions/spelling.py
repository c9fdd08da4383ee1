"""Read answers as people write them: `b` and `Ｂ.`, `对` and `true`, `１２` and `十二`."""

import re
from collections.abc import Sequence
from contextlib import suppress

from ragq.language import fold, squeeze
from ragq.questions.given import Option

CHINESE_NUMBER = re.compile(
    "[零〇一二两三四五六七八九十][零〇一二两三四五六七八九十百千万亿]*(?:点[零一二三四五六七八九]+)?"
)
_TRUE = "t true y yes 1 right correct 对 对的 正确 是 是的 真 √ ✓ ✔ v".split()
_FALSE = "f false n no 0 wrong incorrect 错 错的 错误 否 不对 不是 不正确 假 × ✗ ✘ x".split()
_LEAD_IN = re.compile(
    r"^(?:(?:the |my )?answers?(?: is| are)?|options?|答案[是为]?|我?选[择项]?|答(?=:))\s*:?\s*"
)
_DECIMAL = re.compile(r"(?<![\d.])\d+\.\d+(?!\.?\d)")
_EDGES = " \t\r\n.,;:!?。、\"'“”‘’「」《》()[]【】\ufe0f"


def in_digits(text: str) -> str:
    """Folded, with each number, in words or not, written one way."""
    from text_to_num import alpha2digit

    text = re.sub(r"百分之([\d.零一二三四五六七八九十百点]+)", r"\1%", fold(text))
    text = alpha2digit(CHINESE_NUMBER.sub(_arabic, text), "en", threshold=0).replace("−", "-")
    text = re.sub(r"(?<=\d),(?=\d{3})", "", re.sub(r"(?<![\w.])\.(?=\d)", "0.", text))
    return _DECIMAL.sub(lambda figure: figure[0].rstrip("0").rstrip("."), text)


def canonical(text: str) -> str:
    """Equal for two spellings of one short answer. Signs and decimal points are kept."""
    plain = re.sub(r"per ?cent\b", "%", in_digits(text).strip(_EDGES))
    plain = re.sub(r"^(?:the|an?) (?=\w\w)|(?<=[a-z])-(?=[a-z])", "", plain)
    return re.sub(r"(?<!\d)\s+|\s+(?!\d)", "", plain)


def _arabic(number: re.Match[str]) -> str:
    import cn2an

    with suppress(ValueError, KeyError):
        return str(cn2an.cn2an(number[0], "smart"))
    return number[0]


def is_blank(answer: object) -> bool:
    if isinstance(answer, list):
        return all(map(is_blank, answer))
    return answer is None or not str(answer).strip(_EDGES + "：；，！？　")


def truth(answer: object) -> bool | None:
    if isinstance(answer, list) and len(answer) == 1:
        answer = answer[0]
    said = _LEAD_IN.sub("", fold(str(answer)).strip(_EDGES))
    return True if said in _TRUE else False if said in _FALSE else None


def letters(answer: object, options: Sequence[Option]) -> frozenset[str] | None:
    """The options chosen, by key or by their whole text. None if that cannot be told."""
    if isinstance(answer, list):
        parts = [letters(each, options) for each in answer if not is_blank(each)]
        return None if None in parts else frozenset(key for part in parts for key in part or ())
    said = _LEAD_IN.sub("", fold(str(answer)).strip(_EDGES))
    keys = {fold(option.key).strip(_EDGES): option.key for option in options}
    keys = keys or {letter: letter.upper() for letter in "abcdefgh"}
    if said in keys:
        return frozenset([keys[said]])
    for option in options:
        content = fold(option.content).strip(_EDGES)
        if said == content or squeeze(said) == squeeze(option.key + option.content):
            return frozenset([option.key])
    marks = squeeze(re.sub(r"\band\b|[和与及]", " ", said))
    return frozenset(keys[mark] for mark in marks) if marks and keys.keys() >= set(marks) else None
