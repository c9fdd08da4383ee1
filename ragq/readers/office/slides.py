"""PowerPoint (.pptx): number the slides, and write out as text what anydoc would pass over."""

import re
from html import escape

from ragq.readers.inline import (
    comment,
    in_symbol_font,
    is_symbol_font,
    raised,
    without_private_symbols,
)
from ragq.readers.office.model import SLIDE_MARK, Prepared
from ragq.readers.office.package import RELATIONSHIP_ID, Package, attribute, paragraphs_in

_FORMATTING = re.compile(rb'baseline="[1-9]|:(?:latin|sym) typeface="(?:Symbol|Wingdings|Webdings)')
_START_OF_SHAPES = re.compile(rb"<(?:\w+:)?spTree\b[^>]*>")
_END_OF_SHAPES = re.compile(rb"</(?:\w+:)?spTree>")
_TEXT_BOX = (
    '<sp xmlns="http://schemas.openxmlformats.org/presentationml/2006/main"><txBody>'
    '<p xmlns="http://schemas.openxmlformats.org/drawingml/2006/main"><r><t>{}</t></r></p>'
    "</txBody></sp>"
)


def prepare(data: bytes) -> Prepared:
    package = Package(data)
    main = package.main_part()
    relationships = package.relationships(main)
    ids = [slide.get(RELATIONSHIP_ID) for slide in package.xml(main).iterfind("{*}sldIdLst/*")]
    objects = 0
    for number, id_ in enumerate(ids, 1):
        if id_ not in relationships:
            continue
        part = relationships[id_].target
        if _FORMATTING.search(package.read(part)):
            _spell_out_formatting(package, part)
        content = package.read(part)
        if start := _START_OF_SHAPES.search(content):
            content = _with_text_box(content, start.end(), f"{SLIDE_MARK}{number}")
            if (comments := _comments(package, part)) and (end := _END_OF_SHAPES.search(content)):
                content = _with_text_box(content, end.start(), comments)
            package.write(part, content)
        objects += package.count_objects(part) if b"oleObj" in content else 0
    prepared = Prepared(package.saved())
    prepared.note_objects(objects)
    return prepared


def _with_text_box(slide: bytes, position: int, text: str) -> bytes:
    return slide[:position] + _TEXT_BOX.format(escape(text)).encode() + slide[position:]


def _spell_out_formatting(package: Package, part: str) -> None:
    root = package.xml(part)
    for properties in root.iterfind(".//{*}r/{*}rPr"):
        letters_font = attribute(properties.find("{*}latin"), "typeface")
        symbols_font = attribute(properties.find("{*}sym"), "typeface")
        is_raised = re.match("[1-9]", properties.get("baseline", ""))
        for text in properties.itersiblings("{*}t"):
            shown = without_private_symbols(text.text or "", symbols_font or letters_font)
            if is_symbol_font(letters_font):
                shown = in_symbol_font(text.text or "", letters_font)
            text.text = raised(shown) if is_raised else shown
    package.write_xml(part, root)


def _comments(package: Package, slide: str) -> str:
    """Word a slide's comments, in their older form or their newer."""
    texts = []
    for part in package.related(slide, "comments"):
        root = package.xml(part)
        texts += [each.text or "" for each in root.iter("{*}text")] + paragraphs_in(root)
    return "".join(map(comment, texts))
