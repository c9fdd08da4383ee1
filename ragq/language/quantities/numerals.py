"""Numbers as people write them: in digits, in English words and in Chinese characters."""

import re
import unicodedata
from fractions import Fraction
from functools import lru_cache

from text_to_num import text2num

_ONE_SPELLING = str.maketrans(
    {chr(code): chr(code - 0xFEE0).lower() for code in range(0xFF01, 0xFF5F)}
    | {chr(code): chr(code).lower() for code in range(ord("A"), ord("Z") + 1)}
    | dict(
        zip(
            "萬億兩倆點時個週歲鐘噸釐號塊歐鎊幣張條頁攝華禮",
            "万亿两俩点时个周岁钟吨厘号块欧镑币张条页摄华礼",
            strict=True,
        )
    )
    | dict(zip("壹贰叁肆伍陆柒捌玖拾佰仟", "一二三四五六七八九十百千", strict=True))
    | {"\u3000": " ", "\u00a0": " ", "\u202f": " ", "−": "-", "￥": "¥", "’": "'", "º": "°"}
    # A full-width comma parts clauses. It never groups thousands.
    | {"，": "，"}
)
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_VULGAR_FRACTIONS = "½⅓⅔¼¾"

_SMALL_WORDS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
).split()
_TENS_WORDS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
BELOW_HUNDRED_IN_WORDS = (
    rf"(?:(?:{'|'.join(_TENS_WORDS)})(?:[ -](?:{'|'.join(_SMALL_WORDS[1:10])})\b)?"
    rf"|{'|'.join(_SMALL_WORDS)})\b"
)
_SCALE_WORD = r"(?:hundred|thousand|million|billion)\b"
_DIGIT_WORD = rf"(?:{'|'.join(_SMALL_WORDS[:10])})\b"
IN_WORDS = (
    rf"(?:{BELOW_HUNDRED_IN_WORDS}|a(?= {_SCALE_WORD}))"
    rf"(?: {_SCALE_WORD}(?: (?:and )?{BELOW_HUNDRED_IN_WORDS})?){{0,6}}"
    rf"(?: point(?: {_DIGIT_WORD}){{1,6}})?"
)

IN_CHARACTERS = (
    "[零〇一二两三四五六七八九十][零〇一二两三四五六七八九十百千万亿]{0,20}"
    "(?:点[零〇一二三四五六七八九]{1,8})?"
)

_DECIMAL = r"(?:\d{1,3}(?:,\d{3}){1,6}(?!\d)|\d{1,30})(?:\.\d{1,30})?|\.\d{1,30}"
_POWER = rf"(?:\^-?\d{{1,2}}|⁻?[{_SUPERSCRIPTS}]{{1,2}})"
IN_DIGITS = (
    rf"(?:\d{{0,6}}[{_VULGAR_FRACTIONS}]|\d{{1,3}}/[1-9]\d{{0,2}}(?![\d/])"
    rf"|\d{{1,6}}[万千]\d千?(?![\d.])"
    rf"|(?:{_DECIMAL})(?: ?[x×*] ?10{_POWER}|{_POWER})?)(?!\.?\d)"
)


def one_spelling(text: str) -> str:
    """Lower-case a text and unify its widths and numerals, keeping every character's position."""
    return text.translate(_ONE_SPELLING)


@lru_cache(maxsize=4096)
def value_of(numeral: str) -> Fraction | None:
    """Return the value of a numeral that one of this module's patterns matched, if it has one."""
    try:
        if re.fullmatch(IN_WORDS, numeral):
            return _value_of_words(numeral)
        if re.search("[零〇一二两三四五六七八九十百千万亿]", numeral):
            return _value_of_characters(numeral)
        return _value_of_digits(numeral)
    except (ValueError, KeyError, IndexError, ZeroDivisionError):
        return None


def _value_of_words(numeral: str) -> Fraction:
    whole, _, decimals = re.sub("^a ", "one ", numeral).partition(" point ")
    digits = "".join(str(_SMALL_WORDS.index(word)) for word in decimals.split())
    return Fraction(f"{text2num(whole, 'en')}.{digits or 0}")


def _value_of_characters(numeral: str) -> Fraction:
    import cn2an  # It takes a tenth of a second to import, and most texts never need it.

    return Fraction(str(cn2an.cn2an(numeral.replace("〇", "零"), "smart")))


def _value_of_digits(numeral: str) -> Fraction:
    if numeral[-1] in _VULGAR_FRACTIONS:
        part = Fraction(unicodedata.numeric(numeral[-1])).limit_denominator(4)
        return int(numeral[:-1] or 0) + part
    power = re.search(f"{_POWER}$", numeral)
    if not power:
        return Fraction(numeral.replace(",", ""))
    exponent = int(unicodedata.normalize("NFKC", power[0]).lstrip("^").replace("−", "-"))
    *factor, base = re.split("[x×*]", numeral[: power.start()].replace(",", ""))
    return Fraction(factor[0] if factor else 1) * Fraction(base) ** exponent
