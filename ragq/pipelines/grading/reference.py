"""Split a reference answer into the separate things that it says.

The patterns here find only the structure of a text: its clauses, its lists and its steps.
"""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from ragq.language import LIST_MARKER, language_of, sentences, size, squeeze, subject_terms, terms

STEP_OPENER = re.compile(
    r"(?i)(?:and )?(?:first(?:ly)?|second(?:ly)?|third(?:ly)?|then|next|after that|afterwards"
    r"|finally|last(?:ly)?)(?:,| (?!aid\b))\s*"
    r"|(?:首先|先(?![于进后])|其次|然后|接着|随后|之后|再(?![生次])|最后|第[一二三四五六七八九十\d]+步)[，,：:]?"
)
_ANNOUNCES_A_LIST = re.compile(r"(?:\b(?:is|includes?|following|follows)|包括|如下|有)$|\bare\b")
_COLON = re.compile(r"：|:(?![\d/:])")
_CLAUSE_BREAK = re.compile(r"，|,(?!\d{3}\b)\s*|\s*(?:→|->)\s*| (?=and (?:then|finally) )")
_CONJUNCTION = re.compile(r"^(?:and |but |while |whereas |并且?|而且?|且|同时|以及)")
_AND = re.compile(r" and |以及|和|及")
# A clause that sets a condition or a purpose says nothing without the clause after it.
_LEADS_INTO_NEXT = re.compile(
    r"(?i)^(?:if|when|whenever|unless|once|before|after|because|since|although|in|on|at|for|to|during)\b"
    r"|^(?:如果?|若|当|一旦|对于|为了?|因为|由于|根据|除非?|只有|只要|凡)|(?:[时后前的者]|的话|情况下)$"
)
_DEPENDS_ON_PREVIOUS = re.compile(
    r"(?i)(?:which|who|where|that|so|or|such as|including|except|unless|if|when|because|as|with|e\.g|i\.e"
    r"|for example|rather than|not|\w{3,}ing)\b|以便|以免|以防|即|例如|比如|否则|因为|或|除非"
)


class Part(NamedTuple):
    text: str
    lead_in: str = ""
    """For an item of a list, the words that introduce the list."""
    is_item: bool = False


def parts_of(reference: str, question: str) -> Iterator[Part]:
    """Yield the statements of a reference, and the items of its lists."""
    lead_in = ""
    all_sentences = _sentences(reference)
    for sentence in all_sentences:
        colon = _COLON.search(sentence)
        if colon and _introduces_a_list(sentence[: colon.start()], question):
            lead_in = sentence[: colon.end()] + language_of(sentence).space
            sentence = sentence[colon.end() :].strip()
        for clause in _clauses(sentence, question):
            items = _items(clause, is_a_list=bool(lead_in) and len(all_sentences) == 1)
            if len(items) > 1 and not lead_in and not clause.isascii():
                echo = _echo_of_question(items[0], question)
                yield from (Part(item.removeprefix(echo), echo, is_item=True) for item in items)
            else:
                yield from (Part(item, lead_in, is_item=bool(lead_in)) for item in items)


def _sentences(text: str) -> list[str]:
    """Split at full stops and semicolons, and drop the numbers of list items."""
    found = []
    for sentence in sentences(text):
        for part in re.split("[;；]", sentence):
            marker = LIST_MARKER.match(part)
            found.append(part[marker.end() if marker else 0 :].strip().rstrip("。."))
    return [part for part in found if squeeze(part)]


def _introduces_a_list(words: str, question: str) -> bool:
    """Tell "The four steps are:" from the label in "Chilled goods: 4°C"."""
    asked = set(subject_terms(question))
    restates_question = len(asked & set(terms(words))) >= len(asked) / 2
    return restates_question or bool(_ANNOUNCES_A_LIST.search(words))


def _clauses(sentence: str, question: str) -> list[str]:
    """Split a sentence into the clauses that each state something of their own."""
    clauses, start = [], 0
    ending = _CLAUSE_BREAK.split(sentence)[-1]
    for gap in _CLAUSE_BREAK.finditer(sentence):
        before = sentence[start : gap.start()].strip()
        is_needed_by_next = _DEPENDS_ON_PREVIOUS.match(sentence, gap.end())
        if not is_needed_by_next and not _is_unfinished(before, ending, question):
            clauses.append(before)
            start = gap.end()
    clauses.append(sentence[start:])
    return [_CONJUNCTION.sub("", clause.strip()) for clause in clauses if squeeze(clause)]


def _is_unfinished(words: str, ending: str, question: str) -> bool:
    """Tell whether the words before a comma need those after it. `ending` ends their sentence."""
    last_clause = _CONJUNCTION.sub("", _CLAUSE_BREAK.split(words)[-1])
    if _LEADS_INTO_NEXT.search(last_clause) or STEP_OPENER.fullmatch(last_clause + ","):
        return True
    is_in_brackets = len(re.findall("[(（]", words)) > len(re.findall("[)）]", words))
    only_echoes = set(subject_terms(words)) <= set(terms(question))
    # In "Doors, gates and hatches are kept shut", the comma is inside the subject.
    is_in_subject = words.isascii() and len(words.split()) <= 2 and len(ending.split()) > 4
    return is_in_brackets or only_echoes or is_in_subject


def _items(clause: str, *, is_a_list: bool) -> list[str]:
    """Split a clause into the items that it lists, or the two halves that "and" joins."""
    if re.search(r"[(（,]|\bbetween\b|之间", clause):
        return [clause]
    *items, last = clause.split("、")
    joint = next(reversed(list(_AND.finditer(last))), None)
    if joint:
        halves = [last[: joint.start()], last[joint.end() :]]
        is_list = bool(items) or is_a_list or bool(re.search("分为|包括", halves[0]))
        are_phrases = len(halves[0].split()) >= 4 and len(halves[1].split()) >= 3
        if are_phrases or (is_list and min(map(size, halves)) >= 4):
            return [*items, *halves]
    return [item for item in (*items, last) if squeeze(item)]


def _echo_of_question(first_item: str, question: str) -> str:
    """Return the start of a list's first item that only repeats the question."""
    matcher = SequenceMatcher(None, first_item[:-2], question, autojunk=False)
    echo, repeated = "", 0
    for block in matcher.get_matching_blocks():
        repeated += block.size
        if block.size > 1 and repeated >= 0.7 * (block.a + block.size):
            echo = first_item[: block.a + block.size]
    return echo
