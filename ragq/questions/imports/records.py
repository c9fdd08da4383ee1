"""What comes of reading a file of questions."""

from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import BaseModel, ValidationError

from ragq.errors import BadRequest, explain
from ragq.language.translatable import Translatable
from ragq.questions.question import Question

_LONGEST_NAME = 80


class Remark(BaseModel):
    """Something to be said about one question of the file."""

    number: int
    """Its row on a worksheet, or its place among the questions of Moodle XML."""
    name: str
    """Its name in Moodle, or the start of its stem."""
    reason: Translatable


class Imported(BaseModel):
    title: str = ""
    questions: list[Question] = []
    skipped: list[Remark] = []
    notes: list[Remark] = []
    """About questions that were taken, but will not behave quite as they did."""

    @contextmanager
    def reading(self, number: int, name: str) -> Iterator[list[str]]:
        """Read one question in this block, which is given a list for notes. A fault skips it alone."""
        name = " ".join(name.split())[:_LONGEST_NAME]
        notes: list[str] = []
        try:
            yield notes
        except (BadRequest, ValidationError) as fault:
            reason = explain(fault) if isinstance(fault, ValidationError) else str(fault)
            self.skipped.append(Remark(number=number, name=name, reason=reason))
        else:
            self.notes += (Remark(number=number, name=name, reason=n) for n in dict.fromkeys(notes))
