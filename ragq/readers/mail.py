"""E-mail with its attachments, and web pages saved as one file (MHTML), which have the same form."""

import email
import email.policy
import mimetypes
from collections.abc import Iterable, Iterator
from dataclasses import replace
from email.message import EmailMessage, MIMEPart

from ragq.readers.blocks import Block, Limits, Reading, picture_blocks, tidy
from ragq.readers.formats import read_part
from ragq.readers.html import html_blocks
from ragq.readers.text import decode, text_blocks

SHOWN_HEADERS = ("From", "To", "Cc", "Date")


def read(data: bytes, limits: Limits) -> Reading:
    """Read the subject as a heading, then the body, then each attachment under its name."""
    mail = email.message_from_bytes(data, policy=email.policy.default)
    assert isinstance(mail, EmailMessage)
    headers = [f"{name}: {mail[name]}" for name in SHOWN_HEADERS if mail[name]]
    blocks = [
        Block("heading", tidy(str(mail["Subject"] or "")), level=0),
        Block("paragraph", tidy("\n".join(headers))),
    ]
    parts = list(_leaves(mail))
    images = _images_by_address(parts)
    pages = b"".join(_content(part) for part in parts if part.get_content_type() == "text/html")
    notes = []
    for part in parts:
        name, kind = part.get_filename(), part.get_content_type()
        if kind.startswith("image/") and any(each.encode() in pages for each in _addresses(part)):
            continue  # it is read where the page shows it
        if not name and kind == "text/html":
            blocks += _one_level_down(html_blocks(_text(part), images))
        elif not name and kind == "text/plain":
            blocks += _one_level_down(text_blocks(_text(part)))
        elif kind.startswith("image/") and kind != "image/tiff":
            blocks += picture_blocks(_content(part))
        elif name or kind == "message/rfc822" or part.is_attachment():
            name = name or f"attachment{mimetypes.guess_extension(kind) or ''}"
            attachment = read_part(name, _content(part), limits)
            notes += attachment.notes
            if attachment.blocks:
                blocks.append(Block("heading", name, level=1))
                blocks += _one_level_down(_one_level_down(attachment.blocks))
    return Reading(blocks, notes)


def _leaves(part: MIMEPart) -> Iterator[MIMEPart]:
    """Yield the parts that hold content. Of a body that is there in several forms, only one."""
    if part.get_content_maintype() != "multipart":
        yield part
        return
    children = list(part.iter_parts())
    if part.get_content_subtype() == "alternative":
        bodies = [child for child in children if child.get_body(("html", "plain"))]
        children = bodies[-1:]  # the richest form comes last
    for child in children:
        yield from _leaves(child)


def _addresses(part: MIMEPart) -> list[str]:
    """List the addresses by which a page in the same message can show this part."""
    identifier = str(part["Content-ID"] or "").strip("<> ")
    location = str(part["Content-Location"] or "")
    # Word gives a part a whole path, and refers to it by the last two steps.
    relative = "/".join(location.split("/")[-2:])
    return list(filter(None, [identifier and f"cid:{identifier}", location, relative]))


def _images_by_address(parts: list[MIMEPart]) -> dict[str, bytes]:
    images = [part for part in parts if part.get_content_maintype() == "image"]
    return {address: _content(image) for image in images for address in _addresses(image)}


def _content(part: MIMEPart) -> bytes:
    if part.get_content_type() == "message/rfc822":
        forwarded: EmailMessage = part.get_content()
        return forwarded.as_bytes()
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def _text(part: MIMEPart) -> str:
    """Decode a body by the character set that it declares, unless that is missing or wrong."""
    content = _content(part)
    try:
        return content.decode(part.get_content_charset() or "utf-8")
    except (LookupError, UnicodeError):  # mail programs often declare GB2312 for what is GBK
        return decode(content)


def _one_level_down(blocks: Iterable[Block]) -> list[Block]:
    return [replace(block, level=block.level + 1) for block in blocks]
