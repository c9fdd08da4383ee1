"""Gather the text that a summary must cover."""

from collections.abc import Collection, Iterable
from itertools import groupby

from ragq.language import size, squeeze
from ragq.language.keywords import without_filler
from ragq.passage import SECTION_SEPARATOR
from ragq.store import chunks
from ragq.store.chunks import Chunk

SHORTEST_HEADING = 4
LEAST_SHARE_OF_REQUEST = 0.25


def covered_chunks(documents: Collection[int], request: str) -> list[Chunk]:
    """List the chunks of the sections that a request names, or else of the whole documents."""
    every = [chunk for document in sorted(documents) for chunk in chunks.of_document(document)]
    asked = squeeze(request)
    sections = {chunk.section for chunk in every}
    quoted = {each: [name for name in _heading_names(each) if name in asked] for each in sections}
    # A heading that is only a small part of a long request does not say all that is wanted.
    quoted_size = sum(map(size, {name for names in quoted.values() for name in names}))
    if quoted_size < LEAST_SHARE_OF_REQUEST * size(squeeze(without_filler(request))):
        return every
    return [chunk for chunk in every if quoted[chunk.section]] or every


def openings(covered: Iterable[Chunk]) -> list[Chunk]:
    """Pick the first chunk of each section."""
    sections = groupby(covered, key=lambda chunk: (chunk.document_id, chunk.section))
    return [next(section) for _, section in sections]


def _heading_names(section: str) -> list[str]:
    """A heading such as "第三章 休假" is named whole, by its number, or by the rest."""
    names = []
    for heading in section.split(SECTION_SEPARATOR):
        number, _, rest = heading.partition(" ")
        is_numbered = number.startswith("第") or number[:1].isdigit()
        names += [heading, number, rest] if is_numbered else [heading]
    return [name for name in map(squeeze, names) if size(name) >= SHORTEST_HEADING]
