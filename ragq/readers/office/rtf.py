"""RTF: write exponents out as characters, and say what anydoc passes over."""

import re

from ragq.language import message
from ragq.readers.inline import raised
from ragq.readers.office.model import Prepared

# \super, any other control words, and then the figures that it raises.
_EXPONENT = re.compile(
    rb"(\\super\b(?:\s*+\\(?!nosupersub|sub\b|plain|par)[a-z]++-?\d*+){0,30}+\s*+)([-+\d]+)"
)
_UNREAD_PART = re.compile(rb"\\(?:header|footer)[lrf]?\b|\\annotation\b")


def prepare(data: bytes) -> Prepared:
    prepared = Prepared(_EXPONENT.sub(_spelt_out, data))
    if _UNREAD_PART.search(data):
        prepared.notes.append(message("unread_rtf_parts"))
    prepared.note_objects(data.count(b"\\objemb"))
    return prepared


def _spelt_out(exponent: re.Match[bytes]) -> bytes:
    characters = "".join(f"\\u{ord(each)}?" for each in raised(exponent[2].decode()))
    return exponent[1] + f"{{\\uc1{characters}}}".encode()
