"""Whole tables from chunks: their values, their records, and the engine that calculates over them."""

import math
from collections import defaultdict
from datetime import date

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ragq.errors import TooLarge
from ragq.language.quantities import quantities, sole_quantity
from ragq.pipelines.calculation import phrasing
from ragq.pipelines.calculation.columns import Column
from ragq.pipelines.calculation.periods import periods_in
from ragq.pipelines.calculation.tables import tables_in
from ragq.readers.blocks import Block
from ragq.readers.chunking import chunk
from ragq.store import computing
from ragq.store.chunks import Chunk
from ragq.store.computing import RowTest


def column(cells, name="x"):
    return Column.of(name, pa.array(cells.split(";")))


def values(found):
    return [None if math.isnan(each) else round(each, 9) for each in found.values]


def grid(text):
    return Block("table", rows=[line.split(",") for line in text.split("\n")])


def tables(*blocks):
    chunks = [Chunk(p.body, p.section, p.page, position=n) for n, p in enumerate(chunk(blocks))]
    return [each.typed for each in tables_in(chunks)]


def cells(table):
    return [[each.cell(row) for each in table.columns] for row in range(table.row_count)]


@pytest.mark.parametrize(
    ("name", "written", "figures", "total"),
    [
        ("x", "1,200;3;;-4.5;n/a", [1200, 3, None, -4.5, None], "1,198.5"),
        ("x", "$1,200.50;($30.00);-$5;$-2;12", [1200.5, -30, -5, -2, 12], "$1,175.50"),
        ("x", "1.234,50;18,8;1 000", [1234.5, 18.8, 1000], "2,253.30"),
        ("x", "1.2万元;3,000元;500元;两万元", [12_000, 3000, 500, 20_000], "35,500元"),
        ("x", "2 kg;500 g;1 kg;3", [2, 0.5, 1, 3], "6.5 kg"),
        ("金额（万元）", "1.5;2万元;5000元", [1.5, 2, 0.5], "4"),
        ("x", "1.141;812", [1141, 812], "1,953"),
        ("x", "1.125;2", [1.125, 2], "3.125"),
        ("x", "12.5%;7%", [12.5, 7], "19.5%"),
        ("x", "12 pcs;3 pcs;1 pcs;2 boxes", [12, 3, 1, None], "16 pcs"),
        ("x", "$5;$6;$7;€8;TBC", [5, 6, 7, None, None], "$18"),
        ("x", "844 (49.8%);12[3];.5;1.2E+03", [844, 12, 0.5, 1200], "2,056.5"),
    ],
)
def test_figures_are_read_in_one_unit_and_results_are_written_in_it(name, written, figures, total):
    found = column(written, name)
    assert (found.kind, values(found)) == ("number", figures)
    assert found.written(np.nansum(found.values)) == total


@pytest.mark.parametrize("written", ["007;012;100", "PO-12;PO-13", "1 High St;2 Low Rd;3 Elm Way"])
def test_codes_and_addresses_are_text(written):
    assert column(written).kind == "text"


@pytest.mark.parametrize(
    ("name", "written", "said", "figure"),
    [
        ("金额（万元）", "1;2", "50万", 50),
        ("金额（万元）", "1;2", "5000元", 0.5),
        ("金额（万元）", "1;2", "30", 30),
        ("x", "1;2", "5万元", 50_000),
        ("Weight", "1 kg;2 kg", "8 tonnes", 8000),
        ("Stop (minutes)", "1;2", "2 hours", 120),
        ("x", "10%;20%", "15%", 15),
        ("x", "0.1;0.2", "15%", 0.15),
        ("x", "$1;$2", "€5", None),
    ],
)
def test_a_figure_in_a_question_is_put_into_the_columns_unit(name, written, said, figure):
    assert column(written, name).figures.in_own_unit(sole_quantity(said)) == figure


@pytest.mark.parametrize(
    "written",
    [
        "2026-03-04;2026-12-25 09:30",
        "2026/3/4;2026年12月25日",
        "04/03/2026;25/12/2026",
        "3/4/2026;12/25/2026",
        "4 March 2026;Dec 25, 2026",
    ],
)
def test_dates_are_read_in_the_order_that_their_column_shows(written):
    found = column(written)
    assert (found.kind, values(found), found.dates.doubtful) == ("date", [20260304, 20261225], "")


def test_a_column_of_dates_may_hold_excels_count_of_days():
    assert values(column("46085;46381", "Due date")) == [20260304, 20261225]


def test_a_row_of_units_is_part_of_the_header():
    (table,) = tables(grid("Item,Weight,Cost\n,kg,($)\nOil,2,5\nGas.,3,7\ngas,4,9"))
    assert (table.names, table.row_count) == (["Item", "Weight (kg)", "Cost ($)"], 3)
    assert len(table.columns[0].commonest) == 2


def test_dates_that_show_no_order_are_doubtful():
    assert column("04/03/2026;05/06/2026").dates.doubtful


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        ("in Q2 2025", [(20250401, 20250631)]),
        ("去年下半年", [(20250701, 20251231)]),
        ("last month", [(20251201, 20251231)]),
        ("in the last 30 days", [(20251215, 20260114)]),
        ("本周", [(20260112, 20260118)]),
        ("from March to May 2025", [(20250301, 20250331), (20250501, 20250531)]),
        ("over 2000 in march", [(20000101, 20001231), (301, 331)]),
        ("May I see it?", []),
    ],
)
def test_periods(text, spans):
    assert [(each.first, each.last) for each in periods_in(text, date(2026, 1, 14))] == spans


