"""Moodle's ways to ask for typed blanks: short-answer, numerical and cloze questions.

A cloze question holds its answers in its text, as `{2:SHORTANSWER:=red~=crimson}`. Its marks are the
sum of its blanks' weights, which must be whole numbers.
"""

import re
from dataclasses import dataclass, replace
from html import unescape

from ragq.errors import BadRequest
from ragq.language import message
from ragq.questions.moodle import MoodleAnswer, MoodleQuestion, xml_safe

_BLANK = re.compile("_{3,}")
_INLINE_BOX = "_____"
"""Moodle puts a short-answer question's box where its text has this."""
_EMBEDDED = re.compile(r"\{(\d{0,4}):([A-Z_]{2,20}):((?:\\\}|[^}]){1,4000}+)\}")
_ALTERNATIVE = re.compile(r"(=|%-?\d+(?:[.,]\d*)?%)?(.*?)(?:(?<![\\&])(?<!&amp;)#.*)?", re.DOTALL)
_SHORT_ANSWER = {"SHORTANSWER", "SA", "MW"}
_CASE_SENSITIVE = {"SHORTANSWER_C", "SAC", "MWC"}
_NUMERICAL = {"NUMERICAL", "NM"}
_WILDCARD = re.compile(r"(?<!\\)\*")
# Moodle undoes a backslash only before } and #, so the other special characters become entities.
_ESCAPES = str.maketrans(
    {"}": r"\}", "#": r"\#", "*": r"\*", "~": "&#126;", "\\": "&#92;", "&": "&#38;"}
    | {"<": "&lt;", ">": "&gt;"}
)


@dataclass(frozen=True)
class Blanks:
    """A question whose blanks have been read."""

    question: MoodleQuestion
    marks: float | None
    """The sum of a cloze question's weights."""
    notes: list[str]


def with_blanks_written(question: MoodleQuestion, marks: float) -> MoodleQuestion:
    """Write a question's blanks in the form that keeps its marks, where Moodle has one."""
    weight = marks / len(question.blanks)
    if len(question.blanks) == 1 and not (weight.is_integer() and weight > 0):
        answers = [
            MoodleAnswer(xml_safe(text).replace("*", r"\*"), 100, is_html=False)
            for text in question.blanks[0]
        ]
        stem = _BLANK.sub(_INLINE_BOX, question.stem_html)
        return MoodleQuestion("shortanswer", stem, {"usecase": "0"}, answers)
    pieces = _BLANK.split(question.stem_html, maxsplit=len(question.blanks))
    html = pieces[0]
    for number, accepted in enumerate(question.blanks, 1):
        spellings = "~".join("=" + xml_safe(text).translate(_ESCAPES) for text in accepted)
        # Rounding the running total keeps the sum right when the marks do not divide evenly.
        whole_weight = max(1, round(number * weight) - round((number - 1) * weight))
        html += f"{{{whole_weight}:SHORTANSWER:{spellings}}}" + "".join(pieces[number : number + 1])
    return MoodleQuestion("cloze", html)


def read_cloze(question: MoodleQuestion) -> Blanks:
    """Take the embedded answers out of a cloze question's text."""
    notes: list[str] = []
    blanks, weights = [], []
    for weight, kind, alternatives in _EMBEDDED.findall(question.stem_html):
        if kind not in _SHORT_ANSWER | _CASE_SENSITIVE | _NUMERICAL:
            raise BadRequest(message("import_cloze_choices"))
        if kind in _CASE_SENSITIVE:
            notes.append(message("import_case_ignored"))
        answers = [_alternative(text) for text in re.split(r"(?<!\\)~", alternatives) if text]
        if kind in _NUMERICAL:
            answers = [_exact_number(answer) for answer in answers]
        blanks.append(_accepted(answers, notes))
        weights.append(int(weight or 1))
    if not blanks:
        raise BadRequest(message("import_cloze_empty"))
    if len(set(weights)) > 1:
        notes.append(message("import_weights_evened"))
    stem = _EMBEDDED.sub("___", question.stem_html)
    return Blanks(replace(question, stem_html=stem, blanks=blanks), sum(weights), notes)


def read_short_answer(question: MoodleQuestion) -> Blanks:
    """Make a short-answer or numerical question one with a single blank."""
    notes: list[str] = []
    if question.settings.get("usecase") == "1":
        notes.append(message("import_case_ignored"))
    answers = question.answers
    if question.kind == "numerical":
        answers = [_exact_number(answer) for answer in answers]
    stem, count = _BLANK.subn("___", question.stem_html)
    if count != 1:
        stem = _BLANK.sub("…", question.stem_html) + " ___"
    return Blanks(
        replace(question, stem_html=stem, blanks=[_accepted(answers, notes)]), None, notes
    )


def _alternative(text: str) -> MoodleAnswer:
    """Read `=red`, `%50%pink` or `blue#That is the sky`."""
    found = _ALTERNATIVE.fullmatch(text)
    assert found, "the pattern matches any text"
    prefix, answer = found[1] or "%0%", found[2]
    percent = 100 if prefix == "=" else float(prefix.strip("%").replace(",", "."))
    return MoodleAnswer(unescape(re.sub(r"\\([}#~])", r"\1", answer)), percent, is_html=False)


def _exact_number(answer: MoodleAnswer) -> MoodleAnswer:
    """Read `12` or `12:0`. With a tolerance, right answers would be marked wrong here."""
    number, _, tolerance = answer.text.partition(":")
    if answer.percent >= 100 and tolerance.strip("0., "):
        raise BadRequest(message("import_tolerance", tolerance=tolerance))
    return replace(answer, text=number)


def _accepted(answers: list[MoodleAnswer], notes: list[str]) -> list[str]:
    """Give the texts that earn full marks, and note what else earned any."""
    if any(0 < answer.percent < 100 for answer in answers):
        notes.append(message("import_partial_credit"))
    right = [answer.text.strip() for answer in answers if answer.percent >= 100]
    patterns = [text for text in right if _WILDCARD.search(text)]
    if patterns == right and right:
        raise BadRequest(message("import_wildcard", pattern=patterns[0]))
    notes += [message("import_wildcard", pattern=pattern) for pattern in patterns]
    return [text.replace(r"\*", "*") for text in right if text not in patterns]
