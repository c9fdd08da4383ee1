"""Moodle XML, as Moodle's question bank exports it."""

import re
from html import escape
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from pydantic import ValidationError

from ragq.errors import BadRequest, Unreadable
from ragq.language import message
from ragq.questions import cloze
from ragq.questions.exports.moodle import ORIGINAL_TAG, question_element
from ragq.questions.imports.records import Imported
from ragq.questions.moodle import MoodleAnswer, MoodleQuestion, as_text, xml_safe
from ragq.questions.question import NewQuestion, Question
from ragq.questions.registry import CONTENT_TYPES
from ragq.readers.text import decode

_BLANK_READERS = {
    "cloze": cloze.read_cloze,
    "multianswer": cloze.read_cloze,
    "shortanswer": cloze.read_short_answer,
    "numerical": cloze.read_short_answer,
}
_DEFAULT_MARKS = 1


def read_quiz(data: bytes) -> Imported:
    try:
        quiz = ElementTree.fromstring(xml_safe(decode(data)).strip())
    except ElementTree.ParseError as error:
        raise Unreadable(message("import_xml_damaged", reason=str(error))) from error
    if quiz.tag != "quiz":
        raise Unreadable(message("import_not_moodle"))
    elements = quiz.findall("question")
    imported = Imported(title=_title(elements))
    questions = [element for element in elements if element.get("type") != "category"]
    for number, element in enumerate(questions, 1):
        with imported.reading(number, element.findtext("name/text", "")) as notes:
            imported.questions.append(_our_own(element) or _from_moodle(element, notes))
    return imported


def _title(elements: list[Element]) -> str:
    """Give the name of the category, if all the questions are in one. Its path comes before them."""
    category, used = "", set()
    for element in elements:
        if element.get("type") == "category":
            category = element.findtext("category/text", "").strip()
        else:
            used.add(category)
    # A slash within a category's name is written twice.
    return re.split("(?<!/)/(?!/)", used.pop())[-1].replace("//", "/") if len(used) == 1 else ""


def _our_own(element: Element) -> Question | None:
    """Give the original of a question that ragq exported, unless it has been edited since."""
    try:
        original = Question.model_validate_json(element.findtext(ORIGINAL_TAG, ""))
        content = original.content.as_given().model_dump()
        checked = NewQuestion.model_validate(dict(original) | {"content": content}).checked(
            original.source_trace
        )
    except (ValidationError, BadRequest):
        return None
    return checked if _outline(question_element(original)) == _outline(element) else None


def _outline(element: Element) -> list[tuple[object, ...]]:
    """List what an element says to Moodle, without the spaces that saving a file may change."""
    parts = (each for each in element.iter() if each.tag != ORIGINAL_TAG)
    return [(each.tag, each.attrib, (each.text or "").split()) for each in parts]


def _from_moodle(element: Element, notes: list[str]) -> Question:
    if element.findtext("hidden", "").strip() == "1":
        raise BadRequest(message("import_hidden"))
    question = _described(element)
    marks = _number(element.findtext("defaultgrade"))
    if read_blanks := _BLANK_READERS.get(question.kind):
        blanks = read_blanks(question)
        question, marks = blanks.question, blanks.marks if marks is None else marks
        notes += blanks.notes
    elif question.is_set("single") and any(0 < each.percent < 100 for each in question.answers):
        notes.append(message("import_partial_credit"))
    for type_name, content_type in CONTENT_TYPES.items():
        if content := content_type.from_moodle(question):
            content.explanation = as_text(_html(element.find("generalfeedback")), needs_media=False)
            max_score = _DEFAULT_MARKS if marks is None else marks
            return NewQuestion(
                question_type=type_name, content=content, max_score=max_score
            ).checked()
    raise BadRequest(message("import_kind_unknown", kind=question.kind))


def _described(element: Element) -> MoodleQuestion:
    kind = element.get("type", "")
    stem_html = _html(element.find("questiontext"))
    if element.findtext("image", "").strip():  # how old versions attach a picture
        stem_html += "<img>"
    # Many teachers keep an essay's model answer in its general feedback.
    for_graders = (_html(element.find(tag)) for tag in ("graderinfo", "generalfeedback"))
    return MoodleQuestion(
        kind,
        stem_html,
        settings={child.tag: (child.text or "").strip() for child in element},
        answers=[
            _answer(each, is_html=kind == "multichoice") for each in element.findall("answer")
        ],
        grader_html=next((html for html in for_graders if as_text(html, needs_media=False)), ""),
    )


def _answer(element: Element, *, is_html: bool) -> MoodleAnswer:
    text = _html(element) if is_html else element.findtext("text", "")
    if tolerance := element.findtext("tolerance", "").strip():
        text += f":{tolerance}"  # as a cloze question writes it
    return MoodleAnswer(text, _number(element.get("fraction")) or 0, is_html)


def _html(element: Element | None) -> str:
    """Give an element's text as HTML, whichever of Moodle's formats it is in."""
    if element is None or (text_element := element.find("text")) is None:
        return ""
    text, format_ = "".join(text_element.itertext()).strip(), element.get("format", "html")
    if format_ in ("plain_text", "markdown"):
        text = escape(text, quote=False)
    return text if format_ == "html" else text.replace("\n", "<br>")


def _number(text: str | None) -> float | None:
    if text is None or not text.strip():
        return None
    try:
        return float(text.replace(",", "."))
    except ValueError as error:
        raise BadRequest(message("import_not_a_number", text=text)) from error
