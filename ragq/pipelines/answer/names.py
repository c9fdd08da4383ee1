"""Find the documents and clauses that a question names."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from ragq.language import HAN, fold, han_count, size
from ragq.language.keywords import clause_terms, without_filler
from ragq.language.quantities import quantities
from ragq.passage import SECTION_SEPARATOR
from ragq.pipelines.answer.segments import CLAUSE_NUMBER, Layout, Segment
from ragq.store.chunks import Chunk

SHORTEST_NAME = 4
SHORTEST_PART_OF_A_NAME = 12
LEAST_SHARE_OF_A_NAME = 0.6
SHORTEST_MODEL = 3
LONGEST_LABEL = 70
"""A longer title is a sentence, as an article's is, and a code in it names no document."""
MOST_NAMESAKES = 8
_TOKEN = re.compile(f"[{HAN}]|\\d+|[^\\W\\d_{HAN}]+")
_BARE_CLAUSE_NUMBER = re.compile(r"(?<=[法例则》])(?=[\d一二三四五六七八九十百]+条)")
_YEAR = re.compile(r"(?:19|20)\d\d")
_BEFORE_NO_MODEL = re.compile(r"\d+|[第年月]")  # the number is part of a date, or an ordinal
_BRACKETED = re.compile(r"[(（\[【][^()（）\[\]【】]*[)）\]】]")


@dataclass(frozen=True)
class Name:
    """Some words of a question, and the documents that they name."""

    start: int
    end: int
    documents: frozenset[int]
    is_model: bool
    """Whether it names a product, which general documents may speak of as well."""


@dataclass(frozen=True)
class _Match:
    """The part of a document's name that a question quotes."""

    document: int
    tokens: list[str]
    part: range

    @property
    def share(self) -> float:
        return len(self.part) / len(self.tokens)

    @property
    def rest(self) -> tuple[str, ...]:
        return tuple(self.tokens[self.part.stop :])

    @property
    def is_model(self) -> bool:
        """Whether the part is a product's name, as in "Nova 15 user manual"."""
        quoted = self.tokens[self.part.start : self.part.stop]
        is_long_enough = len(quoted) > 1 and size("".join(quoted)) >= SHORTEST_MODEL
        is_chinese = han_count("".join(self.tokens)) > 0
        is_label = size(" ".join(self.tokens)) <= LONGEST_LABEL
        return is_long_enough and is_label and _has_model(quoted, is_chinese)


def names_in(question: str, candidates: Iterable[Chunk]) -> list[Name]:
    """Find the candidates' documents whose file name or title the question quotes, in its order.

    Where two names overlap, the longer and more complete one is meant.
    """
    places = list(_TOKEN.finditer(question))
    asked = [fold(place[0]) for place in places]
    matches: dict[range, list[_Match]] = defaultdict(list)
    for document, name in {pair for chunk in candidates for pair in _names_of(chunk)}:
        tokens = _TOKEN.findall(fold(name))
        in_name, in_question = _longest_quotation(tokens, asked)
        match = _Match(document, tokens, in_name)
        if in_name and (match.is_model or _is_enough(tokens, in_name.start, len(in_name))):
            matches[in_question].append(match)

    def fullness(span: range) -> tuple[int, float, int]:
        return len(span), max(match.share for match in matches[span]), span.start

    names, taken = [], set[int]()
    for span in sorted(matches, key=fullness, reverse=True):
        meant = _meant(matches[span])
        documents = frozenset(match.document for match in meant)
        if taken.isdisjoint(span) and len(documents) <= MOST_NAMESAKES:
            taken.update(span)
            start, end = places[span[0]].start(), places[span[-1]].end()
            names.append(Name(start, end, documents, all(match.is_model for match in meant)))
    return sorted(names, key=lambda name: name.start)


def is_about_a_model(chunk: Chunk) -> bool:
    """Tell whether a chunk's document has the name of some product in its title."""
    title = title_of(chunk)
    return _has_model(_TOKEN.findall(fold(title)), han_count(title) > 0)


def without(question: str, names: Iterable[Name]) -> str:
    """Take names out of a question. Inside a document, its own name says nothing."""
    return _cut(question, [(name.start, name.end) for name in names])


def asked_of(name: Name, question: str, names: Sequence[Name]) -> str:
    """Give what a question asks of one name. In "A in 2019 and B in 2021", each has its own date."""
    dates = defaultdict(list)
    for date in quantities(question):
        if _YEAR.search(date.text):
            nearest = min(names, key=lambda n: max(n.start - date.end, date.start - n.end))
            dates[nearest].append((date.start, date.end))
    of_others = [span for other in dates if other != name for span in dates[other]]
    spans = [(each.start, each.end) for each in names]
    return _cut(question, spans + of_others if name in dates else spans)


