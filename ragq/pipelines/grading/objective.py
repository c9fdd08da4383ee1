"""Mark an answer to a question whose type can be marked by code."""

import re
from collections.abc import Callable

from ragq.errors import BadRequest
from ragq.language import CHINESE, Language, language_of, squeeze
from ragq.pipelines.grading.records import Answer, Result, result_of
from ragq.questions import CONTENT_TYPES, ObjectiveContent, spelling
from ragq.questions.fillings import Filling


def is_objective(answer: Answer) -> bool:
    return issubclass(CONTENT_TYPES[answer.question_type], ObjectiveContent)


def needs_model(answer: Answer) -> bool:
    """Tell whether a blank is filled with other words than the key's, which may be a synonym."""
    try:
        content = CONTENT_TYPES[answer.question_type].read(answer.question_content)
    except BadRequest:
        return False
    assert isinstance(content, ObjectiveContent)
    return any(each.match == "other words" for each in content.fillings(answer.student_answer))


def grade(
    answer: Answer, partial_credit: bool, is_synonym: Callable[[Filling], bool] | None = None
) -> Result:
    """An unusable key fails the mark. An unreadable answer, or a near miss, goes to review."""
    said = answer.student_answer
    try:
        content = CONTENT_TYPES[answer.question_type].read(answer.question_content)
    except BadRequest as error:
        return result_of(answer, None, {"student_answer": said}, str(error))
    assert isinstance(content, ObjectiveContent)

    share: float | None = 0.0
    if not spelling.is_blank(said):
        share = content.share_earned(said, partial_credit=partial_credit)

    language = _feedback_language(content.stem)
    if share == 1:
        feedback = language.message("feedback_right")
    else:
        feedback = language.message("feedback_wrong", key=content.shown_key(language))
    details = {
        "correct": share == 1,
        "student_answer": said,
        "correct_answer": content.answer,
        "feedback": feedback,
    }
    doubt = None
    if share is None and squeeze(str(said)):
        doubt = language.message("answer_unclear")
    for filling in content.fillings(said):
        match = filling.match
        if match == "near" or (match == "other words" and is_synonym and is_synonym(filling)):
            doubt = language.message(
                "answer_near_miss", said=filling.said[:100], key=filling.accepted[0]
            )
    return result_of(answer, share or 0.0, details, doubt)


def _feedback_language(stem: str) -> Language:
    """The task API's own wording is Chinese, so only a stem with English words changes it."""
    return language_of(stem) if re.search("[A-Za-z]{2}", stem) else CHINESE
