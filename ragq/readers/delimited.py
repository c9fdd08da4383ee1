"""CSV and TSV."""

import csv
import io
import re

import clevercsv

from ragq.readers.blocks import Block, Limits, Reading, tidy
from ragq.readers.text import decode

SAMPLE_CHARACTERS = 20_000
MAX_SAMPLED_WORD = 100
_CODE_FENCE = re.compile(r"```\w*\r?\n")
_NOTE_TO_EXCEL = re.compile(r"\Asep=.\s*\n")
# Programs write ="007" to keep Excel from dropping the zeros, and Excel shows 007.
_QUOTED_FOR_EXCEL = re.compile(r'="([^"]*)"')


def read(data: bytes, limits: Limits) -> Reading:
    text = decode(data).replace("\0", "")
    if fence := _CODE_FENCE.match(text):  # the table was pasted from a chat
        text = text[fence.end() :].rstrip().removesuffix("```")
    text = _NOTE_TO_EXCEL.sub("", text)
    csv.field_size_limit(len(text) + 1)
    lines = io.StringIO(text, newline=None)
    rows = csv.reader(lines, delimiter=_delimiter(text), skipinitialspace=True)
    return Reading([Block("table", rows=[[_shown(cell) for cell in row] for row in rows])])


def _delimiter(text: str) -> str:
    # The detector takes quadratic time over a long word, and only what is between words matters.
    sample = re.sub(rf"\w{{{MAX_SAMPLED_WORD},}}", "word", text[:SAMPLE_CHARACTERS])
    dialect = clevercsv.Detector().detect(sample, delimiters=[",", ";", "\t", "|"])
    return str(dialect.delimiter) if dialect and dialect.delimiter else ","


def _shown(cell: str) -> str:
    quoted = cell.startswith('="') and _QUOTED_FOR_EXCEL.fullmatch(cell)
    return tidy(quoted[1] if quoted else cell)
