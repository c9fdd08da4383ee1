"""CSV and TSV."""

import csv
import io
import re
from pathlib import Path

import clevercsv

from ragq.readers.blocks import Block, Limits, Reading, tidy
from ragq.readers.text import decode


def read(path: Path, limits: Limits) -> Reading:
    # "sep=;" is a note to Excel, and not a row.
    text = re.sub(r"\Asep=.\s*\n|\x00", "", decode(path.read_bytes()))
    dialect = clevercsv.Detector().detect(text[:20_000], delimiters=[",", ";", "\t", "|"])
    delimiter = dialect.delimiter if dialect and dialect.delimiter else ","
    csv.field_size_limit(len(text) + 1)
    rows = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    return Reading([Block("table", rows=[[tidy(cell) for cell in row] for row in rows])])
