"""A table's column. Its type is judged from a sample, and its cells are read when first needed."""

import re
from functools import cached_property
from typing import Literal, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ragq.language import fold
from ragq.pipelines.calculation import dates
from ragq.pipelines.calculation.dates import Dates, read_dates
from ragq.pipelines.calculation.figures import Figures, read_figures, unit_in_name
from ragq.store.computing import Series

Kind = Literal["text", "number", "date"]

SAMPLED_ROWS = 60
TYPED_SHARE = 0.6
"""The share of its filled cells that make a column one of numbers or of dates."""
MOST_CATEGORIES = 3000
FIRST_YEAR, LAST_YEAR = 1700, 2100
_STOPS = ".。"
_NAMES_A_DATE = re.compile(r"(?i)\bdate\b|日期|.日$")
_BLANKS = pa.array(["", "-", "--", "–", "—", "——", "/", "n/a", "N/A", "NULL", "null", "NaN"])


class Column:
    """`texts` are the different cells, and `indices` says which of them each row has."""

    def __init__(self, name: str, texts: pa.Array, indices: np.ndarray) -> None:
        self.name = name
        self.texts = texts
        self.indices = indices

    @classmethod
    def of(cls, name: str, cells: pa.Array) -> Self:
        encoded = cells.dictionary_encode()
        return cls(name, encoded.dictionary, encoded.indices.to_numpy())

    def of_rows(self, rows: np.ndarray) -> "Column":
        """Make a column of these rows' cells."""
        indices = self.indices[rows]
        is_kept = np.bincount(indices, minlength=len(self.texts)) > 0
        return Column(self.name, self.texts.filter(is_kept), (np.cumsum(is_kept) - 1)[indices])

    def cell(self, row: int) -> str:
        return str(self.texts[self.indices[row]].as_py())

    def rows_where(self, is_wanted: pa.Array) -> np.ndarray:
        """Turn a verdict on each of `texts` into one on each row."""
        return np.asarray(is_wanted.to_numpy(zero_copy_only=False)[self.indices])

    @cached_property
    def is_filled(self) -> np.ndarray:
        return ~self.rows_where(pc.is_in(self.texts, _BLANKS))

    @cached_property
    def kind(self) -> Kind:
        filled = np.flatnonzero(self.is_filled)
        if not len(filled):
            return "text"
        sampled = filled[np.linspace(0, len(filled) - 1, min(len(filled), SAMPLED_ROWS), dtype=int)]
        sample = self.texts.take(self.indices[sampled])
        if _is_typed(pc.match_substring_regex(sample, r"\d").to_numpy(zero_copy_only=False)):
            if _is_typed(~np.isnan(self._as_dates(sample).values)):
                return "date"
            if _is_typed(~np.isnan(read_figures(sample, unit_in_name(self.name)).values)):
                return "number"
        return "text"

    # As text. Cells that differ only in case, width or a full stop are one value, with one code.

    @cached_property
    def keys(self) -> pa.Array:
        """The folded form of each of `texts`."""
        if len(self.texts) > MOST_CATEGORIES:
            return pc.utf8_rtrim(pc.utf8_lower(self.texts), _STOPS)
        return pa.array(map(key_of, self.texts.to_pylist()), pa.string())

    @cached_property
    def _code_of_text(self) -> np.ndarray:
        """A text's code is the index of the first of `texts` that has its key."""
        return np.asarray(pc.index_in(self.keys, self.keys).to_numpy())

    @cached_property
    def codes(self) -> Series:
        return np.where(self.is_filled, self._code_of_text[self.indices], np.nan)

    def codes_where(self, is_wanted: pa.Array) -> list[int]:
        """List the codes of those of `texts` that are wanted, and are not blank."""
        is_value = pc.and_not(is_wanted, pc.is_in(self.texts, _BLANKS))
        return list(np.unique(self._code_of_text[is_value.to_numpy(zero_copy_only=False)]).tolist())

    def text_of(self, code: float) -> str:
        return str(self.texts[int(code)].as_py())

    @cached_property
    def commonest(self) -> np.ndarray:
        """The codes of all the values, the commonest first."""
        counts = np.bincount(self.codes[self.is_filled].astype(int))
        return np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]

    @property
    def is_unique(self) -> bool:
        """Whether no two rows have the same value, so that a value names a row."""
        return len(self.commonest) == int(self.is_filled.sum())

    # As its own kind

    @cached_property
    def figures(self) -> Figures:
        return read_figures(self.texts, unit_in_name(self.name))

    @cached_property
    def dates(self) -> Dates:
        return self._as_dates(self.texts)

    def _as_dates(self, texts: pa.Array) -> Dates:
        return read_dates(texts, has_serials=bool(_NAMES_A_DATE.search(self.name)))

    @cached_property
    def values(self) -> Series:
        """Each row's figure, date or code."""
        if self.kind == "text":
            return self.codes
        read = self.figures if self.kind == "number" else self.dates
        return np.asarray(read.values[self.indices])

    @property
    def is_an_amount(self) -> bool:
        """Whether it has figures that can be added up, and not years or serial numbers."""
        if self.kind != "number":
            return False
        figures = self.figures
        if figures.places or figures.unit.kind != "number" or "," in self.cell(0):
            return True
        low, high = np.nanmin(figures.values), np.nanmax(figures.values)
        is_serial = self.is_unique and high - low < 1.2 * len(self.texts)
        return not (is_serial or (low >= FIRST_YEAR and high <= LAST_YEAR))

    def written(self, value: float) -> str:
        """Write one of `values`, or a figure that was worked out from them."""
        if self.kind == "number":
            return self.figures.written(value)
        return dates.written(value) if self.kind == "date" else self.text_of(value)


def key_of(text: str) -> str:
    return fold(text).rstrip(_STOPS)


def _is_typed(is_read: np.ndarray) -> bool:
    return bool(is_read.mean() >= TYPED_SHARE)
