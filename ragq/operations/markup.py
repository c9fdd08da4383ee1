"""Answers and passages as HTML that is safe to put in a page.

Nothing in the text can make an element with an address. A document could otherwise lead the model
to write a picture or a disguised link that carries other passages off the machine.
"""

import re
from collections.abc import Callable, Collection, Iterator
from html import escape
from itertools import groupby

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.rules_inline.state_inline import Delimiter

from ragq.language import sentence_spans
from ragq.passage import cells_of, is_row
from ragq.readers.literal_signs import arithmetic_plugin, greater_than_plugin

_CITATION = re.compile(r"\[(\d{1,3})\]")
_LINE_BREAK = re.compile(r"<br ?/?>")
_BACKSLASHES_OF_A_PATH = re.compile(r"\\\\|\\(?=[._])")  # \\server\share, C:\Users\.ssh
_BOLD_MARK = re.compile(r"(?<!\*)\*\*(?!\*)")


def markdown_html(text: str, citable: Collection[int]) -> str:
    """Render what a model wrote. `[n]` becomes a button if it is among the `citable` numbers."""
    environment = {"citable": citable}
    tokens = _MARKDOWN.parse(text, environment)
    for token in tokens:
        if token.type.startswith("heading"):
            token.tag = "h3"  # the page has its own larger headings
    return str(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, environment))


def quotation_html(text: str, citable: Collection[int]) -> str:
    """Render an answer that is quoted from documents, in which no character is Markdown."""

    def with_buttons(piece: str) -> str:
        return _CITATION.sub(lambda mark: _button(int(mark[1]), citable) or mark[0], escape(piece))

    # A citation after a table would keep the last row from being one.
    text = re.sub(r"(?m)(?<= \|) (\[\d+\])$", r"\n\1", text)
    return "".join(_blocks(text, with_buttons, is_marked=lambda _: False))


def passage_html(text: str, is_marked: Callable[[str], bool]) -> str:
    """Render a chunk's text, with `mark` around the sentences and rows that `is_marked` picks."""
    return "".join(_blocks(text, escape, is_marked))


def pieces_of(text: str) -> list[str]:
    """List the sentences and rows that `passage_html` can mark."""
    lines = text.split("\n")
    spans = (span for line in lines for span in ([line] if is_row(line) else sentence_spans(line)))
    return [span.strip() for span in spans if span.strip()]


def _blocks(
    text: str, inline: Callable[[str], str], is_marked: Callable[[str], bool]
) -> Iterator[str]:
    def shown(piece: str, whole: str) -> str:
        return f"<mark>{inline(piece)}</mark>" if is_marked(whole.strip()) else inline(piece)

    def row(line: str, tag: str) -> str:
        cells = (f"<{tag}>{shown(cell, line)}</{tag}>" for cell in cells_of(line))
        return f"<tr>{''.join(cells)}</tr>"

    for is_table, lines in groupby(filter(str.strip, text.split("\n")), key=is_row):
        if is_table:
            header, *rows = lines
            yield f"<table>{row(header, 'th')}{''.join(row(line, 'td') for line in rows)}</table>"
        else:
            for line in lines:
                yield f"<p>{''.join(shown(span, span) for span in sentence_spans(line))}</p>"


def _button(number: int, citable: Collection[int]) -> str | None:
    if number not in citable:
        return None
    return f'<button type="button" class="citation" data-source="{number}">{number}</button>'


def _own_marks(state: StateInline, silent: bool) -> bool:
    """Read citations, line breaks in table cells, and backslashes that escape nothing."""
    text, start = state.src, state.pos
    if found := _BACKSLASHES_OF_A_PATH.match(text, start):
        kind, content = "text", found[0]
    elif found := _LINE_BREAK.match(text, start):
        kind, content = "hardbreak", ""
    elif (found := _CITATION.match(text, start)) and int(found[1]) in state.env["citable"]:
        kind, content = "html_inline", str(_button(int(found[1]), state.env["citable"]))
    else:
        return False
    if not silent:
        state.push(kind, "", 0).content = content
    state.pos = found.end()
    return True


def _bold_mark(state: StateInline, silent: bool) -> bool:
    """Let `**` stand between punctuation and a letter, as in `**注意：**请`. CommonMark does not."""
    text, start = state.src, state.pos
    if silent or not _BOLD_MARK.match(text, start):
        return False
    can_open = bool(text[start + 2 : start + 3].strip())
    can_close = start > 0 and not text[start - 1].isspace()
    for _ in "**":
        state.push("text", "", 0).content = "*"
        last = len(state.tokens) - 1
        state.delimiters.append(Delimiter(ord("*"), 2, last, -1, can_open, can_close))
    state.pos += 2
    return True


_MARKDOWN = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable("table")
_MARKDOWN.disable(["link", "image", "autolink", "reference"])
_MARKDOWN.use(greater_than_plugin).use(arithmetic_plugin)
_MARKDOWN.inline.ruler.before("escape", "own_marks", _own_marks)
_MARKDOWN.inline.ruler.before("emphasis", "bold_mark", _bold_mark)
