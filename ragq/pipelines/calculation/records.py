"""Tell a table's records from its other rows: totals, notes, and the headings of groups."""

import numpy as np
import pyarrow.compute as pc

from ragq.pipelines.calculation.columns import Column

_TOTAL = (
    r"(?:(?:grand |sub-? ?)?totals?|sum|average|overall"
    r"|[合小总總共累] *[计計]|总和|总额|汇总|平均值?)"
)
_LABEL = rf"(?i)^{_TOTAL} ?[:：]?$"
_PART_OF_LABEL = (
    r"(?i)^(?:grand |sub-? ?)?totals?\b|\b(?:sub-?)?totals?:?$|[合小总總] *[计計]|汇总$"
)
USUALLY = 0.9
ROUNDING = 0.002
"""How far, as a share of itself, a total may be from the sum of the rounded figures above it."""
FEWEST_COLUMNS_FOR_NOTES = 3


def lone_cells(columns: list[Column]) -> np.ndarray:
    """Mark the rows that are a note or a heading: they have only a first cell, unlike the rest."""
    filled = np.sum([column.is_filled for column in columns], axis=0)
    if np.median(filled) < FEWEST_COLUMNS_FOR_NOTES:
        return np.asarray(filled == 0)
    return np.asarray((filled == 0) | ((filled == 1) & columns[0].is_filled))


def footers(columns: list[Column]) -> np.ndarray:
    """Mark the last rows if they have no figure and few cells, as "Prepared by" lines do."""
    filled = np.sum([column.is_filled for column in columns], axis=0)
    typed = [column for column in columns if column.kind != "text"]
    is_footer = np.zeros(len(filled), bool)
    usual = np.median(filled)
    for row in reversed(range(len(filled))):
        cells = [column.cell(row) for column in columns]
        has_figure = any(column.cell(row)[:1].isdigit() for column in typed)
        is_labelled = any(":" in cell or "：" in cell for cell in cells)
        if filled[row] > 1 and (has_figure or not is_labelled or filled[row] >= usual):
            break
        is_footer[row] = is_labelled
    return is_footer


def totals(columns: list[Column]) -> np.ndarray:
    """Mark the rows that sum up others.

    A label alone does not decide, since a supplier may be called Total. Such a row must also lack
    the cells that describe a record, or have figures that add up.
    """
    describing = [each for each in columns if each.kind != "number" and each.is_filled.mean() > 0.5]
    described = np.sum([each.is_filled for each in describing], axis=0)
    is_label, has_label = _matching(columns, _LABEL), _matching(columns, _PART_OF_LABEL)
    if not describing:
        return np.asarray(is_label | has_label)
    usual = np.quantile(described, USUALLY, method="lower")
    is_sparse = described <= (usual + 1) // 2 if usual > 1 else described == 0
    is_total = (is_label & ((described < usual) | (usual <= 2))) | (has_label & is_sparse)
    numbers = [each for each in columns if each.kind == "number"]
    for is_suspect in (is_label | has_label, described == 0):
        if (is_suspect & ~is_total).any():
            is_total |= _adds_up(numbers, is_total | is_suspect)
    return np.asarray(is_total)


def _matching(columns: list[Column], pattern: str) -> np.ndarray:
    found = (each.rows_where(pc.match_substring_regex(each.texts, pattern)) for each in columns)
    return np.asarray(np.any(list(found), axis=0))


def _adds_up(columns: list[Column], is_suspect: np.ndarray) -> np.ndarray:
    """Mark the suspects in which most figures are the sum of the rows above or below them."""
    suspects = np.flatnonzero(is_suspect)
    votes = np.zeros(len(suspects))
    for column in columns:
        running = np.cumsum(np.where(is_suspect, 0, np.nan_to_num(column.values)))
        above = running[suspects]
        since_last, until_next = np.diff(above, prepend=0), np.diff(above, append=running[-1])
        own = column.values[suspects]
        sums = [above, running[-1] - above, since_last, until_next]
        is_sum = np.isclose(sums, own, rtol=ROUNDING).any(axis=0)
        votes += np.where(np.isnan(own) | (own == 0), 0, np.where(is_sum, 1, -1))
    adds_up = np.zeros(len(is_suspect), bool)
    adds_up[suspects] = votes > 0
    return adds_up


def filled_down(column: Column) -> Column:
    """Repeat each label down the blank cells under it, if the column names each group only once."""
    is_filled = column.is_filled
    labels = column.indices[is_filled]
    is_outline = is_filled[0] and is_filled.mean() <= 0.7 and len(np.unique(labels)) == len(labels)
    if not is_outline or column.kind == "number":
        return column
    return column.of_rows(last_marked(is_filled))


def last_marked(is_marked: np.ndarray) -> np.ndarray:
    """Give, for each row, the nearest marked row at or above it."""
    return np.maximum.accumulate(np.where(is_marked, np.arange(len(is_marked)), 0))
