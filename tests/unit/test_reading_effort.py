"""Input that is small enough to accept, and that a quadratic method would need hours for."""

import pytest

from ragq.language import sentence_spans, size
from ragq.readers.blocks import Block
from ragq.readers.chunking import CHUNK_SIZE, chunk
from ragq.readers.margins import without_page_number


@pytest.mark.parametrize(("unit", "count"), [("a", 8_000_000), ("字", 2_000_000), (".", 1_000_000)])
def test_text_without_spaces_is_split_whole(unit, count):
    text = unit * count + "x"
    made = chunk([Block("paragraph", text)])
    assert "".join(each.body for each in made) == text
    assert max(size(each.body) for each in made) <= CHUNK_SIZE


def test_a_long_run_of_marks_and_brackets_is_one_sentence():
    text = "x" + "!" * 500_000 + ")" * 500_000 + "x"
    assert sentence_spans(text) == [text]


def test_a_long_sentence_is_cut_between_words():
    made = chunk([Block("paragraph", "turbine " * 1000)])
    assert {word for each in made for word in each.body.split()} == {"turbine"}


def test_a_huge_header_is_not_paid_for_by_every_row():
    rows = [[f"c{n}" for n in range(5000)], *([str(n)] for n in range(5000))]
    made = chunk([Block("table", rows=rows)])
    assert sum(len(each.body) for each in made) < 200_000
    assert made[-1].body.endswith("| 4999 |")


def test_a_header_that_is_one_long_rule_is_no_page_number():
    line = "-" * 1_000_000 + "z"
    assert without_page_number(line) == line
