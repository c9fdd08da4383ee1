"""Find the documents and clauses that a question names."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher

from ragq.language import HAN, fold, han_count, size
from ragq.language.keywords import clause_terms, without_filler
from ragq.passage import SECTION_SEPARATOR
from ragq.pipelines.answer.segments import CLAUSE_NUMBER, Layout, Segment
from ragq.store.chunks import Chunk

SHORTEST_NAME = 4
SHORTEST_PART_OF_A_NAME = 12
LEAST_SHARE_OF_A_NAME = 0.6
MOST_NAMESAKES = 8
_TOKEN = re.compile(f"[{HAN}]|\\d+|[^\\W\\d_{HAN}]+")
_BARE_CLAUSE_NUMBER = re.compile(r"(?<=[法例则》])(?=[\d一二三四五六七八九十百]+条)")
_BRACKETED = re.compile(r"[(（\[【][^()（）\[\]【】]*[)）\]】]")


@dataclass(frozen=True)
class Name:
    """Some words of a question, and the documents that they name."""

    start: int
    end: int
    documents: frozenset[int]


def names_in(question: str, candidates: Iterable[Chunk]) -> list[Name]:
    """Find the candidates' documents whose file name or title the question quotes, in its order.

    Where two names overlap, the longer and more complete one is meant.
    """
    places = list(_TOKEN.finditer(question))
    asked = [fold(place[0]) for place in places]
    matcher = SequenceMatcher(b=asked, autojunk=False)
    matches: dict[tuple[int, float, int], set[int]] = defaultdict(set)
    for document, name in {pair for chunk in candidates for pair in _names_of(chunk)}:
        tokens = _TOKEN.findall(fold(name))
        matcher.set_seq1(tokens)
        in_name, in_question, length = matcher.find_longest_match()
        if length and _is_enough(tokens, in_name, length):
            matches[length, length / len(tokens), in_question].add(document)

    names, taken = [], set[int]()
    for (length, _, first), documents in sorted(matches.items(), reverse=True):
        covered = range(first, first + length)
        if taken.isdisjoint(covered) and len(documents) <= MOST_NAMESAKES:
            taken.update(covered)
            names.append(
                Name(places[first].start(), places[covered[-1]].end(), frozenset(documents))
            )
    return sorted(names, key=lambda name: name.start)


def without(question: str, names: Iterable[Name]) -> str:
    """Take names out of a question. Inside a document, its own name says nothing."""
    for name in sorted(names, key=lambda name: -name.start):
        question = f"{question[: name.start]} {question[name.end :]}"
    return " ".join(question.split())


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
    title = chunk.section.partition(SECTION_SEPARATOR)[0]
    names = {chunk.doc_id, _BRACKETED.sub("", chunk.doc_id), _BRACKETED.sub("", title)}
    return [(chunk.document_id, name) for name in (*names, chunk.doc_name) if name]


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
