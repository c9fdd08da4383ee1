"""Moodle XML."""

import json
from collections.abc import Sequence
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from ragq.questions.moodle import as_html
from ragq.questions.question import Question

ORIGINAL_TAG = "ragq"
"""Holds the whole question, with what Moodle has no place for. Moodle passes over it."""


def moodle_quiz(questions: Sequence[Question]) -> bytes:
    quiz = Element("quiz")
    quiz.extend(map(question_element, questions))
    ElementTree.indent(quiz)
    return bytes(ElementTree.tostring(quiz, encoding="UTF-8", xml_declaration=True))


def question_element(question: Question) -> Element:
    described = question.content.for_moodle(question.max_score)
    element = Element("question", type=described.kind)
    _add_text(element, "name", question.question_id)
    _add_text(element, "questiontext", described.stem_html, format="html")
    _add_text(element, "generalfeedback", as_html(question.content.explanation), format="html")
    SubElement(element, "defaultgrade").text = f"{question.max_score:.7f}".rstrip("0").rstrip(".")
    for name, value in described.settings.items():
        SubElement(element, name).text = value
    if described.grader_html:
        _add_text(element, "graderinfo", described.grader_html, format="html")
    for answer in described.answers:
        # Moodle matches a fraction against its own list, which has five decimals.
        attributes = {"fraction": f"{round(answer.percent, 5):.7g}"}
        if answer.is_html:
            attributes["format"] = "html"
        _add_text(element, "answer", answer.text, **attributes)
    SubElement(element, ORIGINAL_TAG).text = json.dumps(
        question.model_dump(exclude={"source_changed"})
    )
    return element


def _add_text(parent: Element, tag: str, text: str, **attributes: str) -> None:
    SubElement(SubElement(parent, tag, attributes), "text").text = text
