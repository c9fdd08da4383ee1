"""Cut a chunk into segments, each about one clause or paragraph long, by its layout alone.

A chunk is the right size for search. A segment is the right size for judging relevance.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from ragq.language import LIST_MARKER, sentence_spans, size
from ragq.passage import is_row
from ragq.store.chunks import Chunk

SEGMENT_SIZE = 600
SHORT_LINE = 150
ROWS_IN_A_SEGMENT = 6
CLAUSE_NUMBER = re.compile(
    r"第\s*[一二三四五六七八九十百千零〇\d]+\s*[条條]"
    r"|(?i:article|section|clause|rule|§) ?\d+(?:\.\d+)*|\d+(?:\.\d+)+(?=\.?\s)"
)


class Layout(Enum):
    """What a line is."""

    PARAGRAPH = auto()
    CLAUSE = auto()
    """A paragraph that opens with the number of its clause."""
    ITEM = auto()
    ROW = auto()


@dataclass(frozen=True, slots=True)
class Segment:
    chunk: Chunk
    start: int
    end: int
    layout: Layout
    """That of the line in which it starts."""
    lead: str
    """Its table's caption and header or its list's introduction, if that stands before it."""

    @property
    def body(self) -> str:
        return self.chunk.body[self.start : self.end].strip()

    @property
    def text(self) -> str:
        return f"{self.lead}\n{self.body}" if self.lead else self.body

    @property
    def place(self) -> tuple[int, int, int]:
        """Identifies it, and sorts segments into reading order."""
        return self.chunk.document_id, self.chunk.position, self.start

    @property
    def starts_a_line(self) -> bool:
        return self.start == 0 or self.chunk.body[self.start - 1] == "\n"

    def holds(self, other: "Segment") -> bool:
        return self.chunk == other.chunk and self.start <= other.start and other.end <= self.end


def layout_of(line: str) -> Layout:
    if is_row(line):
        return Layout.ROW
    if CLAUSE_NUMBER.match(line):
        return Layout.CLAUSE
    return Layout.ITEM if LIST_MARKER.match(line) else Layout.PARAGRAPH


def introduces(text: str) -> bool:
    """Tell whether a text announces what follows it."""
    return text.rstrip().endswith((":", "："))


def segments_of(chunk: Chunk) -> list[Segment]:
    """List a chunk's segments in order. Together they hold all its text."""
    groups: list[list[Segment]] = []
    for line in _lines(chunk):
        if groups and _joins(groups[-1], line):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [replace(group[0], end=group[-1].end) for group in groups]


def sentences_of(segment: Segment) -> list[Segment]:
    """Split a segment further. A sentence from inside a clause is led by the clause's number."""
    sentences, clause = [], ""
    for line in _lines(segment.chunk):
        number = CLAUSE_NUMBER.match(line.body)
        clause = number[0] if number else clause
        if not segment.holds(line):
            continue
        start = line.start
        for text in sentence_spans(segment.chunk.body[line.start : line.end]):
            opens_clause = number and start == line.start
            lead = line.lead or ("" if opens_clause else clause)
            sentences.append(replace(line, start=start, end=start + len(text), lead=lead))
            start += len(text)
    return [sentence for sentence in sentences if sentence.body]


def _lines(chunk: Chunk) -> Iterator[Segment]:
    """Yield each line, or each run of sentences of a long one."""
    start, lead, previous, caption = 0, "", Layout.PARAGRAPH, ""
    for line in chunk.body.split("\n"):
        layout = layout_of(line)
        is_header = layout is Layout.ROW and previous is not Layout.ROW
        if is_header or layout in (Layout.PARAGRAPH, Layout.CLAUSE):
            lead = ""
        for number, part in enumerate([line] if layout is Layout.ROW else _even_parts(line)):
            own_layout = Layout.PARAGRAPH if number and layout is Layout.CLAUSE else layout
            if part.strip():
                yield Segment(chunk, start, start + len(part), own_layout, lead)
            start += len(part)
        if is_header:
            lead = f"{caption}\n{line}" if caption else line
        elif introduces(line) and layout is not Layout.ITEM:
            lead = sentence_spans(line)[-1]
        caption = line if layout is Layout.PARAGRAPH and size(line) < SHORT_LINE else ""
        start, previous = start + 1, layout


def _even_parts(line: str) -> list[str]:
    """Split a line into runs of whole sentences, of about equal size."""
    total = size(line)
    if total <= SEGMENT_SIZE:
        return [line]
    share = total / math.ceil(total / SEGMENT_SIZE)
    parts = [""]
    for sentence in sentence_spans(line):
        if parts[-1] and size(parts[-1]) + size(sentence) / 2 > share:
            parts.append("")
        parts[-1] += sentence
    return parts


def _joins(group: list[Segment], line: Segment) -> bool:
    """Tell whether a line belongs in the segment that is being built."""
    if line.layout is Layout.CLAUSE or not line.starts_a_line:
        return False
    so_far = sum(size(each.body) for each in group)
    if line.layout is Layout.ROW:
        rows = sum(each.layout is Layout.ROW for each in group)
        ends_in_header = group[-1].layout is Layout.ROW and not group[-1].lead
        if ends_in_header or rows >= ROWS_IN_A_SEGMENT:
            return ends_in_header
    if so_far < SHORT_LINE:
        return True
    is_same_subject = line.layout is not Layout.PARAGRAPH or group[0].layout is Layout.CLAUSE
    is_short = size(line.body) < SHORT_LINE
    return (is_same_subject or is_short) and so_far + size(line.body) <= SEGMENT_SIZE
