"""Find what an exam can ask about in a document: its sentences, paragraphs, lists and table cells.

This goes by structure alone. `worth.py` decides which of these knowledge points matter.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from typing import Literal

from ragq.language import LIST_MARKER, Language, language_of, sentences, size, squeeze
from ragq.language.quantities import sole_quantity
from ragq.passage import SECTION_SEPARATOR, cells_of, is_row
from ragq.pipelines.exam import grammar
from ragq.store.chunks import Chunk

# Sizes are in English characters.
SENTENCE_SIZES = range(28, 400)
LARGEST_PARAGRAPH = 520
LARGEST_LIST = 800
LARGEST_CELL = 90
PART_COUNTS = range(2, 9)

_NUMBERING = re.compile(
    r"^(?:第[一二三四五六七八九十百零\d]+[条章节]|[一二三四五六七八九十]+、|\d+(?:\.\d+)+\.?|\d+\.|A[:.] )\s*"
)
_NOT_PROSE = re.compile(r"https?:|www\.|@|©|\.{4}|…|[{}\\|=<>^\[\]]|___|\*\*")
_ANNOUNCES_A_LIST = re.compile(r"(?i)\bthe following\b|下列|如下|^以下")
_AFTER_SEMICOLON = re.compile("(?<=；)")
_BRACKETS = (("(", ")"), ("（", "）"), ("“", "”"))


@dataclass(frozen=True, eq=False)
class Point:
    """A knowledge point: a piece of a document that one question can be about."""

    shape: Literal["sentence", "paragraph", "list", "cell"]
    chunk: Chunk
    title: str
    """Its document's title."""
    snippet: str
    """The document's own words."""
    text: str
    """The same as a statement: with no number or opening "However", and a cell put into words."""
    surroundings: str
    """The paragraph that it stands in."""
    background: str = ""
    """The words before it, if it cannot be understood without them."""
    parts: tuple[str, ...] = ()
    """A paragraph's sentences, or a list's items."""
    lead: str = ""
    """The sentence that introduces a list, or the question that a cell answers."""
    cell: str = ""
    peers: tuple[str, ...] = ()
    """The other values in a cell's column."""

    @cached_property
    def language(self) -> Language:
        return language_of(self.text)

    @property
    def heading(self) -> str:
        heading = without_number(self.chunk.section.rpartition(SECTION_SEPARATOR)[2])
        return "" if heading == self.title else heading

    @property
    def place(self) -> str:
        """Its document's title, and the headings over it."""
        headings = map(without_number, self.chunk.section.split(SECTION_SEPARATOR))
        return SECTION_SEPARATOR.join(filter(None, dict.fromkeys([self.title, *headings])))

    @property
    def stands_alone(self) -> bool:
        return not self.background and not grammar.leans_on_earlier_words(self.text)

    @property
    def opens_paragraph(self) -> bool:
        return bool(self.cell) or self.surroundings.startswith(self.snippet)

    @property
    def names_several_things(self) -> bool:
        return grammar.names_several_things(self.text)

    def overlaps(self, snippet: str) -> bool:
        return snippet in self.snippet or self.snippet in snippet


def points_in(chunks: Sequence[Chunk]) -> list[Point]:
    """List the points of chunks that are in reading order. A repeated text is listed once."""
    points: dict[str, Point] = {}
    for _, group in groupby(chunks, key=lambda chunk: chunk.path):
        of_document = list(group)
        title = _title(of_document)
        for chunk in of_document:
            for point in (*_prose(chunk, title), *_lists(chunk, title), *_cells(chunk, title)):
                if not grammar.refers_elsewhere(point.text):
                    points.setdefault(squeeze(point.text), point)
    return list(points.values())


def without_number(line: str) -> str:
    """Remove the number or bullet that opens a heading, a clause or a list item."""
    marker = LIST_MARKER.match(line)
    return _NUMBERING.sub("", line[marker.end() :] if marker else line).strip()


def _title(chunks: Sequence[Chunk]) -> str:
    """Take the heading that stands over the whole document, or else the file's name."""
    top_headings = {chunk.section.partition(SECTION_SEPARATOR)[0] for chunk in chunks}
    only_heading = without_number(top_headings.pop()) if len(top_headings) == 1 else ""
    return only_heading or chunks[0].doc_id


def _prose(chunk: Chunk, title: str) -> Iterator[Point]:
    list_lead = ""
    for line in chunk.body.split("\n"):
        paragraph = without_number(line)
        if is_row(line) or not paragraph:
            continue
        is_item = bool(LIST_MARKER.match(line))
        yield from _paragraph_points(chunk, title, paragraph, list_lead if is_item else "")
        if not is_item:
            list_lead = _lead_in(paragraph)


