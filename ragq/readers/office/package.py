"""The zip of XML parts that an Office or OpenDocument file is."""

import io
import posixpath
import zipfile
from dataclasses import dataclass
from typing import Any, TypeAlias
from urllib.parse import unquote

from lxml import etree

Element: TypeAlias = Any  # lxml has no type annotations
RELATIONSHIP_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"


@dataclass(frozen=True)
class Relationship:
    kind: str
    """The last word of its type, such as "image" or "comments"."""
    target: str
    """The name of a part, or an address outside the file."""


class Package:
    """Reads a file's parts, and makes a copy of the file in which some are rewritten."""

    def __init__(self, data: bytes) -> None:
        self.original = data
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        self._rewritten: dict[str, bytes] = {}

    def names(self) -> list[str]:
        return self._archive.namelist()

    def read(self, name: str) -> bytes:
        """Give a part's content, which is empty if there is no such part."""
        if name in self._rewritten:
            return self._rewritten[name]
        return self._archive.read(name) if name in self._archive.NameToInfo else b""

    def xml(self, name: str) -> Element:
        """Parse a part. A missing one gives an empty element."""
        return parse_xml(self.read(name) or b"<missing/>")

    def write(self, name: str, content: bytes) -> None:
        self._rewritten[name] = content

    def write_xml(self, name: str, root: Element) -> None:
        self.write(name, etree.tostring(root, encoding="utf-8"))

    def relationships(self, name: str) -> dict[str, Relationship]:
        """Give what a part refers to, by the ids that it uses."""
        folder, file = posixpath.split(name)
        found = {}
        for each in self.xml(posixpath.join(folder, "_rels", f"{file}.rels")).iterfind("{*}*"):
            target = each.get("Target", "")
            if each.get("TargetMode") != "External":
                target = posixpath.normpath(posixpath.join("/", folder, unquote(target))).lstrip(
                    "/"
                )
            found[each.get("Id")] = Relationship(each.get("Type", "").rpartition("/")[2], target)
        return found

    def related(self, name: str, *kinds: str) -> list[str]:
        """List the parts of these kinds that a part refers to."""
        return [each.target for each in self.relationships(name).values() if each.kind in kinds]

    def main_part(self) -> str:
        """Name the part that is the document, the workbook or the presentation."""
        return next(iter(self.related("", "officeDocument")), "")

    def count_objects(self, name: str) -> int:
        """Count the other programs' files that are embedded in a part."""
        return len(self.related(name, "oleObject", "package"))

    def saved(self) -> bytes:
        """Make the copy. New parts are appended, so that the others need not be packed again."""
        if not self._rewritten:
            return self.original
        with zipfile.ZipFile(copy := io.BytesIO(self.original), "a") as archive:
            for name, content in self._rewritten.items():
                archive.filelist.remove(archive.NameToInfo.pop(name))
                archive.writestr(name, content)
        return copy.getvalue()


def parse_xml(content: bytes) -> Element:
    parser = etree.XMLParser(resolve_entities=False, huge_tree=True, recover=True)
    return etree.fromstring(content, parser)


def local_name(element: Element) -> str:
    """Give an element's tag without its namespace."""
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element | None, name: str) -> str:
    """Give an attribute in any namespace, or nothing if it or the element is missing."""
    attributes = {} if element is None else element.attrib
    return next((str(attributes[key]) for key in attributes if key.rpartition("}")[2] == name), "")


def sibling_tag(element: Element, name: str) -> str:
    """Make the tag with this name in an element's namespace."""
    return str(element.tag).removesuffix(local_name(element)) + name


def paragraphs_in(element: Element) -> list[str]:
    """List the text of each paragraph in a Word part or a drawing."""
    texts = (
        "".join(text.text or "" for text in each.iter("{*}t")) for each in element.iter("{*}p")
    )
    return [text for text in texts if text.strip()]
