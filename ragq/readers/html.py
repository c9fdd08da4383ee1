"""Web pages."""

from collections.abc import Iterator
from html import escape
from pathlib import Path

from html_to_markdown import ConversionOptions, PreprocessingOptions, convert
from selectolax.lexbor import LexborHTMLParser, LexborNode

from ragq.readers.blocks import Block, Limits, Reading, tidy
from ragq.readers.markdown import markdown_blocks
from ragq.readers.text import decode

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
MAX_SPAN = 1000


def read(path: Path, limits: Limits) -> Reading:
    return Reading(list(html_blocks(decode(path.read_bytes()))))


def html_blocks(html: str) -> Iterator[Block]:
    page = LexborHTMLParser(html)
    if (title := page.css_first("head > title")) and not page.css_first("h1"):
        yield Block("heading", " ".join(title.text().split()))
    page.strip_tags(["head", "script", "style", "svg", "template"])
    page.unwrap_tags(["a", "b", "i", "em", "strong", "mark", "u"])
    for table in page.css("table:has([rowspan]):not(:has(table))"):
        _repeat_merged_cells(table)
    yield from markdown_blocks(convert(page.html or "", _OPTIONS).content or "", nested=True)


def _repeat_merged_cells(table: LexborNode) -> None:
    """A cell merged down labels each of its rows, which Markdown cannot say otherwise."""
    rows = table.css("tr")
    grid: list[dict[int, str]] = [{} for _ in rows]
    for number, row in enumerate(rows):
        column = 0
        for cell in row.css("th, td"):
            while column in grid[number]:
                column += 1
            for below in grid[number : number + _span(cell, "rowspan")]:
                below.update(dict.fromkeys(range(column, column + _span(cell, "colspan")), ""))
                below[column] = escape(tidy(cell.text(separator=" ")))
    for row, cells in zip(rows, grid, strict=True):
        columns = range(max(cells, default=-1) + 1)
        row.inner_html = "".join(f"<td>{cells.get(column, '')}</td>" for column in columns)


def _span(cell: LexborNode, name: str) -> int:
    value = (cell.attributes.get(name) or "").strip()
    return min(max(int(value), 1), MAX_SPAN) if value.isdecimal() else 1
