"""Parse Markdown, which is also the form in which the text of web pages and PDFs arrives."""

import re
from collections.abc import Callable, Iterable, Iterator
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.front_matter import front_matter_plugin

from ragq.readers.blocks import Block, tidy
from ragq.readers.inline import Link, raised, with_addresses
from ragq.readers.literal_signs import arithmetic_plugin, greater_than_plugin
from ragq.readers.text import logical_lines


def _new_parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table")
    parser.disable("reference")  # it would swallow "[1]: a note"
    return parser.use(front_matter_plugin).use(greater_than_plugin)


_parser = _new_parser()
# A converter escapes the asterisks that are not emphasis. People do not.
_parser_of_typed = _new_parser().use(arithmetic_plugin)
# Other angle brackets are the writer's own: "List<String>", "<your name>".
_FORMATTING_TAG = re.compile(
    r"</?(?:a|b|i|u|em|strong|su[bp]|span|font|mark|img|kbd|p)\b[^>]*>|<!--"
)
_HREF = re.compile(r"""<a\b[^>]*\bhref=["']?([^"'\s>]+)""")
_MARKUP = re.compile(r"[\\*_`\[<&]")
_MORE_THAN_EMPHASIS = re.compile(r"[\\_`<&$]|\]\(")
_NOT_FORMATTING = re.compile(r"\\?<(?!/?(?:u|sup|sub)>)")


def paragraph_text(markdown: str) -> str:
    """Do as `inline_text` for a PDF's paragraph, but quicker: its own asterisks are all escaped."""
    if _MORE_THAN_EMPHASIS.search(markdown):
        return inline_text(markdown)
    return markdown.replace("*", "")


def inline_text(markdown: str) -> str:
    """Take the markup out of a PDF's text, where any tag but u, sup and sub is really printed."""
    if not _MARKUP.search(markdown):
        return markdown
    tokens = _parser.parseInline(_NOT_FORMATTING.sub("&lt;", markdown))
    return "".join(with_addresses(*_text_and_links(token.children or [])) for token in tokens)


def markdown_blocks(
    markdown: str, read_html: Callable[[str], Iterable[Block]] | None = None
) -> Iterator[Block]:
    """Parse Markdown. What a person typed comes with `read_html`, for its blocks of HTML."""
    parser = _parser_of_typed if read_html else _parser
    rows: list[list[str]] = []
    next_numbers: list[int] = []  # one for each list that is open
    marker = ""
    previous = Token("", "", 0)
    for token in parser.parse(markdown):
        match token.type:
            case "bullet_list_open" | "ordered_list_open":
                next_numbers.append(int(token.attrs.get("start", 1)))
            case "bullet_list_close" | "ordered_list_close":
                next_numbers.pop()
            case "list_item_open":
                marker = _marker(token.info, next_numbers[-1])
                next_numbers[-1] += 1
            case "tr_open":
                rows.append([])
            case "table_close":
                yield Block("table", rows=rows)
                rows = []
            case "html_block" if read_html:
                yield from read_html(token.content)
            case "fence" | "code_block" | "front_matter" | "html_block":
                yield Block("paragraph", token.content.strip("\n"))
            case "inline":
                text, links = _text_and_links(token.children or [])
                if previous.type in ("th_open", "td_open"):
                    rows[-1].append(tidy(with_addresses(text, links)))
                elif previous.type == "heading_open":
                    yield Block("heading", " ".join(text.split()), level=int(previous.tag[1]))
                else:
                    text = with_addresses("\n".join(logical_lines(text)), links)
                    yield Block("item" if next_numbers else "paragraph", marker + text)
                    marker = ""
        previous = token


def _marker(written_number: str, position: int) -> str:
    """Mark a list item. Writers may number every item "1."; otherwise their numbers stand."""
    if not written_number:
        return "- "
    return f"{position if written_number == '1' else written_number}. "


def _text_and_links(tokens: Iterable[Token]) -> tuple[str, list[Link]]:
    pieces: list[str] = []
    links: list[Link] = []
    address, link_start = "", 0
    raised_start: int | None = None
    for token in tokens:
        tag = token.content if token.type == "html_inline" else ""
        if token.type == "link_open":
            address, link_start = unquote(str(token.attrs["href"])), len(pieces)
        elif tag and (href := _HREF.match(tag)):
            address, link_start = href[1], len(pieces)
        elif address and (token.type == "link_close" or tag == "</a>"):
            links.append(Link("".join(pieces[link_start:]), address.replace(" ", "%20")))
            address = ""
        elif tag == "<sup>":
            raised_start = len(pieces)
        elif tag == "</sup>" and raised_start is not None:
            pieces[raised_start:] = [raised("".join(pieces[raised_start:]))]
            raised_start = None
        elif token.type in ("softbreak", "hardbreak") or tag.startswith("<br"):
            pieces.append("\n")
        elif not (tag and _FORMATTING_TAG.match(tag)):
            pieces.append(token.content)
    return "".join(pieces), links
