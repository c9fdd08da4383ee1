"""Answers and passages as HTML."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from ragq.operations.markup import markdown_html, passage_html, quotation_html

BUTTON = '<button type="button" class="citation" data-source="1">1</button>'
SAFE_TAGS = set(
    "html head body p br hr h3 em strong code pre ul ol li blockquote "
    "table thead tbody tr th td button mark".split()
)
PIECES = [
    *"*_`[]()<>!|\\#-:&\"' \na1中",
    *("**", "```", "[1]", "\n\n", "| a | b |\n", "|---|--:|\n", "<br>", "&lt;", "    "),
    *("<img src=x onerror=y>", "<script>", "![a](b)", "[a](javascript:b)", "<ab:c>", "[a]: b"),
]


@pytest.mark.parametrize(
    "text",
    [
        "The box is 60*40*30 cm.",
        "体积为长*宽*高。",
        "(a+b)*(c+d)*2, or 5%*3*2",
        "2**10 is less than 2**11",
        r"Open \\files\hr\.forms",
        "Set max_file_mb and trash_days",
        "[the form](example.test/form) and ![a](b.png)",
        "[7]: not a source",
    ],
)
def test_signs_that_are_not_markup_stay_as_typed(text):
    assert markdown_html(text, {1}) == f"<p>{text}</p>\n"


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("**Ten** days, *at most* [1].", f"<strong>Ten</strong> days, <em>at most</em> {BUTTON}."),
        (
            "**注意：**请先**申请**再**报销**。",
            "<strong>注意：</strong>请先<strong>申请</strong>再<strong>报销</strong>。",
        ),
        ("**60*40** and ***both***", "<strong>60*40</strong> and <em><strong>both</strong></em>"),
        ("`list[1]`", "<code>list[1]</code>"),
        ("# Leave", "<h3>Leave</h3>"),
        ("| a |\n|---|\n| b<br>c [1] |", f"<td>b<br />\nc {BUTTON}</td>"),
    ],
)
def test_markdown(text, html):
    assert html in markdown_html(text, {1})


def test_a_comparison_is_not_a_quotation():
    assert "<li>&gt;5万元：总监</li>" in markdown_html("- <5万元：经理\n- >5万元：总监", {1})


def test_a_quotation_is_not_markdown_but_keeps_its_tables():
    assert quotation_html("# 1 *a*\n| Size | Fee |\n| <b> | 5 | [1]", {1}) == (
        "<p># 1 *a*</p><table><tr><th>Size</th><th>Fee</th></tr>"
        f"<tr><td>&lt;b&gt;</td><td>5</td></tr></table><p>{BUTTON}</p>"
    )


def test_only_the_picked_sentences_and_rows_are_marked():
    html = passage_html("One. Two.\n| a | b |\n| 1 | 2 |", {"Two.", "| 1 | 2 |"}.__contains__)
    assert [mark.text() for mark in LexborHTMLParser(html).css("mark")] == ["Two.", "1", "2"]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_no_text_makes_an_element_that_runs_or_loads_anything(text):
    for html in (markdown_html(text, {1}), quotation_html(text, {1}), passage_html(text, bool)):
        for node in LexborHTMLParser(html).css("*"):
            assert node.tag in SAFE_TAGS
            assert set(node.attributes) <= {"type", "class", "data-source", "start", "style"}
            assert node.attributes.get("style", "text-align:").startswith("text-align:")
