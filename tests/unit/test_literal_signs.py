"""A line that starts with "greater than" keeps its sign, and a quotation is still one."""

import pytest
from markdown_it import MarkdownIt

from ragq.readers.literal_signs import greater_than_plugin

PARSER = MarkdownIt().use(greater_than_plugin)


@pytest.mark.parametrize(
    "text",
    ["- <5万元：经理\n- >5万元：总监", "> 10 days: director", ">= 3", "Fees:\n>$1.50", ">-18 °C"],
)
def test_a_comparison_keeps_its_sign(text):
    html = PARSER.render(text)
    assert "&gt;" in html and "blockquote" not in html


@pytest.mark.parametrize("text", ["Note:\n> Be on time.", "> 1. Stop\n> 2. Look", "> Up to\n> 5 m"])
def test_a_quotation_is_read_as_usual(text):
    assert PARSER.render(text) == MarkdownIt().render(text)
