"""A statement that is to be called true or false."""

from ragq.language import Language
from ragq.questions import spelling
from ragq.questions.content import Headings, ObjectiveContent
from ragq.questions.given import GivenContent, StudentAnswer
from ragq.questions.moodle import MoodleAnswer, MoodleQuestion, as_html, as_text


class TrueFalse(ObjectiveContent):
    type_name = "true_false"
    headings = Headings(en="True or false", zh="判断题")
    default_marks = 2.0

    answer: bool

    @classmethod
    def read_key(cls, given: GivenContent) -> bool | None:
        return spelling.truth(given.answer)

    def share_earned(self, said: StudentAnswer, *, partial_credit: bool) -> float | None:
        truth = spelling.truth(said)
        return None if truth is None else float(truth == self.answer)

    def shown_key(self, language: Language) -> str:
        return language.message("key_true" if self.answer else "key_false")

    def paper_lines(self, language: Language) -> list[str]:
        return [f"☐ {language.message('key_true')}    ☐ {language.message('key_false')}"]

    def for_moodle(self, marks: float) -> MoodleQuestion:
        answers = [
            MoodleAnswer("true", 100 if self.answer else 0, is_html=False),
            MoodleAnswer("false", 0 if self.answer else 100, is_html=False),
        ]
        return MoodleQuestion("truefalse", as_html(self.stem), answers=answers)

    @classmethod
    def from_moodle(cls, question: MoodleQuestion) -> GivenContent | None:
        if question.kind != "truefalse":
            return None
        key = None
        for place, answer in enumerate(question.answers):
            if answer.percent >= 100:
                # Old exports word the two in the site's language, with "true" first.
                said = spelling.truth(answer.plain_text)
                key = place == 0 if said is None else said
        return GivenContent(stem=as_text(question.stem_html), answer=key)
