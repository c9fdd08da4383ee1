"""How plain text says what formatting said: exponents, symbol fonts, comments and links."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from ragq.language import language_of

_RAISABLE = "0123456789+-−–=()n"
_RAISED = str.maketrans(_RAISABLE, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿ")

# A symbol font draws its own signs for the codes of ordinary letters. Files hold those codes,
# either as they are or moved into Unicode's private area, at U+F000.
PRIVATE_SYMBOL = re.compile("[\uf020-\uf0ff]")
_BULLET = "•"


def _from_code(first: int, signs: str) -> dict[int, str]:
    return dict(enumerate(signs, first))


_SYMBOL = {
    **_from_code(0x20, " !∀#∃%&∋()∗+,−./0123456789:;<=>?"),
    **_from_code(0x40, "≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_"),
    **_from_code(0x60, "‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"),
    **_from_code(0xA0, "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵"),
    **_from_code(0xC0, "ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓"),
    **_from_code(0xE0, "◊〈®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪ 〉∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭"),
}
# Of the pictorial fonts, only the signs that carry meaning. The others serve as bullets.
_WINGDINGS = {
    **_from_code(0x28, "☎✆✉✉"),
    **_from_code(0x4A, "☺😐☹"),
    **_from_code(0x6C, "●○■☐☐☐☐"),
    **_from_code(0x78, "☒"),
    **_from_code(0x80, "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿"),
    **_from_code(0xA1, "○○○◉◎○▪☐"),
    **_from_code(0xAB, "★"),
    **_from_code(0xDF, "←→↑↓"),
    **_from_code(0xE7, "←→↑↓"),
    **_from_code(0xEF, "⇦⇨⇧⇩⇔"),
    **_from_code(0xFB, "✗✓☒☑"),
}
_WINGDINGS_2 = {
    **_from_code(0x2A, "☐"),
    **_from_code(0x4F, "✗✓☒☑☒☒⊗⊗"),
    **_from_code(0x69, "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿"),
    **_from_code(0x98, "●○○○○◉◉"),
    **_from_code(0xA2, "■☐☐☐☐"),
    **_from_code(0xCD, "✗✗✗✗✗"),
}
_WEBDINGS = {0x61: "✓", 0x63: "☐", 0x67: "■", 0x72: "✗"}
_FONTS = {
    "symbol": _SYMBOL,
    "symbolmt": _SYMBOL,
    "wingdings": _WINGDINGS,
    "wingdingsregular": _WINGDINGS,
    "wingdings2": _WINGDINGS_2,
    "wingdings3": {},
    "webdings": _WEBDINGS,
}
# Where the font is unknown: Wingdings' boxes, ticks and bullets, and Symbol for the rest.
_LIKELIEST = (
    _SYMBOL
    | {code: _WINGDINGS[code] for code in (0x6C, 0x6E, 0x6F, 0xA7, 0xA8, 0xFB, 0xFC, 0xFD, 0xFE)}
    | {0x75: _BULLET, 0x76: _BULLET, 0xD8: _BULLET}
)


@dataclass(frozen=True, slots=True)
class Link:
    words: str
    address: str


def raised(text: str) -> str:
    """Write text that is set as a superscript, so that 10⁴ does not become 104."""
    core = text.strip()
    if not core.strip(_RAISABLE + ", "):
        return text.translate(_RAISED)
    is_exponent = core[0] != "[" and (any(map(str.isdigit, core)) or core in ("x", "k", "m", "t"))
    # What is left reads well on the line: "1st", "™", or a note's "[2]".
    return text.replace(core, f"^({core})") if is_exponent else text


def is_symbol_font(font: str) -> bool:
    return _font_key(font) in _FONTS


def in_symbol_font(text: str, font: str) -> str:
    """Give the signs that a symbol font draws for this text."""
    signs = _FONTS.get(_font_key(font))
    if signs is None:
        return without_private_symbols(text)

    def sign(character: str) -> str:
        is_code = PRIVATE_SYMBOL.match(character) or (character <= "\xff" and character.strip())
        return signs.get(ord(character) & 0xFF, _BULLET) if is_code else character

    return "".join(map(sign, text))


def without_private_symbols(text: str, font: str = "") -> str:
    """Give the signs for a text's private characters: the likeliest, if their font is unknown."""
    if text.isascii() or not PRIVATE_SYMBOL.search(text):
        return text
    signs = _FONTS.get(_font_key(font), _LIKELIEST)
    return PRIVATE_SYMBOL.sub(lambda code: signs.get(ord(code[0]) & 0xFF, _BULLET), text)


@lru_cache(maxsize=256)
def _font_key(font: str) -> str:
    name = font.rpartition("+")[2]  # a PDF names a subset "ABCDEF+Wingdings-Regular"
    return re.sub("[^a-z0-9]", "", name.lower())


def comment(text: str) -> str:
    """Word a comment so that it can stand in the text without being taken for a part of it."""
    text = " ".join(text.split())
    return language_of(text).message("comment_in_text", text=text) if text else ""


def with_addresses(text: str, links: Iterable[Link]) -> str:
    """Add the addresses of a paragraph's or a cell's links at its end, leaving sentences whole.

    Only addresses that lead somewhere from anywhere are kept, not "#top" or "../index.html".
    """
    additions: dict[str, str] = {}
    for link in links:
        words, address = " ".join(link.words.split()), link.address.removeprefix("mailto:")
        is_absolute = link.address.lower().startswith(("http:", "https:", "ftp:", "mailto:"))
        is_spelt_out = address.rpartition("://")[2].rstrip("/") in words
        if words and is_absolute and not is_spelt_out:
            is_last_words = not additions and text.rstrip().endswith(words)
            additions.setdefault(address, address if is_last_words else f"{words}: {address}")
    return f"{text.rstrip()} ({' ; '.join(additions.values())})" if additions else text
