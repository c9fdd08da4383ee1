"""Read questions from a file. Each reader takes the file apart, and asks each type for its part."""

from pathlib import Path

from ragq.errors import UnsupportedFormat
from ragq.language import message
from ragq.questions.imports.moodle import read_quiz
from ragq.questions.imports.records import Imported, Remark
from ragq.questions.imports.sheet import read_question_sheets
from ragq.readers.blocks import Limits
from ragq.readers.sheets import SHEET_FORMATS

__all__ = ["Imported", "Remark", "read_questions"]


def read_questions(path: Path, limits: Limits) -> Imported:
    """Read Moodle XML or a spreadsheet. Run this in a reader process, as any reader of uploads."""
    suffix = path.suffix.lower()
    if suffix == ".xml":
        return read_quiz(path.read_bytes())
    if suffix in SHEET_FORMATS:
        return read_question_sheets(path, limits)
    raise UnsupportedFormat(message("import_format", formats=" ".join(SHEET_FORMATS)))
