"""A question with one right option."""

from ragq.errors import BadRequest
from ragq.language import message
from ragq.questions import spelling
from ragq.questions.choice import Choice
from ragq.questions.content import Headings
from ragq.questions.given import GivenContent
from ragq.questions.moodle import MoodleQuestion


class SingleChoice(Choice):
    type_name = "single_choice"
    headings = Headings(en="Choose one", zh="单选题")
    default_marks = 2.0

    answer: str

    @property
    def right_keys(self) -> list[str]:
        return [self.answer]

    @classmethod
    def read_key(cls, given: GivenContent) -> str | None:
        chosen = list(spelling.letters(given.answer, given.options) or ())
        return chosen[0] if len(chosen) == 1 else None

    def for_moodle(self, marks: float) -> MoodleQuestion:
        return self._moodle_choice(single=True, wrong_percent=0)

    @classmethod
    def from_moodle(cls, question: MoodleQuestion) -> GivenContent | None:
        if question.kind != "multichoice" or not question.is_set("single"):
            return None
        if sum(answer.percent >= 100 for answer in question.answers) > 1:
            raise BadRequest(message("import_several_right"))
        return cls._choice_from_moodle(question, least_percent=100)
