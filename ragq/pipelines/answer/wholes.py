"""Find the whole that a segment is part of, and join neighbouring segments into one text."""

from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise, zip_longest

from ragq.language import size
from ragq.passage import is_row
from ragq.pipelines.answer.segments import Layout, Segment, introduces, layout_of, segments_of
from ragq.store import chunks

WHOLE_SIZE = 1600
"""A paragraph or clause up to this size is read whole."""
WHOLE_TABLE_SIZE = 2400
SHORT_SECTION = 700
NEIGHBOURS = 8
"""How many chunks on either side a list may run on into."""


def whole_of(segment: Segment) -> list[Segment]:
    """List the segments that this one cannot be read without, itself among them, in order."""
    section = _section_around(segment)
    if segment not in section:  # the document changed a moment ago
        return [segment]
    if _size(section) <= SHORT_SECTION and segment.chunk.section:
        return section
    unit = next(unit for unit in _units(section) if segment in unit)
    lines = [line for each in unit for line in each.body.split("\n")]
    if any(map(is_row, segment.body.split("\n"))):
        return unit if _size(unit) <= WHOLE_TABLE_SIZE else [segment]
    is_list = sum(layout_of(line) is Layout.ITEM for line in lines) > 1
    if is_list or _size(unit) <= WHOLE_SIZE:
        return unit
    at = unit.index(segment)
    return unit[max(at - 1, 0) : at + 2]


def _section_around(segment: Segment) -> list[Segment]:
    own = segment.chunk
    near = chunks.of_document(own.document_id, own.position - NEIGHBOURS, own.position + NEIGHBOURS)
    sections = (list(run) for _, run in groupby(near, key=lambda chunk: chunk.section))
    section = next((each for each in sections if own in each), [])
    return [each for chunk in section for each in segments_of(chunk)]


def _units(section: list[Segment]) -> list[list[Segment]]:
    """Group segments into paragraphs, clauses, lists and tables."""
    units: list[list[Segment]] = []
    for segment, following in zip_longest(section, section[1:]):
        if units and _continues(units[-1], segment, following):
            units[-1].append(segment)
        else:
            units.append([segment])
    return units


def _continues(unit: list[Segment], segment: Segment, following: Segment | None) -> bool:
    if segment.layout is Layout.CLAUSE:
        return False
    if not segment.starts_a_line or introduces(unit[-1].body) or unit[0].layout is Layout.CLAUSE:
        return True
    if segment.layout in (Layout.ITEM, Layout.ROW):
        return True
    last_line = unit[-1].body.rpartition("\n")[2]
    lines = segment.body.split("\n")
    if is_row(last_line):  # a table's title and header are repeated at the top of each chunk
        return segment.start == 0 and any(map(is_row, lines[1:])) and lines[0] in joined(unit)
    is_before_item = following is not None and following.layout is Layout.ITEM
    return layout_of(last_line) is Layout.ITEM and is_before_item and not introduces(segment.body)


def runs_of(segments: list[Segment]) -> list[list[Segment]]:
    """Group segments that follow one another on a page, or are rows of one table."""
    runs: list[list[Segment]] = []
    for segment in segments:
        if runs and _follows(runs[-1][-1], segment):
            runs[-1].append(segment)
        else:
            runs.append([segment])
    return runs


def _follows(previous: Segment, segment: Segment) -> bool:
    before, own = previous.chunk, segment.chunk
    if (before.document_id, before.section, before.page) != (
        own.document_id,
        own.section,
        own.page,
    ):
        return False
    if segment.layout is Layout.ROW and segment.lead and segment.lead in previous.text:
        return True
    if own == before:
        return not own.body[previous.end : segment.start].strip()
    is_at_the_seam = segment.start == 0 and not before.body[previous.end :].strip()
    return is_at_the_seam and own.position == before.position + 1


def joined(run: Sequence[Segment]) -> str:
    """Give the text of segments that follow one another, with a table's header only once."""
    text = run[0].text
    for previous, segment in pairwise(run):
        lines = segment.body.split("\n")
        if segment.start == 0 and any(map(is_row, lines)):
            top = run[0].chunk.body.split("\n")
            while lines and lines[0] in top and lines[0] in text:
                lines.pop(0)
        has_space = segment.chunk.body[previous.end - 1 : previous.end] == " "
        joint = "\n" if segment.starts_a_line else " " * has_space
        text += joint + "\n".join(lines) if lines else ""
    return text


def _size(segments: Iterable[Segment]) -> int:
    return sum(size(segment.body) for segment in segments)
