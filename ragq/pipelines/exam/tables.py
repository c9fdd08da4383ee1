"""Put the cells of a table into words: each as a statement, and as the question that it answers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ragq.language import language_of, size, squeeze
from ragq.language.quantities import quantities, sole_quantity
from ragq.passage import cells_of
from ragq.pipelines.exam.grammar import capitalised

LARGEST_CELL = 90
_WORDINGS = {
    "cell": ("cell_statement", "cell_question"),
    "band": ("band_statement", "band_question"),
    "property": ("property_statement", "property_question"),
}


@dataclass(frozen=True)
class Cell:
    line: str
    """Its row, as the document has it."""
    value: str
    statement: str
    question: str
    peers: tuple[str, ...]
    """The other values of the same kind in its column."""


def cells_in(lines: Sequence[str]) -> Iterator[Cell]:
    """Yield the cells of a table whose rows and columns have names of their own."""
    header, *rows = map(cells_of, lines)
    is_named = all(name and not name[0].isdigit() for name in header)
    is_even = all(len(row) == len(header) for row in rows)
    if not is_named or not is_even or len(set(header)) < len(header):
        return
    # The first column names the rows, unless it only numbers them.
    naming = int(all(row[0].rstrip(".").isdecimal() for row in rows) and len(header) > 2)
    names = [row[naming] for row in rows]
    for column in range(naming + 1, len(header)):
        values = [row[column].rstrip(".。") for row in rows]
        # Where each row measures something else, its name says it all, as in "Weight | 4 kg".
        lists_properties = len(header) == 2 and len(set(map(_what_it_measures, values))) > 2
        for line, name, value in zip(lines[1:], names, values, strict=True):
            is_short = max(size(name), size(value)) <= LARGEST_CELL
            is_clear = squeeze(name) and names.count(name) == 1
            if not is_short or not is_clear or squeeze(value) in squeeze(name):
                continue
            words = {"kind": header[naming], "row": name, "column": header[column]}
            if lists_properties and sole_quantity(value) and "," not in name:
                yield _cell(line, "property", words, value, ())
            elif not lists_properties:
                # A row such as "2 to 5 years" means nothing without the name of its column.
                form = "band" if quantities(name) else "cell"
                yield _cell(line, form, words, value, _peers(value, values))


def _cell(line: str, form: str, words: dict[str, str], value: str, peers: tuple[str, ...]) -> Cell:
    language = language_of(" ".join(words.values()))
    may_be_proper_name = form == "cell" and words["row"].istitle()
    words = {
        part: name if part == "row" and may_be_proper_name else _in_prose(name)
        for part, name in words.items()
    }
    statement_key, question_key = _WORDINGS[form]
    what = language.message("ask_amount" if sole_quantity(value) else "ask_thing")
    statement = language.message(statement_key, **words, value=value)
    question = language.message(question_key, **words, what=what)
    return Cell(line, value, statement, capitalised(question), peers)


def _peers(value: str, column: Sequence[str]) -> tuple[str, ...]:
    """A rate by the night is no wrong answer for one by the person: its unit would show it."""
    kind = (_what_it_measures(value), _per(value))
    alike = [each for each in column if (_what_it_measures(each), _per(each)) == kind]
    return tuple(dict.fromkeys(each for each in alike if squeeze(each) and each != value))


def _per(cell: str) -> str:
    return cell.partition("/")[2] if quantities(cell) else ""


def _what_it_measures(cell: str) -> str:
    return next((each.family for each in quantities(cell) if not each.is_incidental), "")


def _in_prose(name: str) -> str:
    """Write "Notice Needed" as "notice needed", but leave the "VAT" of "VAT rate" as it is."""
    return re.sub(r"\b[A-Z][a-z]+\b", lambda word: word[0].lower(), name)
