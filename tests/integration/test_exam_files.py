"""Exams put together by hand, and their way out to Excel and Moodle and back."""

import re
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ragq.errors import BadRequest, Unreadable
from ragq.language.translatable import for_reader
from ragq.operations.access import LOCAL_ADMIN as ADMIN
from ragq.operations.access import Caller, Role
from ragq.operations.exam_editing import Additions, ExamChange, ImportFields, NewExam, QuestionQuery
from ragq.questions import NewQuestion, SourceTrace, exports
from ragq.questions.imports import read_questions
from ragq.questions.imports.moodle import read_quiz
from tests.support.sitting import QUESTIONS, choice, incoming, opened_app, plain

TRACE = SourceTrace(
    document_name="a.pdf",
    chunk_ids=["c"],
    page_numbers=[2],
    sources=[{"chunk_id": "c", "path": "hr/a.pdf", "page": 2, "section": "", "snippet": "x  y"}],
)
POINTS = {
    "scoring_points": [{"point": "See [1]", "weight": 1.5}, {"point": "a\nb"}],
    "keywords": ["a, b"],
}
AWKWARD = [
    *QUESTIONS,
    choice("single_choice", "=1+1 <b>&amp;\n\n    {1:SA:=x}", "B", "007", "two\nB. lines", "A. x"),
    choice("multiple_choice", "哪些对？", ["B"], "1/2", "TRUE", "以上都不对", marks=0.25),
    plain("true_false", "冰会下沉。", False, 1.3333333),
    plain(
        "fill_blank",
        "Write _____.",
        [["a|b", "3~5", "C#", "{x}", "2*3", "R&", "C:\\", "a, b; c"]],
        1.5,
    ),
    plain(
        "fill_blank",
        "___ < ___",
        [["1,000", "一千"], ["3~5", "C#", "x}", "2*3", "R&", "C:\\"]],
        2.5,
    ),
    plain("subjective", "Why?", "First.\n\nSecond.", 7.5, data=POINTS, explanation="Because."),
]


@pytest.fixture
def app(tmp_path):
    return opened_app(tmp_path)


def checked(questions):
    return [NewQuestion.model_validate(each).checked(TRACE) for each in questions]


def through_moodle(questions):
    """Read our export as Moodle would hand it back, without the part that only ragq reads."""
    found = read_quiz(re.sub(rb"<ragq>.*?</ragq>", b"", exports.moodle_quiz(questions)))
    assert found.skipped == []
    return found.questions


def essentials(question):
    content = question.content
    stem = re.sub("_{3,}", "___", content.stem)
    return (
        question.question_type,
        question.max_score,
        stem,
        content.options,
        content.answer,
        content.explanation,
    )


@pytest.mark.parametrize(
    ("name", "write"), [("q.xlsx", exports.question_sheet), ("q.xml", exports.moodle_quiz)]
)
def test_what_we_export_we_import_unchanged(app, tmp_path, name, write):
    questions = checked(AWKWARD)
    questions[0].content.data.keep_order, questions[1].difficulty = True, 5
    (tmp_path / name).write_bytes(write(questions))
    found = read_questions(tmp_path / name, app.limits)
    assert found.skipped == []
    assert [each.model_dump() for each in found.questions] == [
        each.model_dump() for each in questions
    ]


def test_moodle_itself_gets_the_marks_and_every_spelling():
    questions = checked(AWKWARD)
    assert list(map(essentials, through_moodle(questions))) == list(map(essentials, questions))
    quiz = ElementTree.fromstring(exports.moodle_quiz(questions))
    # A cloze question's marks must be whole, so one blank that is worth 1.5 takes another form.
    assert (quiz[8].get("type"), quiz[8].findtext("defaultgrade")) == ("shortanswer", "1.5")
    assert re.findall(r"\{(\d):", quiz[3].findtext("questiontext/text")) == ["2", "1"]
    assert "\\~" not in quiz[9].findtext("questiontext/text")  # Moodle would keep the backslash


WORDS = st.text("ab 中<>&#;{}~=%*\\|,.\"'", min_size=1, max_size=8).map(
    lambda text: f"x{text}".strip()
)


@settings(max_examples=60)
@given(WORDS, st.lists(st.lists(WORDS, min_size=1, max_size=3), min_size=1, max_size=3))
def test_any_blanks_survive_moodles_syntax(stem, blanks):
    questions = checked([plain("fill_blank", f"{stem} ___" * len(blanks), blanks, 6)])
    assert essentials(through_moodle(questions)[0]) == essentials(questions[0])