def _paragraph_points(chunk: Chunk, title: str, paragraph: str, list_lead: str) -> Iterator[Point]:
    # In Chinese rules a semicolon parts whole cases, which often share the first one's subject.
    clauses = [
        clause
        for sentence in sentences(paragraph)
        for clause in _AFTER_SEMICOLON.split(sentence)
        if clause.strip()
    ]
    for previous, clause in pairwise(["", *clauses]):
        # An item of a list is seldom a statement, unless it is a rule of its own.
        is_statement = _is_whole(clause) and (not list_lead or grammar.has_modal(clause))
        if size(clause) in SENTENCE_SIZES and is_statement and not _ANNOUNCES_A_LIST.search(clause):
            text = grammar.with_title(grammar.as_statement(clause), title)
            leans = previous.endswith("；") or grammar.leans_on_earlier_words(text)
            background = list_lead + (previous if leans else "")
            yield Point("sentence", chunk, title, clause, text, paragraph, background)
    fits = len(clauses) in PART_COUNTS and size(paragraph) <= LARGEST_PARAGRAPH
    if fits and not list_lead and all(map(_is_whole, clauses)):
        parts = tuple(map(grammar.as_statement, clauses))
        if not grammar.leans_on_earlier_words(parts[0]):
            yield Point("paragraph", chunk, title, paragraph, paragraph, paragraph, parts=parts)


def _is_whole(sentence: str) -> bool:
    """Whether it is a whole sentence of prose, and not a fragment, a link or code."""
    is_ended = sentence.rstrip('"”').endswith((".", "。", "；")) and not sentence[0].islower()
    is_balanced = all(sentence.count(left) == sentence.count(right) for left, right in _BRACKETS)
    is_only_a_condition = sentence[:-1].endswith("的")
    return is_ended and is_balanced and not is_only_a_condition and not _NOT_PROSE.search(sentence)


def _lead_in(paragraph: str) -> str:
    return sentences(paragraph)[-1] if paragraph.endswith((":", "：")) else ""


def _lists(chunk: Chunk, title: str) -> Iterator[Point]:
    """Yield each list that a sentence introduces."""
    lead = ""
    lines = chunk.body.split("\n")
    for is_list, group in groupby(lines, key=lambda line: bool(LIST_MARKER.match(line))):
        run = list(group)
        if not is_list:
            lead = _lead_in(without_number(run[-1]))
            continue
        snippet = "\n".join([lead, *run])
        items = tuple(without_number(line).rstrip(";；.。,，") for line in run)
        # The next chunk has the rest of a list that stops at a semicolon.
        is_cut = run[-1] is lines[-1] and run[-1].endswith((";", "；"))
        fits = len(items) in PART_COUNTS and size(snippet) <= LARGEST_LIST and all(items)
        if lead and fits and not is_cut and snippet in chunk.body:
            items = tuple(item for item in items if not grammar.is_catch_all(item)) or items
            yield Point("list", chunk, title, snippet, snippet, snippet, parts=items, lead=lead)


def _cells(chunk: Chunk, title: str) -> Iterator[Point]:
    for is_table, group in groupby(chunk.body.split("\n"), key=is_row):
        lines = list(group)
        header, *rows = map(cells_of, lines)
        if not is_table or not _is_regular(header, rows):
            continue
        # The first column names the rows, unless it only numbers them.
        naming = int(all(row[0].rstrip(".").isdecimal() for row in rows) and len(header) > 2)
        names = [row[naming] for row in rows]
        for line, row in zip(lines[1:], rows, strict=True):
            name = row[naming]
            if not squeeze(name) or names.count(name) > 1 or size(name) > LARGEST_CELL:
                continue
            for column in range(naming + 1, len(header)):
                values = [other[column] for other in rows]
                words = {
                    "kind": _in_prose(header[naming]),
                    "row": name,
                    "column": _in_prose(header[column]),
                }
                yield from _cell_point(chunk, title, line, words, row[column], values)


def _in_prose(column_name: str) -> str:
    """Write "Notice needed" as "notice needed", but leave "VAT rate" as it is."""
    return column_name.lower() if column_name[1:].islower() else column_name


def _is_regular(header: list[str], rows: list[list[str]]) -> bool:
    """Whether a table has a header of distinct names, and as many cells in each row."""
    is_named = all(name and not name[0].isdigit() for name in header)
    is_even = all(len(row) == len(header) for row in rows)
    return is_named and is_even and len(set(header)) == len(header)


def _cell_point(
    chunk: Chunk,
    title: str,
    line: str,
    words: dict[str, str],
    cell: str,
    column: list[str],
) -> Iterator[Point]:
    """`words` has the name of the cell's row and column, and the kind of thing that rows are."""
    if not squeeze(cell) or size(cell) > LARGEST_CELL or squeeze(cell) in squeeze(words["row"]):
        return
    language = language_of(" ".join(words.values()))
    value = cell.rstrip(".。")
    # Where each row measures something else, the row's name says it all, as in "Weight | 4 kg".
    is_only_column = len(cells_of(line)) == 2
    measures = {quantity.family for quantity in map(sole_quantity, column) if quantity}
    if is_only_column and len(measures) > 1:
        text = language.message("property_statement", row=words["row"], value=value)
        question = language.message("property_question", row=words["row"])
    else:
        text = language.message("cell_statement", **words, value=value)
        asking = "cell_amount" if sole_quantity(cell) else "cell_question"
        question = language.message(asking, **words)
    peers = tuple(dict.fromkeys(value for value in column if squeeze(value) and value != cell))
    yield Point("cell", chunk, title, line, text, text, lead=question, cell=cell, peers=peers)
