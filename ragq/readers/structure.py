"""Mend the structure that formats lose: unmarked headings, and what a page break cut in two."""

import re
from dataclasses import replace
from itertools import pairwise

from ragq.language import sentence_spans, size
from ragq.readers.blocks import Block, unwrap
from ragq.readers.tables import has_figure, has_subheader

MAX_HEADING_SIZE = 160
MIN_CUT_SENTENCE_SIZE = 40
MAX_JOINED_CHARACTERS = 5000
_NUMBER = "[一二三四五六七八九十百千零〇\\d]+"
CLAUSE = re.compile(f"第\\s*{_NUMBER}\\s*[条條章节節]|[一二三四五六七八九十]+、")
# How the headings of a document start, from the outermost to the innermost.
_HEADINGS = [
    re.compile(f"第\\s*{_NUMBER}\\s*(?:[编編篇]|部分)|Part [IVX\\d]+\\b"),
    re.compile(f"第\\s*{_NUMBER}\\s*章|(?i:chapter) [IVXL\\d]+\\b"),
    re.compile(f"第\\s*{_NUMBER}\\s*[节節]|Section \\d+\\b"),
    re.compile("[一二三四五六七八九十]+、"),
]
_ENDING = re.compile(r"""[。！？；：.!?;:|]["'”’」』）)]*$""")


def ends_sentence(text: str) -> bool:
    return bool(_ENDING.search(text[-6:]))


def restructure(blocks: list[Block]) -> list[Block]:
    """Correct the headings, and join the sentences and tables that go on over a page's end."""
    blocks = [block for block in blocks if block.text or block.rows]
    has_headings = sum(block.kind == "heading" for block in blocks) > 1
    mended: list[Block] = []
    for block in blocks:
        if block.kind == "heading" and _is_prose(block.text):
            block = replace(block, kind="paragraph")
        elif block.kind == "paragraph" and not has_headings:
            block = _as_heading(block)
        if mended and block.follows_on and _is_cut_sentence(mended[-1], block):
            mended[-1], block = _join_sentence(mended[-1], block)
        elif mended and block.follows_on and _is_cut_table(mended[-1], block):
            block = _with_header(mended[-1], block)
            if len(mended[-1].rows) == 1 and block.rows[0] == mended[-1].rows[0]:
                mended.pop()  # only the header was on the page before
        if block.text or block.rows:
            mended.append(block)
    return mended


def _is_prose(text: str) -> bool:
    return size(text) > MAX_HEADING_SIZE or text.endswith("。")


def _as_heading(block: Block) -> Block:
    """Make a heading of a short line such as "Chapter 2"."""
    if size(block.text) <= MAX_HEADING_SIZE / 2 and not ends_sentence(block.text):
        for level, pattern in enumerate(_HEADINGS, start=2):
            if pattern.match(block.text):
                return replace(block, kind="heading", level=level)
    return block


def _is_cut_sentence(last: Block, block: Block) -> bool:
    """Tell whether the end of a page, or of a column, cut a sentence in two."""
    if last.page is None or last.kind not in ("paragraph", "item") or block.kind != "paragraph":
        return False
    if ends_sentence(last.text) or CLAUSE.match(block.text):
        return False
    if size(last.text) < MIN_CUT_SENTENCE_SIZE:
        return False
    if block.page == last.page:
        return block.text[0].islower() and len(last.text) < MAX_JOINED_CHARACTERS
    return block.page == last.page + 1 and not block.text[0].isupper()


def _join_sentence(last: Block, block: Block) -> tuple[Block, Block]:
    """Move the end of a sentence to its start. Later sentences stay on their own page."""
    ending, *rest = [block.text] if block.page == last.page else sentence_spans(block.text)
    return replace(last, text=unwrap(f"{last.text} {ending}")), replace(block, text="".join(rest))


def _is_cut_table(last: Block, block: Block) -> bool:
    """Tell whether a table at the top of a page goes on from the foot of the page before."""
    if not (last.rows and block.rows and last.page and block.page == last.page + 1):
        return False
    header, first = last.rows[0], block.rows[0]
    if len(header) != len(first):
        return False
    # Under rows of figures, a row that has none is the header of another table.
    rows_have_figures = len(last.rows) > 1 and all(map(has_figure, last.rows[1:][-3:]))
    is_new_header = rows_have_figures and all(first) and not has_figure(first)
    return first == header or not is_new_header


def _with_header(last: Block, block: Block) -> Block:
    """Give the rest of a table its header, and the label of a merged cell that the page cut."""
    header = last.rows[: 2 if has_subheader(last.rows) else 1]
    rows = [list(row) for row in block.rows if row not in header]
    label = last.rows[-1][0]
    is_merged_down = any(above[0] == below[0] != "" for above, below in pairwise(last.rows[1:]))
    for row in rows:
        if row[0] or not is_merged_down:
            break
        row[0] = label
    return replace(block, rows=header + rows)
