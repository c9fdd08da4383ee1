"""Web pages."""

import re
from base64 import b64decode
from collections.abc import Iterator, Mapping
from contextlib import suppress
from html import escape
from urllib.parse import urlsplit

from html_to_markdown import ConversionOptions, PreprocessingOptions, convert
from selectolax.lexbor import LexborHTMLParser, LexborNode

from ragq.readers.blocks import Block, Limits, Reading, picture_blocks
from ragq.readers.commonmark import markdown_blocks
from ragq.readers.inline import in_symbol_font, is_symbol_font, raised
from ragq.readers.text import decode

MAX_SPAN = 1000
MAX_DEPTH = 50
_OPTIONS = ConversionOptions(
    extract_metadata=False,
    skip_images=True,
    escape_asterisks=True,
    escape_underscores=True,
    escape_misc=True,
    compact_tables=True,
    # Some intranet pages are one large form.
    preprocessing=PreprocessingOptions(enabled=True, remove_navigation=True, remove_forms=False),
)
_STYLING_TAGS = ["b", "i", "em", "strong", "mark", "u", "font"]
_FONT_FAMILY = re.compile(r"""(?<![-\w])font-family:\s*["']?([^;,"']+)""")
_PICTURE_MARK = re.compile("\ue000(\\d+)\ue000")


def read(data: bytes, limits: Limits) -> Reading:
    return Reading(list(html_blocks(decode(data))))


def html_blocks(html: str, images: Mapping[str, bytes] | None = None) -> Iterator[Block]:
    """Read a page's visible text. `images` holds those that came with it, by their address."""
    page = LexborHTMLParser(html)
    if (title := page.css_first("head > title")) and not page.css_first("h1"):
        yield Block("heading", " ".join(title.text().split()))
    own_site = _own_site(page)
    page.strip_tags(["head", "script", "style", "svg", "template"])
    _spell_out_formatting(page)
    _drop_links_within(own_site, page)
    page.unwrap_tags(_STYLING_TAGS)
    pictures = _mark_pictures(page, images or {})
    for table in page.css("table:has([rowspan]):not(:has(table))"):
        _repeat_merged_cells(table)
    # The converter drops what is nested very deep, as it is after many a <div> left unclosed.
    for wrapper in page.css(" > ".join(["div"] * MAX_DEPTH)):
        wrapper.insert_before("\n")
        wrapper.unwrap()
    markdown = convert(page.html or "", _OPTIONS).content or ""
    for block in markdown_blocks(markdown):
        yield from _with_pictures(block, pictures) if pictures else [block]


def _spell_out_formatting(page: LexborHTMLParser) -> None:
    """Turn symbol fonts, superscripts and tick boxes into the characters that they show."""
    fonts = "font[face], [style*=Symbol], [style*=ingdings]"
    for node in page.css(fonts):
        family = _FONT_FAMILY.search(node.attributes.get("style") or "")
        font = family[1] if family else node.attributes.get("face") or ""
        if is_symbol_font(font):
            for text in _text_nodes(node):
                text.replace_with(in_symbol_font(text.text(), font))
    # Inner ones go first, since rewriting an element destroys those inside it.
    for node in reversed(page.css("sup, span[style*=vertical-align][style*=super]")):
        if (shown := raised(node.text())) != node.text():
            node.inner_html = escape(shown)
    for box in page.css("input[type=checkbox]:not([role=button]), input[type=radio]"):
        box.replace_with("☑" if "checked" in box.attributes else "☐")


def _text_nodes(node: LexborNode) -> list[LexborNode]:
    return [each for each in node.traverse(include_text=True) if each.is_text_node]


def _own_site(page: LexborHTMLParser) -> str:
    """Give the host that a saved page says it came from, if it does."""
    origin = page.css_first("link[rel=canonical], base[href]")
    with suppress(ValueError):
        return urlsplit(origin.attributes.get("href") or "").netloc if origin else ""
    return ""


def _drop_links_within(site: str, page: LexborHTMLParser) -> None:
    """Keep only the words of links within the site: a wiki has them in every sentence."""
    for link in page.css("a"):
        address = link.attributes.get("href") or ""
        leads_out = address.startswith(("http:", "https:", "ftp:", "mailto:"))
        is_own = bool(site) and f"//{site}/" in address
        is_translation = "hreflang" in link.attributes
        if is_own or is_translation or not leads_out:
            link.unwrap()


def _mark_pictures(page: LexborHTMLParser, images: Mapping[str, bytes]) -> list[bytes]:
    """Put a numbered mark in place of each picture that the file holds. None is ever fetched."""
    pictures: list[bytes] = []
    for image in page.css("img[src]"):
        address = image.attributes["src"] or ""
        data = images.get(address)
        if address.startswith("data:image/") and not address.startswith("data:image/svg"):
            with suppress(ValueError):
                data = b64decode(address.partition(",")[2])
        if data:
            image.replace_with(f"\ue000{len(pictures)}\ue000")
            pictures.append(data)
    return pictures


def _with_pictures(block: Block, pictures: list[bytes]) -> Iterator[Block]:
    """Yield the block without its marks, and then the pictures that they stand for."""
    numbers: list[str] = []

    def unmarked(text: str) -> str:
        numbers.extend(_PICTURE_MARK.findall(text))
        return _PICTURE_MARK.sub("", text).strip()

    rows = [[unmarked(cell) for cell in row] for row in block.rows]
    yield Block(block.kind, unmarked(block.text), block.level, rows)
    for number in numbers:
        yield from picture_blocks(pictures[int(number)])


def _repeat_merged_cells(table: LexborNode) -> None:
    """Repeat a cell that is merged down in each of its rows, since Markdown cannot merge."""
    rows = table.css("tr")
    grid: list[dict[int, str]] = [{} for _ in rows]
    for number, row in enumerate(rows):
        column = 0
        for cell in row.css("th, td"):
            while column in grid[number]:
                column += 1
            covered = range(column, column + _span(cell, "colspan"))
            content = cell.inner_html or ""
            for below in grid[number : number + _span(cell, "rowspan")]:
                below.update(dict.fromkeys(covered, ""))
                below[column] = content
    for row, cells in zip(rows, grid, strict=True):
        columns = range(max(cells, default=-1) + 1)
        row.inner_html = "".join(f"<td>{cells.get(column, '')}</td>" for column in columns)


def _span(cell: LexborNode, name: str) -> int:
    value = (cell.attributes.get(name) or "").strip()
    return min(max(int(value), 1), MAX_SPAN) if value.isdecimal() else 1