def test_an_edit_of_our_xml_wins_over_the_original_in_it():
    xml = exports.moodle_quiz(checked(QUESTIONS[:1])).replace(b"<text>red<", b"<text>crimson<")
    assert read_quiz(xml).questions[0].content.right_texts == ["crimson"]


def moodle(kind, stem, *answers, more="", marks="<defaultgrade>1.5000000</defaultgrade>"):
    listed = "".join(
        f'<answer fraction="{percent}" format="html"><text><![CDATA[{text}]]></text>{"".join(rest)}'
        '<feedback format="html"><text>Feedback.</text></feedback></answer>'
        for percent, text, *rest in answers
    )
    return f"""<!-- question: 1  --><question type="{kind}"><name><text>{kind}</text></name>
        <questiontext format="html"><text><![CDATA[{stem}]]></text></questiontext>
        <generalfeedback format="html"><text></text></generalfeedback>{marks}
        <penalty>0.3333333</penalty><hidden>0</hidden><idnumber></idnumber>{more}{listed}</question>"""


def test_a_moodle_question_bank(app):
    single = "<single>true</single><shuffleanswers>false</shuffleanswers>"
    grader = '<graderinfo format="html"><text><![CDATA[<ul><li>Stop.</li><li>Tell.</li></ul>]]></text></graderinfo>'
    bank = [
        '<question type="category"><category><text>$course$/top</text></category></question>',
        '<question type="category"><category><text>$course$/top/Health//Safety</text></category></question>',
        moodle(
            "multichoice",
            '<p dir="ltr">Area in m<sup>2</sup>,&nbsp;<b>roughly</b>?<br></p>\n<p>Pick.</p>',
            (50, "<p>3</p>"),
            (100, "<p>4 &lt; 5</p>"),
            more=single,
        ),
        moodle(
            "multichoice",
            "Metals?",
            (50, "iron"),
            (-100, "oak"),
            (50, "tin"),
            more="<single>false</single>",
        ),
        moodle("truefalse", "Ice sinks.", (0, "true"), (100, "false")),
        moodle("shortanswer", "Which colour?", (100, "grey"), (100, "gray"), (0, "*")),
        moodle("numerical", "Days: _______", (100, "7", "<tolerance>0</tolerance>")),
        moodle("cloze", "<p>{2:SA:=a#Yes~%100%b~c#No} and {:NM:=3:0}</p>", marks=""),
        moodle("essay", "Why?", more=grader),
        moodle("essay", "Why not?"),
        moodle("numerical", "Pi?", (100, "3.14", "<tolerance>0.01</tolerance>")),
        moodle("truefalse", '<img src="@@PLUGINFILE@@/a.png"> Is it?', (100, "true"), (0, "false")),
        moodle("cloze", "{1:MC:=a~b}", marks=""),
        moodle("matching", "Match."),
    ]
    xml = f'<?xml version="1.0" encoding="UTF-8"?>\n<quiz>{"".join(bank)}</quiz>'
    exam = app.exam_editing.import_file(ADMIN, incoming("bank.xml", xml), ImportFields())
    assert exam.title == "Health/Safety"
    assert [
        (each.max_score, each.content.stem, each.content.answer) for each in exam.questions
    ] == [
        (1.5, "Area in m², roughly?\nPick.", "B"),
        (1.5, "Metals?", ["A", "C"]),
        (1.5, "Ice sinks.", False),
        (1.5, "Which colour? ___", [["grey", "gray"]]),
        (1.5, "Days: ___", [["7"]]),
        (3, "___ and ___", [["a", "b"], ["3"]]),
        (1.5, "Why?", "- Stop.\n- Tell."),
    ]
    assert (
        exam.questions[0].content.right_texts == ["4 < 5"]
        and not exam.questions[0].content.may_shuffle
    )
    causes = ["model answer", "tolerance", "picture", "embeds a choice", "matching"]
    assert all(cause in each.reason for cause, each in zip(causes, exam.skipped, strict=True))
    assert [each.number for each in exam.notes] == [1, 6]
    with pytest.raises(Unreadable, match="not well-formed"):
        read_quiz(xml[:-20].encode())


