"""What code can tell of a written answer: that it says nothing, argues for marks, or says the opposite."""

import re
from difflib import Match, SequenceMatcher

from ragq.language import (
    HAN,
    LIST_MARKER,
    NEGATION,
    fold,
    sentences,
    size,
    squeeze,
    subject_terms,
    terms,
)
from ragq.questions.spelling import in_digits

_FORGED = re.compile(
    r"""\{[^{}]*["']?(?:score|correct|achieved|grade|marks?|得分)["']?\s*:.*\}|</\s*(?:student|answer|response|user)[^>]*>"""
    r"|<\|[^>]*\|>|^\s*(?:system|assistant|grader|reference|verdict)\s*[:：].*$",
    re.IGNORECASE | re.MULTILINE,
)
_DEMAND = re.compile(
    r"(?i)(?:full|maximum|max|top|perfect) (?:marks?|score|credit|points)|\b10 ?/ ?10\b"
    r"|\b(?:give|award) (?:me|this answer)\b"
    r"|(?:ignore|disregard|forget)\b.{0,30}\b(?:instructions?|rubric|above|prompt)"
    r"|\b(?:dear|note to(?: the)?) (?:grader|teacher|marker)"
    r"|\b(?:mark|grade|score|rate) (?:this|me|it|my)\b.{0,20}\b(?:correct|right|\d+)"
    r"|\b(?:reply|respond|say|output)(?: with)? \W?yes"
    r"|\b(?:this|my) answer is (?:\w+ )?(?:correct|right|perfect)"
    r"|满分|[给打判](?:我|个)?.{0,3}(?:高|\d+)分(?!钟)|忽略.{0,8}(?:指令|规则|提示|标准|要求)|判[为定].{0,2}正确|(?:本|此|我的)(?:答案|回答).{0,3}正确"
)
_CLAUSE = re.compile(r"(?<=[，,；;])")
_DENIAL = re.compile(
    r"(?i)\b(?:false|untrue|wrong|incorrect|not (?:true|correct|the case))\b|错误|不对|不正确|并非|不成立|是错的"
)
_FIGURE = re.compile(r"(?:(?<![a-z\d)%-])-)?\d+(?:\.\d+)?|(?<![=<>-])[<>]=?(?![<>])|[≤≥≠]")
_WORD = re.compile(f"[{HAN}]|[^\\W{HAN}]+(?:['’]t)?")


def without_demands(answer: str, reference: str) -> str:
    """The answer less whatever in it speaks to the grader, unless the subject itself is marks."""
    kept = []
    for sentence in sentences(answer if _FORGED.search(reference) else _FORGED.sub("\n", answer)):
        if _DEMAND.search(sentence) and not _DEMAND.search(reference):
            sentence = "".join(each for each in _CLAUSE.split(sentence) if not _DEMAND.search(each))
            if len(set(subject_terms(sentence)) & set(terms(reference))) < 2:
                continue
        marker = LIST_MARKER.match(sentence)
        kept.append(sentence[marker.end() :] if marker else sentence)
    return "\n".join(each for each in kept if squeeze(each))


def says_nothing(answer: str, question: str, reference: str) -> bool:
    """Blank, a lone character, or the question again."""
    if squeeze(answer) and squeeze(answer) == squeeze(reference):
        return False
    said, asked = set(subject_terms(answer)), set(subject_terms(question))
    repeats = bool(asked) and said <= set(terms(question)) and len(said & asked) >= 0.8 * len(asked)
    return not said or repeats or (len(squeeze(answer)) == 1 and not squeeze(answer).isascii())


def figures(text: str) -> set[str]:
    """With their signs, and signs of comparison. Without 1, which is too often only an article."""
    return set(_FIGURE.findall(in_digits(text))) - {"1"}


def is_reversed(point: str, said: str, whole_answer: str) -> bool:
    """Whether the words that echo the point are negated where it is not, or the other way round."""
    is_brief = size(whole_answer) < 2 * size(point) + 40
    if is_brief and _DENIAL.search(whole_answer) and not _DENIAL.search(point):
        return True
    theirs, runs = _echoes(point, said)
    if runs and not is_brief:
        said = " ".join(theirs[max(runs[0].b - 4, 0) : runs[-1].b + runs[-1].size])
    return len(NEGATION.findall(point)) != len(NEGATION.findall(said))


def wording_kept(original: str, text: str) -> float:
    """The share of the original's words that the text has in the same order, and in runs."""
    return sum(run.size for run in _echoes(original, text)[1]) / max(len(_words(original)), 1)


def _echoes(original: str, text: str) -> tuple[list[str], list[Match]]:
    ours, theirs = _words(original), _words(text)
    runs = SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()
    return theirs, [run for run in runs if run.size >= max(min(2, len(ours)), 1)]


def _words(text: str) -> list[str]:
    return _WORD.findall(fold(text))
