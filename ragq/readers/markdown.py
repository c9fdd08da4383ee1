"""Markdown, which is also the form that HTML and PDF text arrive in."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.front_matter import front_matter_plugin

from ragq.readers.blocks import Block, Limits, Reading, tidy
from ragq.readers.text import decode, logical_lines

_parser = (
    MarkdownIt("commonmark", {"maxNesting": 100})
    .enable("table")
    .disable("reference")  # it would swallow "[1]: a note"
    .use(front_matter_plugin)
)
# Other angle brackets are the writer's own: "List<String>", "<your name>".
_FORMATTING_TAG = re.compile(
    r"</?(?:a|b|i|u|em|strong|su[bp]|span|font|mark|img|kbd|p)\b[^>]*>|<!--"
)


def read(path: Path, limits: Limits) -> Reading:
    return Reading(list(markdown_blocks(decode(path.read_bytes()))))


def inline_text(markdown: str) -> str:
    """For text from a PDF, where any other tag than these is printed on the page."""
    tokens = _parser.parseInline(
        re.sub("</?(?:u|sup|sub)>", "", markdown).replace("\\<", "<").replace("<", "&lt;")
    )
    return "".join(_plain(token.children or []) for token in tokens)


def markdown_blocks(markdown: str, *, nested: bool = False) -> Iterator[Block]:
    """`nested` is for Markdown made from HTML, in which any HTML left over stays text."""
    rows: list[list[str]] = []
    marker, opener = "", Token("", "", 0)
    numbers: list[int] = []
    for token in _parser.parse(markdown):
        match token.type:
            case "bullet_list_open" | "ordered_list_open":
                numbers.append(int(token.attrs.get("start", 1)))
            case "bullet_list_close" | "ordered_list_close":
                numbers.pop()
            case "list_item_open":
                # Writers may number every item "1."; otherwise their own numbers stand.
                number = numbers[-1] if token.info in ("", "1") else token.info
                marker = f"{number}. " if token.info else "- "
                numbers[-1] += 1
            case "tr_open":
                rows.append([])
            case "table_close":
                yield Block("table", rows=rows)
                rows = []
            case "html_block" if not nested:
                from ragq.readers.html import html_blocks

                yield from html_blocks(token.content)
            case "fence" | "code_block" | "front_matter" | "html_block":
                yield Block("paragraph", token.content.strip("\n"))
            case "inline":
                text = _plain(token.children or [])
                if opener.type in ("th_open", "td_open"):
                    rows[-1].append(tidy(text))
                elif opener.type == "heading_open":
                    yield Block("heading", " ".join(text.split()), int(opener.tag[1]))
                else:
                    lines = "\n".join(logical_lines(text))
                    yield Block("item" if numbers else "paragraph", marker + lines)
                    marker = ""
        opener = token


def _plain(tokens: Iterable[Token]) -> str:
    return "".join(map(_piece, tokens))


def _piece(token: Token) -> str:
    if token.type in ("softbreak", "hardbreak"):
        return "\n"
    if token.type == "html_inline" and token.content.startswith("<br"):
        return "\n"
    if token.type == "html_inline" and _FORMATTING_TAG.match(token.content):
        return ""
    return token.content
