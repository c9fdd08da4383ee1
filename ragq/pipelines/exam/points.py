"""Find what an exam can ask about in a document: its sentences, lists and table cells.

This goes by structure alone. `worth.py` decides which of these knowledge points matter.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Literal

from ragq.language import LIST_MARKER, Language, language_of, sentences, size, squeeze
from ragq.language.quantities import quantities
from ragq.passage import SECTION_SEPARATOR, is_row
from ragq.pipelines.exam import grammar
from ragq.pipelines.exam.asking import Duty, for_duty
from ragq.pipelines.exam.figures import Figure, figures_in, sole_figure
from ragq.pipelines.exam.parties import party_in
from ragq.pipelines.exam.tables import Cell, cells_in
from ragq.store.chunks import Chunk

# Sizes are in English characters.
SENTENCE_SIZES = range(28, 330)
LARGEST_BACKGROUND = 220
LARGEST_LIST = 800
ITEM_COUNTS = range(2, 9)
NAMES_HEADING = 0.6
"""A sentence with this share of its heading's terms says itself what it is about."""

_NUMBERING = re.compile(
    r"^(?:第[一二三四五六七八九十百零\d]+[条章节]|[一二三四五六七八九十]+、|\d+(?:\.\d+)+\.?|\d+\.|A[:.] )\s*"
)
_NOT_PROSE = re.compile(r"https?:|www\.|@|©|\.{4}|…|[{}\\|=<>^\[\]]|___|\*\*")
_AFTER_SEMICOLON = re.compile("(?<=；)")
_BRACKETS = (("(", ")"), ("（", "）"), ("“", "”"))


@dataclass(frozen=True, eq=False)
class Point:
    """A knowledge point: a piece of a document that one question can be about."""

    shape: Literal["sentence", "list", "cell"]
    chunk: Chunk
    title: str
    """Its document's title."""
    snippet: str
    """The document's own words, with the background."""
    text: str
    """The point as a statement: with no number or opening "However", and a cell put into words."""
    surroundings: str
    """The paragraph that it stands in."""
    background: str = ""
    """The sentence before it, if it cannot be understood alone. A stem then opens with this."""
    lead: str = ""
    """The sentence that introduces a list."""
    items: tuple[str, ...] = ()
    cell: Cell | None = None

    @cached_property
    def language(self) -> Language:
        return language_of(self.text)

    @property
    def heading(self) -> str:
        heading = _last_heading(self.chunk)
        return "" if heading == self.title else heading

    @property
    def place(self) -> str:
        """Its document's title, and the headings over it."""
        headings = map(without_number, self.chunk.section.split(SECTION_SEPARATOR))
        return SECTION_SEPARATOR.join(filter(None, dict.fromkeys([self.title, *headings])))

    @cached_property
    def binds(self) -> bool:
        return grammar.binds(self.lead or self.text)

    @cached_property
    def figures(self) -> list[Figure]:
        """The figures that can be asked for. A measurement counts only in a rule or a table."""
        if self.cell:
            return list(filter(None, [sole_figure(self.cell.value)]))
        found = figures_in(self.text) if self.shape == "sentence" else []
        shown = quantities(self.background)
        return [
            figure
            for figure in found
            if (self.binds or figure.is_a_term_of_work)
            and not any(map(figure.quantity.equals, shown))
        ]

    @cached_property
    def party(self) -> re.Match[str] | None:
        return party_in(self.text) if self.shape == "sentence" else None

    @property
    def has_short_answer(self) -> bool:
        """Whether it has a figure, a party or a cell, for which the document offers wrong answers."""
        return bool(self.figures or self.party or self.cell)

    @cached_property
    def duty(self) -> Duty | None:
        """What it says is to be done in a given case, unless it has a figure to ask for."""
        return for_duty(self.text) if self.shape == "sentence" and not self.figures else None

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
                points.setdefault(squeeze(point.text), point)
    return list(points.values())


def without_number(line: str) -> str:
    """Remove the number or bullet that opens a heading, a clause or a list item."""
    marker = LIST_MARKER.match(line)
    return _NUMBERING.sub("", line[marker.end() :] if marker else line).strip()