def _cut(text: str, spans: Iterable[tuple[int, int]]) -> str:
    cut = {place for start, end in spans for place in range(start, end)}
    kept = (" " if place in cut else character for place, character in enumerate(text))
    return " ".join("".join(kept).split())


def with_clause_marks(question: str) -> str:
    """Restore the 第 that people drop after the title of a law or a rule, as in 合同法23条."""
    return _BARE_CLAUSE_NUMBER.sub("第", question)


def clauses_in(text: str) -> set[str]:
    """List the numbers of the clauses that a text mentions, in one spelling."""
    return {
        _clause_key(number) for number in CLAUSE_NUMBER.findall(f"{text} ") if _is_cited(number)
    }


def clause_opened_by(segment: Segment) -> str | None:
    """Give the number of the clause that a segment begins, in its text or in its heading."""
    heading = segment.chunk.section.rpartition(SECTION_SEPARATOR)[2]
    if segment.layout is Layout.CLAUSE:
        number = CLAUSE_NUMBER.match(segment.body)
    else:
        number = CLAUSE_NUMBER.match(f"{heading} ")
    return _clause_key(number[0]) if number else None


def _is_cited(number: str) -> bool:
    """In a question, a bare 2.5 is more likely an amount than a clause."""
    return not number[0].isdigit()


def _clause_key(number: str) -> str:
    in_digits = "".join(clause_terms(fold(number))) or number
    return re.sub(r"[^\d.]", "", in_digits)


def _names_of(chunk: Chunk) -> list[tuple[int, str]]:
    """A document goes by its file name, with or without the extension, and by its top heading."""
    names = {chunk.doc_id, _BRACKETED.sub("", chunk.doc_id), title_of(chunk)}
    return [(chunk.document_id, name) for name in (*names, chunk.doc_name) if name]


def title_of(chunk: Chunk) -> str:
    """Give a chunk's top heading, without any remark in brackets."""
    return _BRACKETED.sub("", chunk.section.partition(SECTION_SEPARATOR)[0])


def _longest_quotation(name: list[str], asked: list[str]) -> tuple[range, range]:
    """Find the longest run of a name's tokens in a question's, however either is spaced."""
    text = "".join(asked)
    token_at = {start: n for n, start in enumerate(accumulate(map(len, asked), initial=0))}
    best = range(0), range(0)
    for first in range(len(name)):
        for stop in range(first + len(best[0]) + 1, len(name) + 1):
            run = "".join(name[first:stop])
            if run not in text:
                break
            for start in token_at:
                if text.startswith(run, start) and start + len(run) in token_at:
                    best = range(first, stop), range(token_at[start], token_at[start + len(run)])
                    break
    return best


def _has_model(tokens: list[str], is_chinese: bool) -> bool:
    """A model is known by a word with a number, or in a Chinese title by Latin letters."""
    has_number = any(
        token.isdigit() and not _YEAR.fullmatch(token) and not _BEFORE_NO_MODEL.fullmatch(before)
        for before, token in pairwise(tokens)
    )
    return has_number or (is_chinese and any(t.isascii() and t.isalpha() for t in tokens))


def _meant(matches: list[_Match]) -> list[_Match]:
    """Choose among documents whose names have the same words of the question.

    A product has several documents. "Nova 15" means them all, but not those of the Nova 15 Pro.
    """
    fullest = max(match.share for match in matches)
    if not all(match.is_model for match in matches):
        return [match for match in matches if match.share == fullest]
    rests = {match.rest for match in matches}
    variants = {
        rest[:1] for rest in rests if rest and rest[0].isascii() and {rest[1:], rest[2:]} & rests
    }
    return [match for match in matches if match.rest[:1] not in variants] or matches


def _is_enough(name: list[str], start: int, length: int) -> bool:
    """Tell whether this part of a name stands for it."""
    part = " ".join(name[start : start + length])
    part_size = size("".join(without_filler(part).split()))
    if part.replace(" ", "").isdigit():
        return False
    if length == len(name):
        return part_size >= SHORTEST_NAME
    # A Chinese name ends in the word for what it is: 劳动合同 is a subject, and 劳动合同法 a law.
    is_cut_short = start + length < len(name) and han_count(name[start + length]) > 0
    is_most = length / len(name) >= LEAST_SHARE_OF_A_NAME
    return is_most and part_size >= SHORTEST_PART_OF_A_NAME and not is_cut_short
