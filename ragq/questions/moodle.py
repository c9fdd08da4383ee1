"""A question in Moodle's terms. Each type converts to and from this, which is written and read as XML."""

import re
from dataclasses import dataclass, field
from html import escape
from html.parser import HTMLParser

from ragq.errors import BadRequest
from ragq.language import message
from ragq.readers.inline import raised

_NOT_ALLOWED_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_SPACE_THAT_HTML_DROPS = re.compile(r"(?<= ) |^ ", re.MULTILINE)
_BLOCK_TAGS = {*"p div li tr ul ol table pre blockquote h1 h2 h3 h4 h5 h6".split()}
_MEDIA_TAGS = {"img", "audio", "video", "object", "iframe", "embed", "svg"}


@dataclass(frozen=True)
class MoodleAnswer:
    text: str
    percent: float
    """The part of the marks that choosing it earns. A negative one takes marks away."""
    is_html: bool = True

    @property
    def plain_text(self) -> str:
        return as_text(self.text) if self.is_html else self.text.strip()


@dataclass(frozen=True)
class MoodleQuestion:
    kind: str
    stem_html: str
    settings: dict[str, str] = field(default_factory=dict)
    answers: list[MoodleAnswer] = field(default_factory=list)
    grader_html: str = ""
    blanks: list[list[str]] = field(default_factory=list)
    """The accepted texts for each `___` of the stem. `cloze.py` has Moodle's ways to write them."""

    def is_set(self, name: str) -> bool:
        """Read a setting that is on unless the file turns it off."""
        return self.settings.get(name, "1").lower() not in ("0", "false")


def xml_safe(text: str) -> str:
    """Remove the control characters that no XML file may hold."""
    return _NOT_ALLOWED_IN_XML.sub("", text)


def as_html(text: str) -> str:
    """Escape text for Moodle, where a brace would start an embedded question."""
    html = _SPACE_THAT_HTML_DROPS.sub("&nbsp;", escape(xml_safe(text), quote=False))
    return html.replace("\n", "<br>").replace("{", "&#123;")


def as_text(html: str, *, needs_media: bool = True) -> str:
    """Give the text that Moodle would show. Raises BadRequest if a picture or a sound is needed."""
    reader = _TextReader()
    reader.feed(html)
    reader.close()
    if reader.has_media and needs_media:
        raise BadRequest(message("import_has_media"))
    lines = "".join(reader.pieces).split("\n")
    return "\n".join(line.strip(" ").replace("\xa0", " ").rstrip() for line in lines).strip()


class _TextReader(HTMLParser):
    """Keeps a page's lines, list items, table cells and superscripts, and adds no markup of its own."""

    def __init__(self) -> None:
        super().__init__()
        self.pieces = ["\n"]
        self.has_media = False
        self._inside: set[str] = set()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._inside.add(tag)
        self.has_media |= tag in _MEDIA_TAGS
        if tag == "br" or (tag in _BLOCK_TAGS and not self._is_at_line_start):
            self.pieces.append("\n")
        if tag == "li":
            self.pieces.append("- ")
        elif tag in ("td", "th") and not self._is_at_line_start:
            self.pieces.append(" | ")

    def handle_endtag(self, tag: str) -> None:
        self._inside.discard(tag)
        if tag in _BLOCK_TAGS and not self._is_at_line_start:
            self.pieces.append("\n")

    def handle_data(self, data: str) -> None:
        if self._inside & {"script", "style"}:
            return
        text = (
            data.replace(" ", "\xa0") if "pre" in self._inside else re.sub("[ \t\r\n]+", " ", data)
        )
        if self.pieces[-1].endswith((" ", "\n")):
            text = text.lstrip(" ")
        if text:
            self.pieces.append(raised(text) if "sup" in self._inside else text)

    @property
    def _is_at_line_start(self) -> bool:
        return self.pieces[-1].endswith("\n")
