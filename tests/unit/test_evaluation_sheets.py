"""Evaluation sets as people type them."""

import openpyxl
import pytest

from ragq.errors import BadRequest, Unreadable
from ragq.language.catalog import translate
from ragq.pipelines.evaluation.compare import compare
from ragq.pipelines.evaluation.documents import KnownDocuments
from ragq.pipelines.evaluation.records import Record
from ragq.pipelines.evaluation.sets import Query, load_set
from tests.support.reading import LIMITS

FILES = ["员工手册.pdf", "Staff Handbook.docx", "Travel, meals.md", "v1.2.md", "v12.md", "a.md"]


def sheet(tmp_path, text, encoding="utf-8"):
    (tmp_path / "set.csv").write_bytes(text.encode(encoding))
    return load_set(tmp_path / "set.csv", LIMITS)


def test_chinese_headings_under_a_title_with_no_ids(tmp_path):
    typed = (
        "三月评测,,,,\n问题（必填）,期望文档,标准答案,类型,备注\n"
        "年假有几天？,员工手册.pdf、a.md,五天,,小王提供\n,,,,\n能带狗吗？,,,无法回答,\n"
    )
    leave, dog = sheet(tmp_path, typed, "gbk")
    assert (leave.query_id, leave.ground_truth) == ("3", "五天")
    assert leave.expected_doc_ids == ["员工手册.pdf", "a.md"]
    assert (dog.query, dog.is_answerable) == ("能带狗吗？", False)


def test_every_worksheet_with_questions_is_read(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Fill in the other tabs."])
    for name in ("HR", "IT"):
        tab = book.create_sheet(name)
        tab.append(["Question", "Document"])
        tab.append([f"Who runs {name}?", "a.md"])
    book.save(tmp_path / "set.xlsx")
    assert [each.query_id for each in load_set(tmp_path / "set.xlsx", LIMITS)] == ["HR 2", "IT 2"]


@pytest.mark.parametrize(
    ("typed", "kind", "named"),
    [
        ("Question,Docments\nWhy?,a", BadRequest, "unknown or repeated: Docments"),
        ("Ask,Documents\nWhy?,a", BadRequest, "headings are: Ask, Documents"),
        ("Question,Documents\nWhy?,a\n,b", BadRequest, "Row 3: query"),
        ("Question,Documents\nWhy?,a\nHow?,a\nIf so, when?,b", Unreadable, "If so"),
    ],
)
def test_a_sheet_that_would_be_misread_is_refused_with_the_cause(tmp_path, typed, kind, named):
    with pytest.raises(kind, match=named):
        sheet(tmp_path, typed)


@pytest.mark.parametrize(
    ("cell", "ids"),
    [
        ("员工手册.pdf；a.md", ["员工手册", "a"]),
        ("《员工手册》", ["员工手册"]),
        ("staff handbook.DOCX", ["Staff Handbook"]),
        ("hr/员工手册.pdf, D:\\docs\\a.md", ["员工手册", "a"]),
        ("Staff Handbook.docx a.md/员工手册.pdf", ["Staff Handbook", "a", "员工手册"]),
        ("Travel, meals.md, a", ["Travel, meals", "a"]),
        ("v1.2; v12.md; v1.2.md", ["v1.2", "v12"]),
        ("v1-2", ["v1-2"]),
        ("—", []),
    ],
)
def test_a_document_is_found_however_its_name_is_typed_unless_that_leaves_doubt(cell, ids):
    query = Query(query_id="1", query="q", expected_doc_ids=cell)
    assert KnownDocuments(FILES).with_ids(query).expected_doc_ids == ids


def test_an_unknown_document_is_named_with_its_query_and_the_nearest_name():
    query = Query(query_id="7", query="q", expected_doc_ids="a.md; 员工守册.pdf")
    with pytest.raises(BadRequest) as refusal:
        KnownDocuments(FILES).require([query])
    assert "问题 7 中的“员工守册.pdf”（最接近的是“员工手册.pdf”）" in translate(
        str(refusal.value), "zh"
    )


def test_queries_are_still_paired_after_a_new_row_has_renumbered_them():
    def run(*rows):
        return {
            id_: Record(query_id=id_, query=query, expected_doc_ids=["a"], retrieved_doc_ids=found)
            for id_, query, found in rows
        }

    before = run(("2", "Why?", ["a"]), ("3", "How?", ["a"]))
    after = run(("2", "New?", ["a"]), ("3", "Why?", ["b"]), ("4", "How?", ["a"]))
    found = compare(before, after)
    (worse,) = found.worse
    assert (worse.query, worse.before_query_id, worse.query_id) == ("Why?", "2", "3")
    assert found.unpaired == 1
