"""A question whose right options must all be picked."""

from ragq.questions import spelling
from ragq.questions.choice import Choice
from ragq.questions.content import Headings
from ragq.questions.given import GivenContent
from ragq.questions.moodle import MoodleQuestion


class MultipleChoice(Choice):
    type_name = "multiple_choice"
    headings = Headings(en="Choose all that apply", zh="多选题")
    default_marks = 2.0

    answer: list[str]

    @property
    def right_keys(self) -> list[str]:
        return self.answer

    @classmethod
    def read_key(cls, given: GivenContent) -> list[str] | None:
        chosen = spelling.letters(given.answer, given.options)
        return sorted(chosen) if chosen else None

    def for_moodle(self, marks: float) -> MoodleQuestion:
        return self._moodle_choice(single=False, wrong_percent=-100)

    @classmethod
    def from_moodle(cls, question: MoodleQuestion) -> GivenContent | None:
        if question.kind != "multichoice" or question.is_set("single"):
            return None
        return cls._choice_from_moodle(question, least_percent=0.001)

    @classmethod
    def key_from_sheet(cls, cell: str, stem: str) -> object:
        return cell.split(", ")
