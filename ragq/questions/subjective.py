"""A question that is answered in the student's own words. `pipelines/grading` marks it."""

from ragq.errors import BadRequest
from ragq.language import Language, message
from ragq.questions.content import Content, Headings
from ragq.questions.given import GivenContent
from ragq.questions.moodle import MoodleQuestion, as_html, as_text

_RULED_LINES = 5


class Subjective(Content):
    type_name = "subjective"
    headings = Headings(en="Written answers", zh="简答题")
    default_marks = 10.0
    data_describes = "answer"

    answer: str
    """The reference answer. Its scoring points, if it has any, are in `data`."""

    @classmethod
    def read_key(cls, given: GivenContent) -> str:
        lines = given.answer if isinstance(given.answer, list) else [given.answer]
        return "\n".join(map(str, lines))

    def shown_key(self, language: Language) -> str:
        return self.answer

    def paper_lines(self, language: Language) -> list[str]:
        return [("\n" + "_" * 60) * _RULED_LINES]

    def key_lines(self, language: Language) -> list[str]:
        """The explanation is left out, because it would repeat the reference answer."""
        return [language.message("key_answer", key=self.answer)]

    def for_moodle(self, marks: float) -> MoodleQuestion:
        return MoodleQuestion(
            "essay",
            as_html(self.stem),
            settings={"responseformat": "editor"},
            grader_html=as_html(self.answer),
        )

    @classmethod
    def from_moodle(cls, question: MoodleQuestion) -> GivenContent | None:
        if question.kind != "essay":
            return None
        reference = as_text(question.grader_html, needs_media=False)
        if not reference:
            raise BadRequest(message("import_essay_no_reference"))
        return GivenContent(stem=as_text(question.stem_html), answer=reference)