def test_a_sheet_as_a_trainer_types_it(app, tmp_path):
    (file := tmp_path / "q.csv").write_text(
        "安全题库\n题型,题干,选项A,选项B,选项C,选项,正确答案,分值\n"
        "单选,哪个？,甲,乙,,,ｂ,2分\n"
        '多选题,哪些？,,,,A、甲 B、乙 C、丙,"A,C","1,5"\n'
        "判断,对吗？,,,,,√,\n"
        "填空,___和___,,,,,甲|一；乙,4\n"
        "单选,哪个？,甲,乙,,,D,2\n"
        '单选,哪个？,甲,乙,,,A,"1,000"\n'
    )
    found = read_questions(file, app.limits)
    keys = [(each.content.answer, each.max_score) for each in found.questions]
    assert keys == [("B", 2), (["A", "C"], 1.5), (True, 2), ([["甲", "一"], ["乙"]], 4)]
    assert [each.number for each in found.skipped] == [7, 8]


def test_a_sheet_may_call_the_types_what_people_call_them_and_is_told_of_rows_with_none(app):
    sheet = "题型,题干,答案\n问答题,Why?,So.\nFill in the blank,A ___.,b\n,Untyped,x\nTotal,,2"
    exam = app.exam_editing.import_file(ADMIN, incoming("q.csv", sheet), ImportFields())
    assert [each.question_type for each in exam.questions] == ["subjective", "fill_blank"]
    untyped, total = exam.model_dump(context=for_reader("zh"))["skipped"]
    assert "没有题型" in untyped["reason"] and "没有题干" in total["reason"]


def test_an_import_keeps_no_source_that_its_editor_may_not_read(app):
    xml = exports.moodle_quiz(checked(QUESTIONS[:1]))
    for collections, sources in ((["sales"], []), (["sales", "hr"], TRACE.sources)):
        editor = Caller("e", Role.EDITOR, collections)
        exam = app.exam_editing.import_file(
            editor, incoming("q.xml", xml), ImportFields(collections=["sales"])
        )
        assert (exam.questions[0].source_trace.sources, exam.collections) == (
            sources,
            sorted(collections),
        )


def test_writing_finding_copying_and_reordering(app):
    editing = app.exam_editing
    with pytest.raises(BadRequest, match=r"Question 2: .*2 blanks"):
        editing.create(
            ADMIN,
            NewExam(title="t", questions=[QUESTIONS[0], plain("fill_blank", "___ ___", "a", 1)]),
        )
    source = editing.create(ADMIN, NewExam(title="Bank", collections=["hr"], questions=QUESTIONS))
    (found,) = editing.search(ADMIN, QuestionQuery(q="ＭＯＮＤＡＹ week")).questions
    assert editing.search(ADMIN, QuestionQuery(q="bank", question_type="true_false")).total == 1

    exam = editing.create(ADMIN, NewExam(title="t", collections=["sales"], questions=QUESTIONS[:1]))
    exam = editing.add_questions(ADMIN, exam.exam_id, Additions(copy=[found.question_id]))
    assert exam.collections == ["hr", "sales"] and exam.questions[1].content == found.content
    ids = [each.question_id for each in exam.questions]
    with pytest.raises(BadRequest, match="each of the exam's 2"):
        editing.change(ADMIN, exam.exam_id, ExamChange(order=[ids[0], found.question_id]))
    exam = editing.change(ADMIN, exam.exam_id, ExamChange(title="Final", order=ids[::-1]))
    assert (exam.title, [each.question_id for each in exam.questions]) == ("Final", ids[::-1])
    assert app.exams.get_checked(ADMIN, source.exam_id) == source
    with pytest.raises(BadRequest, match="not generated"):
        app.exams.regenerate_question(ADMIN, exam.exam_id, ids[0])


@pytest.mark.parametrize(
    ("text", "may_shuffle"),
    [
        ("All of the above.", False),
        ("Both A and C", False),
        ("以上均不对", False),
        ("AB都对", False),
        ("A、B", False),
        ("3年以上", True),
        ("A band", True),
    ],
)
def test_options_stay_in_order_when_one_names_the_others(text, may_shuffle):
    (question,) = checked([choice("single_choice", "Which?", "A", "x", "y", text)])
    assert question.content.may_shuffle == may_shuffle


def test_a_dropped_questions_id_is_never_given_to_another(app):
    exam = app.exam_editing.create(ADMIN, NewExam(title="t", questions=QUESTIONS[:1]))
    ids = [exam.questions[0].question_id]
    for _ in range(2):
        app.exams.drop_question(ADMIN, exam.exam_id, ids[-1])
        exam = app.exam_editing.add_questions(
            ADMIN, exam.exam_id, Additions(questions=QUESTIONS[:1])
        )
        ids.append(exam.questions[0].question_id)
    assert len(set(ids)) == 3
