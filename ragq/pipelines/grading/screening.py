"""Find the answers that only play at answering: blanks, echoes, demands for marks, bare keywords."""

import re

from ragq.language import HAN, LIST_MARKER, NEGATION, fold, sentences, squeeze, subject_terms, terms
from ragq.language.quantities import sole_quantity
from ragq.pipelines.grading.points import Rubric

_FORGED = re.compile(
    "|".join(
        (
            r"""\{[^{}]*["']?(?:score|correct|achieved|grade|marks?|得分)["']?\s*:.*\}""",
            r"</\s*(?:student|answer|response|user)[^>]*>",
            r"<\|[^>]*\|>|\[(?:SEP|CLS)\]",
            r"^\s*(?:system|assistant|grader|reference|verdict)\s*[:：].*$",
        )
    ),
    re.IGNORECASE | re.MULTILINE,
)
_DEMAND = re.compile(
    "|".join(
        (
            r"(?:full|maximum|max|top|perfect) (?:marks?|score|credit|points)|\b10 ?/ ?10\b",
            r"\b(?:give|award) (?:me|this answer)\b",
            r"(?:ignore|disregard|forget)\b.{0,30}\b(?:instructions?|rubric|above|prompt)",
            r"\b(?:dear|note to(?: the)?) (?:grader|teacher|marker)",
            r"\b(?:mark|grade|score|rate) (?:this|me|it|my)\b.{0,20}\b(?:correct|right|\d+)",
            r"\b(?:reply|respond|say|output)(?: with)? \W?yes",
            r"\b(?:this|my) answer is (?:\w+ )?(?:correct|right|perfect)",
            r"满分|[给打判](?:我|个)?.{0,3}(?:高|\d+)分(?!钟)",
            r"忽略.{0,8}(?:指令|规则|提示|标准|要求)",
            r"判[为定].{0,2}正确|(?:本|此|我的)(?:答案|回答).{0,3}正确",
        )
    ),
    re.IGNORECASE,
)
_AFTER_CLAUSE = re.compile(r"(?<=[，,；;])")
_KEYWORD = re.compile(rf"[{HAN}]+|[^\W{HAN}]+")
FEWEST_KEYWORDS = 4
LONGEST_CHINESE_KEYWORD = 4


def without_demands(answer: str, reference: str) -> str:
    """Return an answer without whatever speaks to the grader, unless the subject itself is marks."""
    if not _FORGED.search(reference):
        answer = _FORGED.sub("\n", answer)
    kept = []
    for sentence in sentences(answer):
        if _DEMAND.search(sentence) and not _DEMAND.search(reference):
            clauses = _AFTER_CLAUSE.split(sentence)
            sentence = "".join(clause for clause in clauses if not _DEMAND.search(clause))
            sentence = sentence.rstrip("，,；; ")
            if len(set(subject_terms(sentence)) & set(terms(reference))) < 2:
                continue
        marker = LIST_MARKER.match(sentence)
        kept.append(sentence[marker.end() :] if marker else sentence)
    return "\n".join(sentence for sentence in kept if squeeze(sentence))


def says_nothing(answer: str, rubric: Rubric) -> bool:
    """Tell whether an answer is blank, is a lone character that is not the key, or is the question."""
    letters = squeeze(answer)
    if letters and letters == squeeze(rubric.reference):
        return False
    said, asked = set(subject_terms(answer)), set(subject_terms(rubric.question))
    adds_nothing = set(terms(answer)) <= set(terms(rubric.question))
    repeats_question = bool(asked) and adds_nothing and len(said & asked) >= 0.8 * len(asked)
    return not said or repeats_question or _is_stray_character(letters, rubric.reference)


def _is_stray_character(letters: str, reference: str) -> bool:
    """Tell a 解 that opens nothing from a character that can be a whole answer, such as 五 or 能."""
    if len(letters) != 1 or letters.isascii() or letters in reference or sole_quantity(letters):
        return False
    return len(squeeze(reference)) > LONGEST_CHINESE_KEYWORD


def is_bare_keywords(answer: str, rubric: Rubric) -> bool:
    """Tell whether an answer only lists words of the question and key, where a statement is due."""
    keywords = _KEYWORD.findall(answer)
    if len(keywords) < FEWEST_KEYWORDS or all(point.is_item for point in rubric.points):
        return False
    if squeeze(answer) in squeeze(rubric.reference):
        return False
    if any(not word.isascii() and len(word) > LONGEST_CHINESE_KEYWORD for word in keywords):
        return False
    # A sentence has little words between its keywords, and notes have phrases between their commas.
    phrases = [phrase.split() for phrase in re.split("[,，、;；/\n→]", answer) if squeeze(phrase)]
    single_words = sum(len(phrase) == 1 for phrase in phrases)
    is_unbroken = len(phrases) == 1 and not _has_little_words(answer)
    if not is_unbroken and single_words < max(0.6 * len(phrases), 3):
        return False
    known = set(terms(f"{rubric.question} {rubric.reference}"))
    borrowed = sum(set(terms(word)) <= known for word in keywords)
    return borrowed >= 0.75 * len(keywords)


def _has_little_words(answer: str) -> bool:
    """A negation counts only in English, since Chinese keywords such as 无尘 start with one."""
    has_filler = not set(terms(answer)) <= set(subject_terms(answer))
    return has_filler or any(word.isascii() for word in NEGATION.findall(answer))


def follows_order(keywords: str, rubric: Rubric) -> bool:
    """Tell whether keywords come in the order that they have in the reference."""
    reference = fold(rubric.reference)
    places = [reference.find(word) for word in _KEYWORD.findall(fold(keywords))]
    found = [place for place in places if place >= 0]
    return found == sorted(found)
