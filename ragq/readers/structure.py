"""Mend the structure that formats lose: unmarked headings, and what a page break cut in two."""

import re
from dataclasses import replace

from ragq.language import sentence_spans, size
from ragq.readers.blocks import Block, unwrap

MAX_HEADING_SIZE = 160
_NUMBER = "[一二三四五六七八九十百千零〇\\d]+"
CLAUSE = re.compile(f"第\\s*{_NUMBER}\\s*[条條章节節]|[一二三四五六七八九十]+、")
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
    blocks = [block for block in blocks if block.text or block.rows]
    has_headings = sum(block.kind == "heading" for block in blocks) > 1
    mended: list[Block] = []
    for block in blocks:
        is_prose = size(block.text) > MAX_HEADING_SIZE or block.text.endswith("。")
        if block.kind == "heading" and is_prose:
            block = replace(block, kind="paragraph")
        elif block.kind == "paragraph" and not has_headings:
            block = _as_heading(block)
        if mended and _runs_on(mended[-1], block):
            same_page = block.page == mended[-1].page
            first, *rest = [block.text] if same_page else sentence_spans(block.text)
            mended[-1] = replace(mended[-1], text=unwrap(f"{mended[-1].text} {first}"))
            block = replace(block, text="".join(rest))
        if block.text or block.rows:
            mended.append(block)
    return mended


def _as_heading(block: Block) -> Block:
    if size(block.text) <= MAX_HEADING_SIZE / 2 and not ends_sentence(block.text):
        for level, pattern in enumerate(_HEADINGS, start=2):
            if pattern.match(block.text):
                return replace(block, kind="heading", level=level)
    return block


def _runs_on(last: Block, block: Block) -> bool:
    """Whether the end of a page, or of a column, cut a sentence in two."""
    if last.page is None or last.kind not in ("paragraph", "item") or block.kind != "paragraph":
        return False
    if size(last.text) < 40 or ends_sentence(last.text) or CLAUSE.match(block.text):
        return False
    if block.page == last.page:
        return block.text[0].islower()
    return block.page == last.page + 1 and not block.text[0].isupper()
