import io
import re
import subprocess
import sys
from xml.etree import ElementTree

import docx
import openpyxl
import pytest
from pydantic import ValidationError

from ragq.errors import BadRequest
from ragq.questions import QUESTION_TYPES, Question, QuestionChange, exports


def options(*texts, keys="ABCD"):
    return {"options": [{"key": k, "content": text} for k, text in zip(keys, texts, strict=False)]}


COLOURS = options("red", "blue", "green", "grey")
CONTENTS = {
    "single_choice": {"stem": "Which colour is a stop sign?", "data": COLOURS, "answer": "A"},
    "multiple_choice": {"stem": "Which are on a screen?", "data": COLOURS, "answer": list("ABC")},
    "true_false": {"stem": "A stop sign is blue.", "data": None, "answer": False},
    "fill_blank": {"stem": "A stop sign is ___.", "data": {"blank_count": 1}, "answer": [["red"]]},
    "subjective": {
        "stem": "Describe a stop sign.",
        "data": {"scoring_points": [{"point": "It is red.", "weight": 1.0}]},
        "answer": "It is red.",
    },
}


def stored(type_name):
    return {
        "question_id": "q",
        "question_type": type_name,
        "difficulty": 1,
        "max_score": 4.0,
        "content": CONTENTS[type_name] | {"explanation": "Signs are red."},
        "source_trace": {"document_name": "a", "chunk_ids": [], "page_numbers": [], "sources": []},
        "source_changed": False,
    }


def edited(type_name, **content):
    question = Question.model_validate(stored(type_name))
    return question.edited(QuestionChange(content=content)).content


@pytest.mark.parametrize("type_name", QUESTION_TYPES)
def test_a_question_is_stored_as_it_was_loaded_and_shown_without_its_key(type_name):
    question = Question.model_validate(stored(type_name))
    question.content.check()
    assert question.content.type_name == type_name
    assert question.model_dump() == stored(type_name)
    assert Question.model_validate_json(question.model_dump_json()) == question
    assert not re.search("answer|Signs are red|It is red", question.for_student().model_dump_json())


def test_a_key_of_another_type_does_not_load():
    with pytest.raises(ValidationError):
        Question.model_validate(stored("multiple_choice") | {"question_type": "single_choice"})


@pytest.mark.parametrize(
    ("type_name", "change", "cause"),
    [
        ("single_choice", {"answer": "E"}, "no usable key"),
        ("single_choice", {"answer": "AB"}, "no usable key"),
        ("single_choice", {"data": options("red")}, "two or more"),
        ("single_choice", {"data": options("red", "blue", keys="AA")}, "its own key"),
        ("single_choice", {"data": options("red", " red")}, "its own text"),
        ("multiple_choice", {"data": options("red", "blue")}, "no usable key"),
        ("true_false", {"stem": " "}, "needs some text"),
        ("fill_blank", {"answer": [["red"], ["round"]]}, "1 blanks and the key has 2"),
        ("fill_blank", {"stem": "It is ___ and ___."}, "2 blanks and the key has 1"),
    ],
)
def test_an_invalid_edit_is_refused(type_name, change, cause):
    with pytest.raises(BadRequest, match=cause):
        edited(type_name, **change)


@pytest.mark.parametrize(
    ("type_name", "change", "explanation"),
    [
        ("single_choice", {"stem": "What colour is it?", "answer": "ａ"}, "Signs are red."),
        ("single_choice", {"data": options("red", "pink")}, "Signs are red."),
        ("single_choice", {"data": options("pink", "red")}, ""),
        ("single_choice", {"answer": "B", "explanation": "Signs are red."}, ""),
        ("single_choice", {"answer": "B", "explanation": "Now blue."}, "Now blue."),
        ("true_false", {"answer": "对"}, ""),
    ],
)
def test_an_explanation_lasts_only_as_long_as_its_key(type_name, change, explanation):
    assert edited(type_name, **change).explanation == explanation


def test_an_edit_brings_the_data_up_to_date():
    assert edited("subjective", answer="It has eight sides.").data is None
    assert edited("subjective", stem="Describe it.").data.scoring_points
    content = edited("fill_blank", stem="It is ___ and ___.", answer=["red", "flat"])
    assert (content.answer, content.data.blank_count) == ([["red"], ["flat"]], 2)


def test_exports():
    questions = [Question.model_validate(stored(type_name)) for type_name in QUESTION_TYPES]
    questions[0].content.stem = '=HYPERLINK("x") <b>\x0b'

    paper, key = (
        "\n".join(each.text for each in docx.Document(io.BytesIO(write("T", questions))).paragraphs)
        for write in (exports.word_paper, exports.word_key)
    )
    assert "Answer:" not in paper and key.count("Answer:") == len(questions)

    cell = openpyxl.load_workbook(io.BytesIO(exports.question_sheet(questions)))["Questions"]["E2"]
    assert cell.data_type == "s" and cell.value.startswith("=HYPERLINK")

    quiz = ElementTree.fromstring(exports.moodle_quiz(questions))
    assert {each.get("type") for each in quiz} == {"multichoice", "truefalse", "cloze", "essay"}
    assert "&lt;b&gt;" in quiz[0].findtext("questiontext/text")
    assert "{4:SHORTANSWER:=red}" in quiz[3].findtext("questiontext/text")
    for node in quiz[:3]:
        percents = [float(each.get("fraction")) for each in node.findall("answer")]
        assert sum(max(percent, 0) for percent in percents) == pytest.approx(100)


def test_the_office_libraries_load_only_when_they_are_used():
    code = "import sys, ragq.questions.exports; print({'docx', 'xlsxwriter'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
