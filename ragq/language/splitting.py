"""Finding where sentences end and list items begin."""

import re

LIST_MARKER = re.compile(
    r"\s*(?:[-*•·●▪]\s|\d{1,3}[.)]\s|\d{1,3}(?:[、．）]|\.(?=[^\x00-\x7f]))|[a-z][.)]\s|[①-⑳]"
    r"|[(（](?:\d{1,3}|[a-z]|[一二三四五六七八九十]+)[)）]|[Ss]tep \d+[:.]|第[一二三四五六七八九十\d]+步)"
)

_CHINESE_END = r"[。！？]+[”’」』）)]*\s*"
# It may start only at the first of several marks, or a long row of dots would be tried at each.
_ENGLISH_END = r"""(?<![.!?])[.!?]++["'”’)\]]*+\s+(?![a-z])"""
_SENTENCE_END = re.compile(f"{_CHINESE_END}|{_ENGLISH_END}|\\n+")
# A full stop after an initial, an abbreviation or a list number does not end a sentence.
_NOT_AN_END = re.compile(
    r"(?:\b(?:[A-Z]|Mrs?|Ms|Dr|Prof|St|Mt|No|Fig|Art|Sec|Inc|Ltd|Co|Jr|Sr|vs|al|cf|ca?|e\.g|i\.e)"
    r"|^\s*(?:\d+(?:\.\d+)*|[a-z]|[ivx]+))\.$"
)


def sentence_spans(text: str) -> list[str]:
    """Split into sentences that keep their trailing space, so that joined they are the text."""
    spans, start = [], 0
    for end in _SENTENCE_END.finditer(text):
        tail = text[max(start, end.start() - 12) : end.start() + 1]
        if "\n" in end[0] or not _NOT_AN_END.search(tail):
            spans.append(text[start : end.end()])
            start = end.end()
    return [*spans, text[start:]] if start < len(text) else spans


def sentences(text: str) -> list[str]:
    """Split into sentences, without the space around them."""
    return [sentence for span in sentence_spans(text) if (sentence := span.strip())]
