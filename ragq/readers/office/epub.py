"""EPUB: write superscripts out as characters, since anydoc sets them on the line."""

import re

from ragq.readers.inline import raised
from ragq.readers.office.model import Prepared
from ragq.readers.office.package import Package

_SUPERSCRIPT = re.compile(rb"(?<=<sup>)[^<&]{1,40}(?=</sup>)")


def prepare(data: bytes) -> Prepared:
    package = Package(data)
    for name in package.names():
        if name.endswith(("html", "htm")) and b"<sup>" in (page := package.read(name)):
            package.write(name, _SUPERSCRIPT.sub(_spelt_out, page))
    return Prepared(package.saved())


def _spelt_out(superscript: re.Match[bytes]) -> bytes:
    return raised(superscript[0].decode(errors="replace")).encode("ascii", "xmlcharrefreplace")