@given(
    st.lists(st.lists(st.text("ab|\\ 1", max_size=6), min_size=2, max_size=2), min_size=1),
    st.integers(1, 9),
)
def test_a_table_comes_back_whole_from_its_chunks(pairs, repeats):
    rows = [["key", "7", *(" ".join(cell.split()) for cell in pair)] for pair in pairs] * repeats**2
    (table,) = tables(Block("table", rows=[["Title"], ["A", "B", "C", "D"], *rows]))
    assert cells(table) == rows


def test_totals_and_notes_are_left_out_but_a_firm_called_total_is_not():
    (table,) = tables(
        grid(
            "Shop,Firm,Item,Cost\nWeld,Total,Oil,10\nWeld,Total Energies,Gas,25\nWeld total,,,35\n"
            "Paint,Acme,Red,7\nPaint,Acme,Blue,8\nPaint,小 计,,15\n,,,50\nChecked: yes,,Date: today,"
        )
    )
    assert values(table.columns[3]) == [10, 25, 7, 8]


def test_labels_that_are_given_once_reach_all_their_rows():
    (outline,) = tables(grid("Shop,Item,Cost\nWeld,Oil,1\n,Gas,2\nPaint,Red,4\n,Blue,8"))
    (headed,) = tables(grid("Item,Size,Cost\nWeld,,\nOil,S,1\nGas,M,2\nPaint,,\nRed,S,4\nTan,M,8"))
    shops = ["Weld", "Weld", "Paint", "Paint"]
    assert [row[0] for row in cells(outline)] == [row[-1] for row in cells(headed)] == shops


def test_two_header_rows_name_the_columns_and_a_title_gives_the_unit():
    (table,) = tables(
        grid("单位：万元\n,上半年,,下半年,\n部门,计划,实际,计划,实际\n甲,1,2,3,4\n乙,5,6,7,8")
    )
    assert table.names[:3] == ["部门", "上半年 计划 (万元)", "上半年 实际 (万元)"]


def test_neighbouring_tables_stay_apart_and_those_with_one_header_are_parts_of_one():
    first, second = tables(
        Block("heading", "May"),
        grid("Shop,Item,Cost\nWeld,Oil,1 [Comment: late]"),
        grid("Name,Role,Age\nAnn,Boss,40"),
        Block("heading", "June"),
        grid("Shop,Item,Cost\nWeld,Gas,2"),
    )
    assert cells(first) == [["Weld", "Oil", "1", "May"], ["Weld", "Gas", "2", "June"]]
    assert cells(second) == [["Ann", "Boss", "40"]]


CELL = st.none() | st.integers(-5, 5)
PLAIN = {
    "count": len,
    "distinct": lambda figures: len(set(figures)),
    "sum": lambda figures: sum(figures) if figures else None,
    "avg": lambda figures: pytest.approx(sum(figures) / len(figures)) if figures else None,
    "min": lambda figures: min(figures, default=None),
    "max": lambda figures: max(figures, default=None),
}


@given(
    st.lists(st.tuples(CELL, CELL, CELL), min_size=1),
    st.sampled_from(list(PLAIN)),
    st.lists(st.integers(-5, 5), max_size=6),
    st.tuples(st.integers(-5, 0), st.integers(0, 5)),
    st.booleans(),
)
def test_the_engine_agrees_with_plain_python(rows, function, members, ends, is_negated):
    key, measure, tested = np.array(rows, float).T
    tests = [RowTest(tested, members, [ends], is_negated)]
    passed, expected = [], defaultdict(list)
    for index, (own_key, figure, cell) in enumerate(rows):
        if (cell is not None and (cell in members or ends[0] <= cell <= ends[1])) != is_negated:
            passed.append(index)
            expected[own_key].append(figure)
    assert {g.key: (g.value, g.rows) for g in computing.groups(function, measure, tests, key)} == {
        own_key: (PLAIN[function]([each for each in figures if each is not None]), len(figures))
        for own_key, figures in expected.items()
    }
    passed.sort(key=lambda index: (rows[index][1] is None, -(rows[index][1] or 0)))
    assert computing.ranked_rows(measure, tests, descending=True) == passed


def test_a_calculation_that_runs_out_of_time_is_stopped(monkeypatch):
    monkeypatch.setattr(computing, "MOST_SECONDS", -1)
    with pytest.raises(TooLarge):
        computing.groups("sum", np.ones(50_000), [])


@pytest.mark.parametrize(
    ("text", "operators"),
    [
        ("over 5 and no more than 9", [">", "<="]),
        ("between 5 and 9", [">=", "<="]),
        ("5 or more, but under 9", [">=", "<"]),
        ("不低于5且9以下", [">=", "<="]),
        ("5到9", [">=", "<="]),
        ("in grade 5", [None]),
    ],
)
def test_plain_wording_gives_the_comparison(text, operators):
    figures = quantities(text)
    assert [phrasing.comparison(text, each, figures) for each in figures] == operators
