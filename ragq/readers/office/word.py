"""Word (.docx): write out as text what anydoc would pass over, then read the file."""

import re
from dataclasses import replace
from pathlib import PurePath

from lxml import etree

from ragq.readers.blocks import Block, Limits, Reading
from ragq.readers.formats import read_part
from ragq.readers.inline import comment, in_symbol_font, is_symbol_font, raised
from ragq.readers.margins import without_page_number
from ragq.readers.office.model import MARK, Prepared, convert
from ragq.readers.office.package import (
    RELATIONSHIP_ID,
    Element,
    Package,
    attribute,
    local_name,
    paragraphs_in,
    sibling_tag,
)

# A part in which none of these occurs needs no rewriting, and is not parsed.
_SIGNS_OF_WORK = [
    *(b":sym ", b'"Symbol"', b'"Wingdings', b'"Webdings', b":checkBox", b":noBreakHyphen"),
    *(b"superscript", b":position ", b":ruby>", b":commentReference ", b":altChunk "),
]
_KEEP_SPACES = {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}
_CHINESE_COUNTING = re.compile("(chinese|japanese|taiwanese)Counting")


def read(data: bytes, limits: Limits) -> Reading:
    package = Package(data)
    main = package.main_part()
    prepared = Prepared(data, margins=_margins(package, main))
    prepared.note_objects(package.count_objects(main))
    raising_styles = _raising_styles(package, main)
    signs = _SIGNS_OF_WORK + [f'rStyle w:val="{style}"'.encode() for style in raising_styles]
    for part in [main, *package.related(main, "footnotes", "endnotes")]:
        content = package.read(part)
        if any(sign in content for sign in signs):
            root = package.xml(part)
            _spell_out_formatting(root, raising_styles)
            _write_in_comments(root, package, main)
            _mark_inserted_parts(root, package, part, prepared, limits)
            package.write_xml(part, root)
    reading = convert(replace(prepared, data=package.saved()), "docx")
    if labels := _chinese_labels(package, main):
        return Reading([_in_chinese(block, labels) for block in reading.blocks], reading.notes)
    return reading


def _spell_out_formatting(root: Element, raising_styles: set[str]) -> None:
    """Turn symbols, tick boxes and superscripts into the characters that they show."""
    for properties in root.iter("{*}rPr"):
        if len(properties) and local_name(properties.getparent()) == "r":
            _spell_out_run(properties, raising_styles)
    for symbol in list(root.iter("{*}sym")):
        code = chr(int(attribute(symbol, "char") or "20", 16))
        _replace_with_text(symbol, in_symbol_font(code, attribute(symbol, "font")))
    for annotated in list(root.iter("{*}ruby")):  # characters with their pinyin above them
        base = (text.text or "" for text in annotated.iterfind("{*}rubyBase//{*}t"))
        _replace_with_text(annotated, "".join(base))
    for hyphen in list(root.iter("{*}noBreakHyphen")):
        _replace_with_text(hyphen, "-")
    for box in list(root.iter("{*}checkBox")):
        state = next(iter(box.findall("{*}checked") or box.findall("{*}default")), None)
        is_ticked = state is not None and attribute(state, "val") not in ("0", "false", "off")
        run = next(box.iterancestors("{*}r"))
        run.addprevious(_run(run, "☑" if is_ticked else "☐"))
        box.getparent().remove(box)


def _spell_out_run(properties: Element, raising_styles: set[str]) -> None:
    font, is_raised = "", False
    for each in properties.iterchildren("{*}rFonts", "{*}rStyle", "{*}position", "{*}vertAlign"):
        if local_name(each) == "rFonts":
            font = attribute(each, "ascii") or attribute(each, "hAnsi")
        elif local_name(each) == "position":
            is_raised = is_raised or _is_lifted_by_hand(properties, attribute(each, "val"))
        else:
            is_raised = attribute(each, "val") in ("superscript", *raising_styles)
    if is_raised or (font and is_symbol_font(font)):
        for text in properties.itersiblings("{*}t"):
            shown = in_symbol_font(text.text or "", font)
            text.text = raised(shown) if is_raised else shown


def _is_lifted_by_hand(properties: Element, half_points: str) -> bool:
    """Tell whether a run is a short figure that is set higher than the text just before it."""
    run = properties.getparent()
    before = next(run.itersiblings("{*}r", preceding=True), None)
    if before is None or before.find("{*}rPr/{*}position") is not None:
        return False
    is_short_figure = re.fullmatch(r"[-+]?\d{1,2}", run.findtext("{*}t") or "")
    return bool(is_short_figure) and half_points.isdecimal() and int(half_points) >= 5


