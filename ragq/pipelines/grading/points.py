"""The scoring points of a question: those that it gives, or else the parts of its reference answer.

The patterns here find only the structure of a text: its clauses, its lists and its steps.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from ragq.language import (
    LIST_MARKER,
    language_of,
    sentences,
    size,
    squeeze,
    subject_terms,
    terms,
)
from ragq.pipelines.grading.wording import as_sentence
from ragq.questions import GivenContent, spelling

MOST_POINTS = 12

STEP_OPENER = re.compile(
    r"(?i)(?:and )?(?:first(?:ly)?|second(?:ly)?|third(?:ly)?|then|next|after that|afterwards|finally"
    r"|last(?:ly)?)(?:,| (?![a-z]+ (?:is|are|of)\b))\s*"
    r"|(?:首先|先(?![于进后])|其次|然后|接着|随后|之后|再(?![生次])|最后|第[一二三四五六七八九十\d]+步)[，,：:]?"
)
_ASKS_FOR_ORDER = re.compile(
    r"(?i)\bin (?:the \w+ |what |which )?(?:order|sequence)\b(?! to)|\b(?:steps|procedure)\b|顺序|依次|步骤|流程"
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


@dataclass(frozen=True)
class Point:
    text: str
    weight: float
    lead_in: str = ""
    """For an item of a list, the words that introduce the list."""
    is_item: bool = False
    """Whether it is a term in a list, and so no statement of its own."""

    @property
    def claim(self) -> str:
        """Its own words, without any "first" or "then". The order of steps is checked apart."""
        opener = STEP_OPENER.match(self.text)
        return self.text[opener.end() if opener else 0 :] or self.text

    @property
    def statement(self) -> str:
        """What an answer must state to meet the point."""
        return self.lead_in + self.claim


@dataclass(frozen=True)
class Rubric:
    """All that the answers to one question are marked against."""

    question: str
    reference: str
    points: list[Point]
    is_procedure: bool
    """Whether the points are steps, whose order counts."""
    all_points: str
    """The points as one text. It is the reference, if they were taken from that."""

    @property
    def key_text(self) -> str:
        """All the words that are known to be right."""
        return f"{self.reference}\n{self.all_points}"


def rubric_of(content: GivenContent) -> Rubric:
    """Return a question's rubric, which has no points if the question has no key of either kind."""
    lines = content.answer if isinstance(content.answer, list) else [content.answer]
    reference = "" if spelling.is_blank(content.answer) else "\n".join(map(str, lines))
    given = content.data.scoring_points if content.data else []
    if any(each.weight for each in given):
        points = [Point(each.point, each.weight) for each in given]
        all_points = " ".join(as_sentence(each.text) for each in points)
    else:
        points = _at_most(MOST_POINTS, list(_points_in(reference, content.stem)), reference)
        points = [replace(each, weight=round(1 / len(points), 4)) for each in points]
        all_points = reference
    is_procedure = len(points) > 1 and _is_procedure(content.stem, reference or all_points)
    are_terms = all(each.text.isascii() and len(each.text.split()) <= 2 for each in points)
    if len(points) > 2 and are_terms:
        points = [replace(each, is_item=True) for each in points]
    return Rubric(content.stem, reference or all_points, points, is_procedure, all_points)


def _is_procedure(question: str, reference: str) -> bool:
    clauses = [
        clause.strip()
        for sentence in _sentences(reference)
        for clause in _CLAUSE_BREAK.split(sentence)
    ]
    # "Firstly" and 其次 also count off reasons, so only a word of succession shows steps.
    openers = [opener[0] for clause in clauses if (opener := STEP_OPENER.match(clause + " "))]
    has_succession = any(
        re.search("(?i)then|next|after|然后|接着|随后|再|步", each) for each in openers
    )
    return (
        bool(_ASKS_FOR_ORDER.search(question))
        or "→" in reference
        or (has_succession and len(openers) > 1)
    )


def _sentences(text: str) -> list[str]:
    parts = [part for sentence in sentences(text) for part in re.split("[;；]", sentence)]
    unmarked = [
        part[marker.end() :] if (marker := LIST_MARKER.match(part)) else part for part in parts
    ]
    return [part.strip().rstrip("。.") for part in unmarked if squeeze(part)]


def _points_in(reference: str, question: str) -> Iterator[Point]:
    lead_in = ""
    parts = _sentences(reference)
    for sentence in parts:
        colon = _COLON.search(sentence)
        if colon and _introduces_a_list(sentence[: colon.start()], question):
            lead_in = sentence[: colon.end()] + language_of(sentence).space
            sentence = sentence[colon.end() :].strip()
        for clause in _clauses(sentence, question):
            items = _items(clause, is_a_list=bool(lead_in) and len(parts) == 1)
            if len(items) > 1 and not lead_in and not clause.isascii():
                echo = _echo_of_question(items[0], question)
                yield from (Point(item.removeprefix(echo), 1, echo, True) for item in items)
            else:
                yield from (Point(item, 1, lead_in, bool(lead_in)) for item in items)


def _introduces_a_list(words: str, question: str) -> bool:
    """Tell "The four steps are:" from the label in "Chilled goods: 4°C"."""
    asked = set(subject_terms(question))
    restates_question = len(asked & set(terms(words))) >= len(asked) / 2
    return restates_question or bool(_ANNOUNCES_A_LIST.search(words))


def _clauses(sentence: str, question: str) -> list[str]:
    """Split a sentence into the clauses that each state something of their own."""
    clauses: list[str] = []
    start = 0
    pieces = _CLAUSE_BREAK.split(sentence)
    for gap in _CLAUSE_BREAK.finditer(sentence):
        before, after = sentence[start : gap.start()].strip(), sentence[gap.end() :]
        last_part = _CLAUSE_BREAK.split(before)[-1]
        is_open = _LEADS_INTO_NEXT.search(_CONJUNCTION.sub("", last_part)) or STEP_OPENER.fullmatch(
            last_part + ","
        )
        is_in_brackets = len(re.findall("[(（]", before)) > len(re.findall("[)）]", before))
        only_echoes = set(subject_terms(before)) <= set(terms(question))
        # In "Doors, gates and hatches are kept shut", the comma is inside the subject.
        is_in_subject = before.isascii() and len(before.split()) <= 2 < len(pieces[-1].split()) - 2
        is_unfinished = is_open or is_in_brackets or only_echoes or is_in_subject
        if not is_unfinished and not _DEPENDS_ON_PREVIOUS.match(after):
            clauses.append(before)
            start = gap.end()
    clauses.append(sentence[start:])
    return [_CONJUNCTION.sub("", clause.strip()) for clause in clauses if squeeze(clause)]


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


def _at_most(count: int, points: list[Point], reference: str) -> list[Point]:
    """Join neighbouring points until there are few enough to judge."""
    if len(points) <= count:
        return points
    step = -(-len(points) // count)
    separator = language_of(reference).list_separator
    groups = [points[start : start + step] for start in range(0, len(points), step)]
    return [
        Point(separator.join(each.text for each in group), 1, group[0].lead_in) for group in groups
    ]
