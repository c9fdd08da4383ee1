"""Word, PowerPoint, Excel, WPS, OpenDocument, RTF and EPUB, told apart by their content."""

import re

import anydoc

from ragq.errors import Unreadable
from ragq.language import message
from ragq.readers import formats
from ragq.readers.blocks import Limits, Reading
from ragq.readers.office import epub, opendocument, rtf, slides, word
from ragq.readers.office.model import Prepared, convert

COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_MIME_HEADER = re.compile(rb"^mime-version:", re.IGNORECASE | re.MULTILINE)
_HTML_TAG = re.compile(rb"<(?:!doctype html|html|body|table|meta|div|p|h1)[\s>]", re.IGNORECASE)


def read(data: bytes, limits: Limits) -> Reading:
    kind = anydoc.format_from_bytes(data)
    match kind:
        case "docx":
            return word.read(data, limits)
        case "doc":
            from ragq.readers.office import word97

            return convert(word97.prepare(data), kind)
        case "pptx":
            return convert(slides.prepare(data), kind)
        case "odt" | "odp" | "ods":
            return convert(opendocument.prepare(data), kind)
        case "epub":
            return convert(epub.prepare(data), kind)
        case "rtf":
            return convert(rtf.prepare(data), kind)
        case "xlsx" | "pdf":
            return formats.read(f"misnamed.{kind}", data, limits)
        case None:
            return _read_unrecognised(data, limits)
        case _:
            return convert(Prepared(data), kind)


def disguised_suffix(data: bytes) -> str | None:
    """Tell whether a file is really a web page, as business systems export one for Office."""
    start = data[:8000].replace(b"\0", b"")  # so that UTF-16 matches too
    if _MIME_HEADER.search(start):
        return ".mht"
    return ".html" if _HTML_TAG.search(start) else None


def _read_unrecognised(data: bytes, limits: Limits) -> Reading:
    if data.startswith((b"PK", COMPOUND_FILE)):
        return convert(Prepared(data), "docx")  # anydoc tells a locked file from a damaged one
    if suffix := disguised_suffix(data):
        return formats.read(f"misnamed{suffix}", data, limits)
    raise Unreadable(message("reading_damaged", cause=message("reading_not_office")))
