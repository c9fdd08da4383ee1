"""A statement with blanks to fill in."""

import re
from collections.abc import Sequence
from typing import Self

from ragq.errors import BadRequest
from ragq.language import Language, message
from ragq.questions import cells, cloze, spelling
from ragq.questions.content import Headings, ObjectiveContent
from ragq.questions.fillings import Filling
from ragq.questions.given import Data, GivenContent, StudentAnswer
from ragq.questions.moodle import MoodleQuestion, as_html, as_text

BLANK = "___"
_ANY_BLANK = re.compile("_{3,}")
# What may part several answers typed as one text, from the surest to the least sure.
_SEPARATORS = (r"[;；\n|]", r"[，、]|,(?!\d{3}\b)", ",", r"\s+")


class FillBlank(ObjectiveContent):
    type_name = "fill_blank"
    headings = Headings(en="Fill in the blanks", zh="填空题")
    default_marks = 4.0
    data_describes = "stem"

    answer: list[list[str]]
    """For each blank, the texts that are accepted."""

    @property
    def blank_count(self) -> int:
        return len(self.answer)

    @classmethod
    def read_key(cls, given: GivenContent) -> list[list[str]] | None:
        blanks = _as_list(given.answer)
        stated_count = given.data.blank_count if given.data else 0
        count = stated_count or len(_ANY_BLANK.findall(given.stem))
        if count == 1 and not any(isinstance(blank, list) for blank in blanks):
            blanks = [blanks]  # They are alternatives for the one blank.
        if any(map(spelling.is_blank, blanks)):
            return None
        return [list(map(str, _as_list(blank))) for blank in blanks]

    def check(self) -> None:
        super().check()
        blanks = len(_ANY_BLANK.findall(self.stem))
        if blanks != self.blank_count:
            raise BadRequest(message("blanks_differ", blanks=blanks, answers=self.blank_count))

    def edited(self, change: GivenContent) -> Self:
        edited = super().edited(change)
        edited.data = (edited.data or Data()).model_copy(update={"blank_count": edited.blank_count})
        return edited

    def share_earned(self, said: StudentAnswer, *, partial_credit: bool) -> float | None:
        """Each blank earns its share, with or without partial credit."""
        fillings = self.fillings(said)
        if not fillings:
            return None
        return sum(each.match == "same" for each in fillings) / self.blank_count

    def fillings(self, said: StudentAnswer) -> list[Filling]:
        parts = self._parts(said)
        if len(parts) > self.blank_count:
            return []
        around = _ANY_BLANK.split(self.stem)
        if len(around) != self.blank_count + 1:
            around = [""] * (self.blank_count + 1)
        return [
            Filling("" if part is None else str(part), accepted, around[number], around[number + 1])
            for number, (part, accepted) in enumerate(zip(parts, self.answer, strict=False))
        ]

    def _parts(self, said: StudentAnswer) -> Sequence[object]:
        """Split an answer into one part for each blank. The result is empty if that fails."""
        if isinstance(said, list):
            return said
        if self.blank_count == 1:
            return [said]
        for separator in _SEPARATORS:
            parts = re.split(separator, str(said).strip())
            if len(parts) == self.blank_count:
                return parts
        return []

    def shown_key(self, language: Language) -> str:
        return ", ".join(accepted[0] for accepted in self.answer)

    def for_moodle(self, marks: float) -> MoodleQuestion:
        question = MoodleQuestion("cloze", as_html(self.stem), blanks=self.answer)
        return cloze.with_blanks_written(question, marks)

    @classmethod
    def from_moodle(cls, question: MoodleQuestion) -> GivenContent | None:
        if not question.blanks:
            return None
        return GivenContent(stem=as_text(question.stem_html), answer=question.blanks)

    def key_for_sheet(self, language: Language) -> str:
        return cells.write_blanks(self.answer)

    @classmethod
    def key_from_sheet(cls, cell: str, stem: str) -> object:
        return cells.read_blanks(cell, len(_ANY_BLANK.findall(stem)))


def _as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]
