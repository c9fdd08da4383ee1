"""OpenDocument: number the slides, and write out as text what anydoc would pass over or garble."""

import re

from lxml import etree

from ragq.language import Message, message
from ragq.readers.inline import comment, raised
from ragq.readers.margins import without_page_number
from ragq.readers.office.model import SLIDE_MARK, Prepared
from ragq.readers.office.package import Element, Package, attribute, local_name, sibling_tag

_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_SIGNS_OF_WORK = re.compile(
    rb'text-position="(?:super|[1-9])|<office:annotation|<draw:page\b|table:display="false'
)


def prepare(data: bytes, *, cells_only: bool = False) -> Prepared:
    """With `cells_only`, comments and link addresses are left out."""
    package = Package(data)
    content = package.read("content.xml")
    if b"office:body" not in content:
        return Prepared(data)  # it is locked, which anydoc will say
    notes: list[Message] = []
    if cells_only or _SIGNS_OF_WORK.search(content):
        root = package.xml("content.xml")
        if cells_only:
            etree.strip_elements(root, "{*}annotation", with_tail=False)
            etree.strip_tags(root, f"{_TEXT}a")
        notes += _remove_hidden_sheets(root)
        _spell_out_superscripts(root)
        _write_in_comments(root)
        _mark_slides(root)
        package.write_xml("content.xml", root)
    is_text = b"<office:text" in content
    prepared = Prepared(package.saved(), notes, margins=_margins(package) if is_text else [])
    prepared.note_objects(content.count(b"<draw:object-ole"))
    return prepared


def _remove_hidden_sheets(root: Element) -> list[Message]:
    hiding_styles = {
        attribute(properties.getparent(), "name")
        for properties in root.iter("{*}table-properties")
        if attribute(properties, "display") == "false"
    }
    notes = []
    for sheet in root.findall(".//{*}spreadsheet/{*}table"):
        if attribute(sheet, "style-name") in hiding_styles:
            notes.append(message("unread_hidden_sheet", sheet=attribute(sheet, "name")))
            sheet.getparent().remove(sheet)
    return notes


def _spell_out_superscripts(root: Element) -> None:
    raising_styles = {
        attribute(properties.getparent(), "name")
        for properties in root.iter("{*}text-properties")
        if re.match("super|[1-9]", attribute(properties, "text-position"))
    }
    for span in root.iter(f"{_TEXT}span"):
        if span.text and attribute(span, "style-name") in raising_styles:
            span.text = raised(span.text)


def _write_in_comments(root: Element) -> None:
    """Move each comment to the end of its paragraph or cell."""
    for annotation in list(root.iter("{*}annotation")):
        text = comment(" ".join(_paragraphs(annotation)))
        paragraph = next(annotation.iterancestors(f"{_TEXT}p", f"{_TEXT}h"), None)
        if paragraph is None:
            paragraph = etree.SubElement(annotation.getparent(), f"{_TEXT}p")
        etree.SubElement(paragraph, f"{_TEXT}span").text = text
    etree.strip_elements(root, "{*}annotation", with_tail=False)


def _mark_slides(root: Element) -> None:
    slides = root.findall(".//{*}presentation/{*}page")
    for number, slide in enumerate(slides, 1):
        # anydoc writes a slide's titles first, so the mark has to be one.
        frame = etree.Element(sibling_tag(slide, "frame"))
        frame.set(sibling_tag(slide, "class").replace(":drawing:", ":presentation:"), "title")
        box = etree.SubElement(frame, sibling_tag(slide, "text-box"))
        etree.SubElement(box, f"{_TEXT}p").text = f"{SLIDE_MARK}{number}"
        slide.insert(0, frame)
    if slides:
        etree.strip_elements(root, f"{_TEXT}page-number", with_tail=False)


def _margins(package: Package) -> list[str]:
    return [
        without_page_number(line)
        for margin in package.xml("styles.xml").iterfind(".//{*}master-page/*")
        if local_name(margin).startswith(("header", "footer"))
        for line in _paragraphs(margin)
    ]


def _paragraphs(element: Element) -> list[str]:
    return ["".join(paragraph.itertext()) for paragraph in element.iter(f"{_TEXT}p")]
