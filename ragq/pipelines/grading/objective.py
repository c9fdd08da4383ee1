"""Choice, true-or-false and fill-in questions, which need no model."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from ragq.errors import BadRequest
from ragq.language import is_chinese, squeeze
from ragq.pipelines import spelling
from ragq.pipelines.grading.records import Answer, Result, result_of
from ragq.pipelines.questions import Content, QuestionType

_canonical = lru_cache(maxsize=10_000)(spelling.canonical)
_SEPARATORS = (r"[;；\n|]", r"[,，、]", r"\s+")
_UNCLEAR = ("无法识别这个答案，请人工确认。", "This answer cannot be interpreted. Please check it.")


def read_key(type_: QuestionType, content: Content) -> Any:
    """The key in its plain form; an error if the question has no usable one."""
    key = None if spelling.is_blank(content.answer) else _plain_key(type_, content)
    if key is None:
        raise BadRequest(
            f"The question's answer ({content.answer!r}) is no usable key for {type_}."
        )
    return key


def _plain_key(type_: QuestionType, content: Content) -> Any:
    answer = content.answer
    if type_ == "true_false":
        return spelling.truth(answer)
    if type_ == "fill_blank":
        return _accepted_strings(content)
    if type_ == "subjective":
        return "\n".join(map(str, answer)) if isinstance(answer, list) else str(answer)
    chosen = sorted(spelling.letters(answer, content.options) or ())
    if type_ == "multiple_choice":
        return chosen or None
    return chosen[0] if len(chosen) == 1 else None


def _accepted_strings(content: Content) -> list[list[str]] | None:
    blanks = content.answer if isinstance(content.answer, list) else [content.answer]
    count = (content.data and content.data.blank_count) or len(re.findall("_{3,}", content.stem))
    if count == 1 and not any(isinstance(blank, list) for blank in blanks):
        blanks = [blanks]  # alternatives for the one blank
    if any(map(spelling.is_blank, blanks)):
        return None
    return [list(map(str, blank if isinstance(blank, list) else [blank])) for blank in blanks]


def grade(answer: Answer, partial_credit: bool) -> Result:
    content, said = answer.question_content, answer.student_answer
    try:
        key = read_key(answer.question_type, content)
    except BadRequest as error:
        return result_of(answer, None, {"student_answer": said}, str(error))
    share = 0.0 if spelling.is_blank(said) else _SHARE[answer.question_type](content, key, said)
    if answer.question_type == "multiple_choice" and share and share < 1 and not partial_credit:
        share = 0.0
    # The task API's own wording is Chinese: only a question in English changes it.
    chinese = is_chinese(content.stem) or not re.search("[A-Za-z]{2}", content.stem)
    words = ("回答正确", "正确答案: ") if chinese else ("Correct", "Correct answer: ")
    feedback = words[0] if share == 1 else words[1] + shown(key, chinese)
    details = {
        "correct": share == 1,
        "student_answer": said,
        "correct_answer": key,
        "feedback": feedback,
    }
    doubt = share is None and squeeze(str(said))
    return result_of(answer, share or 0.0, details, _UNCLEAR[not chinese] if doubt else None)


def shown(key: Any, chinese: bool) -> str:
    if isinstance(key, bool):
        return (("错", "对") if chinese else ("False", "True"))[key]
    if isinstance(key, list):
        return ", ".join(each[0] if isinstance(each, list) else each for each in key)
    return str(key)


def _choice(content: Content, key: Any, said: Any) -> float | None:
    """Any wrong option forfeits the question."""
    right = set(key) if isinstance(key, list) else {key}
    chosen = spelling.letters(said, content.options)
    return None if chosen is None else len(chosen) / len(right) if chosen <= right else 0.0


def _true_false(content: Content, key: bool, said: Any) -> float | None:
    truth = spelling.truth(said)
    return None if truth is None else float(truth == key)


def _blanks(content: Content, key: list[list[str]], said: Any) -> float | None:
    """Each blank earns its share."""
    if not isinstance(said, list):
        splits = (re.split(separator, str(said).strip()) for separator in _SEPARATORS)
        said = [said] if len(key) == 1 else next((s for s in splits if len(s) == len(key)), [])
    if not 0 < len(said) <= len(key):
        return None
    pairs = zip(said, key, strict=False)
    right = sum(_canonical(str(one)) in map(_canonical, accepted) for one, accepted in pairs)
    return right / len(key)


_SHARE: dict[QuestionType, Callable[[Content, Any, Any], float | None]] = {
    "single_choice": _choice,
    "multiple_choice": _choice,
    "true_false": _true_false,
    "fill_blank": _blanks,
}
