"""A question in Moodle's terms. Each type fills this in, and `exports/moodle.py` writes it."""

import re
from dataclasses import dataclass, field
from html import escape

_NOT_ALLOWED_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(frozen=True)
class MoodleAnswer:
    text: str
    percent: float
    """The part of the marks that choosing it earns. A negative one takes marks away."""
    is_html: bool = True


@dataclass(frozen=True)
class MoodleQuestion:
    kind: str
    stem_html: str
    settings: dict[str, str] = field(default_factory=dict)
    answers: list[MoodleAnswer] = field(default_factory=list)
    grader_html: str = ""


def xml_safe(text: str) -> str:
    """Remove the control characters that no XML file may hold."""
    return _NOT_ALLOWED_IN_XML.sub("", text)


def as_html(text: str) -> str:
    """Escape text for Moodle, where a brace would start an embedded question."""
    return escape(xml_safe(text), quote=False).replace("\n", "<br>").replace("{", "&#123;")