def _raising_styles(package: Package, main: str) -> set[str]:
    """List the ids of the styles that set text as a superscript."""
    return {
        attribute(alignment.getparent().getparent(), "styleId")
        for part in package.related(main, "styles")
        if b"superscript" in package.read(part)
        for alignment in package.xml(part).iter("{*}vertAlign")
        if attribute(alignment, "val") == "superscript"
    }


def _write_in_comments(root: Element, package: Package, main: str) -> None:
    """Add each comment at the end of its paragraph, so that the sentences stay whole."""
    comments = {
        attribute(each, "id"): " ".join(paragraphs_in(each))
        for part in package.related(main, "comments")
        for each in package.xml(part).iter("{*}comment")
    }
    for reference in list(root.iter("{*}commentReference")):
        paragraph = next(reference.iterancestors("{*}p"), None)
        text = comment(comments.get(attribute(reference, "id"), ""))
        if paragraph is None:
            continue
        if attribute(paragraph.find("{*}pPr/{*}pStyle"), "val").lower().startswith("heading"):
            # In a heading it would be repeated in every chunk of the section.
            paragraph.addnext(_paragraph(paragraph, text))
        else:
            paragraph.append(_run(paragraph, text))


def _mark_inserted_parts(
    root: Element, package: Package, part: str, prepared: Prepared, limits: Limits
) -> None:
    """Read each whole file that a report generator inserted, and mark where it belongs."""
    relationships = package.relationships(part)
    for inserted in list(root.iter("{*}altChunk")):
        if relationship := relationships.get(inserted.get(RELATIONSHIP_ID)):
            name = PurePath(relationship.target).name
            if PurePath(name).suffix in ("", ".dat", ".bin"):
                name += ".docx"  # that reader goes by the content
            reading = read_part(name, package.read(relationship.target), limits)
            mark = f"{MARK}part {len(prepared.inserts)}"
            prepared.inserts[mark] = reading.blocks
            prepared.notes += reading.notes
            inserted.getparent().replace(inserted, _paragraph(inserted, mark))


def _margins(package: Package, main: str) -> list[str]:
    """List the lines of the headers and footers, without page numbers."""
    lines = []
    for part in package.related(main, "header", "footer"):
        root = package.xml(part)
        etree.strip_elements(root, "{*}Fallback", "{*}del")  # the first repeats each text box
        _spell_out_formatting(root, set())
        for exponent in root.iterfind(".//{*}sSup/{*}sup//{*}t"):
            exponent.text = raised(exponent.text or "")
        for tab in root.findall(".//{*}r/{*}tab"):
            _replace_with_text(tab, " ")
        has_page_field = b"PAGE" in package.read(part)
        for line in paragraphs_in(root):
            lines.append(without_page_number(line) if has_page_field else line)
    return list(filter(None, lines))


def _replace_with_text(element: Element, text: str) -> None:
    element.clear()
    element.tag, element.text = sibling_tag(element, "t"), text
    element.attrib.update(_KEEP_SPACES)


def _run(like: Element, text: str) -> Element:
    """Make a run of text in the namespace of another element."""
    run = etree.Element(sibling_tag(like, "r"))
    etree.SubElement(run, sibling_tag(like, "t"), _KEEP_SPACES).text = text
    return run


def _paragraph(like: Element, text: str) -> Element:
    paragraph = etree.Element(sibling_tag(like, "p"))
    paragraph.append(_run(like, text))
    return paragraph


def _chinese_labels(package: Package, main: str) -> re.Pattern[str] | None:
    """Match the list labels that Word shows as 第十二条, and anydoc gives as 第12条."""
    chinese, other = set[str](), set[str]()
    for part in package.related(main, "numbering"):
        if b"Counting" not in package.read(part):
            continue
        for level in package.xml(part).iter("{*}lvl"):
            template = re.sub(r"%\d", "%", attribute(level.find("{*}lvlText"), "val"))
            counting = attribute(level.find("{*}numFmt"), "val")
            (chinese if _CHINESE_COUNTING.match(counting) else other).add(template)
    labels = [re.escape(each).replace("%", r"\d+") for each in chinese - other if each.strip("%")]
    return re.compile("|".join(labels)) if labels else None


def _in_chinese(block: Block, labels: re.Pattern[str]) -> Block:
    import cn2an

    if block.kind == "paragraph" or not (label := labels.match(block.text)):
        return block
    spelt = re.sub(r"\d+", lambda number: str(cn2an.an2cn(number[0])), label[0])
    return replace(block, text=spelt + block.text[label.end() :])