def _last_heading(chunk: Chunk) -> str:
    return without_number(chunk.section.rpartition(SECTION_SEPARATOR)[2])


def _title(chunks: Sequence[Chunk]) -> str:
    """Take the heading that stands over the whole document, or else the file's name."""
    top_headings = {chunk.section.partition(SECTION_SEPARATOR)[0] for chunk in chunks}
    only_heading = without_number(top_headings.pop()) if len(top_headings) == 1 else ""
    return only_heading or chunks[0].doc_id


def _prose(chunk: Chunk, title: str) -> Iterator[Point]:
    lead = ""
    for line in chunk.body.split("\n"):
        paragraph = without_number(line)
        is_item = bool(LIST_MARKER.match(line))
        if not is_item:
            lead = _lead_in(paragraph)
        if is_row(line) or not paragraph:
            continue
        if not (is_item and lead) or _is_a_rule_by_itself(paragraph, lead):
            yield from _sentences(chunk, title, paragraph, is_item)


def _is_a_rule_by_itself(item: str, lead: str) -> bool:
    """Whether a list's item is a rule that takes no subject or condition from its lead-in."""
    only_announces = grammar.announces_a_list(lead) and not grammar.opening_condition(lead)
    return only_announces and grammar.binds(item) and not item.endswith("；")


def _sentences(chunk: Chunk, title: str, paragraph: str, is_item: bool) -> Iterator[Point]:
    """Yield the sentences that stand alone, and the second if the first supplies what it lacks."""
    # In Chinese rules a semicolon parts whole cases, which often share the first one's subject.
    parts = (part for each in sentences(paragraph) for part in _AFTER_SEMICOLON.split(each))
    clauses = [part for part in parts if part.strip()]
    for place, clause in enumerate(clauses):
        text = grammar.as_statement(clause, title)
        if is_item and text[-1].isalnum() and grammar.binds(text):
            text += language_of(text).full_stop  # A bullet often goes without one.
        if size(clause) not in SENTENCE_SIZES or not _is_whole(text):
            continue
        names_heading = grammar.share_kept(_last_heading(chunk), text) >= NAMES_HEADING
        is_new_sentence = not clauses[place - 1].endswith("；")
        says_subject = is_new_sentence and (names_heading or grammar.has_own_subject(text))
        if (place == 0 or says_subject) and not grammar.leans_on_earlier_words(text):
            yield Point("sentence", chunk, title, clause, text, paragraph)
        elif place == 1 and _can_be_background(first := grammar.as_statement(clauses[0], title)):
            snippet = paragraph[: paragraph.rindex(clause) + len(clause)]
            yield Point("sentence", chunk, title, snippet, text, paragraph, first)


def _can_be_background(sentence: str) -> bool:
    is_short = size(sentence) <= LARGEST_BACKGROUND
    return is_short and _is_whole(sentence) and not grammar.leans_on_earlier_words(sentence)


def _is_whole(sentence: str) -> bool:
    """Whether it is a whole sentence of prose, and no fragment, link, code or cross-reference."""
    is_ended = sentence.rstrip('"”').endswith((".", "。")) and not sentence[0].islower()
    is_balanced = all(sentence.count(left) == sentence.count(right) for left, right in _BRACKETS)
    is_prose = not _NOT_PROSE.search(sentence) and not grammar.refers_elsewhere(sentence)
    return is_ended and is_balanced and is_prose and not grammar.is_fragment(sentence)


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
        fits = len(items) in ITEM_COUNTS and size(snippet) <= LARGEST_LIST and all(items)
        is_whole = not is_cut and not any(map(grammar.refers_elsewhere, items))
        if lead and fits and is_whole and snippet in chunk.body:
            items = tuple(item for item in items if not grammar.is_catch_all(item)) or items
            lead = grammar.as_statement(lead, title)
            yield Point("list", chunk, title, snippet, snippet, snippet, lead=lead, items=items)


def _cells(chunk: Chunk, title: str) -> Iterator[Point]:
    for is_table, lines in groupby(chunk.body.split("\n"), key=is_row):
        for cell in cells_in(list(lines)) if is_table else ():
            yield Point("cell", chunk, title, cell.line, cell.statement, cell.statement, cell=cell)
