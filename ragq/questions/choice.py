"""What single-choice and multiple-choice questions have in common."""

from abc import abstractmethod
from typing import Self

from ragq.errors import BadRequest
from ragq.language import Language, message
from ragq.questions import spelling
from ragq.questions.content import ObjectiveContent
from ragq.questions.given import StudentAnswer
from ragq.questions.moodle import MoodleAnswer, MoodleQuestion, as_html


class Choice(ObjectiveContent):
    """A question that is answered by picking from its options."""

    @property
    @abstractmethod
    def right_keys(self) -> list[str]:
        """The keys of the right options."""

    @property
    def right_texts(self) -> list[str]:
        return [option.content for option in self.options if option.key in self.right_keys]

    def check(self) -> None:
        super().check()
        keys = {option.key for option in self.options}
        if len(keys) < max(len(self.options), 2):
            raise BadRequest(message("options_need_keys"))
        texts = {" ".join(option.content.split()) for option in self.options} - {""}
        if len(texts) < len(self.options):
            raise BadRequest(message("options_need_texts"))
        if not self.right_keys or not keys.issuperset(self.right_keys):
            raise BadRequest(message("key_not_an_option"))

    def has_key_of(self, other: Self) -> bool:
        return super().has_key_of(other) and self.right_texts == other.right_texts

    def share_earned(self, said: StudentAnswer, *, partial_credit: bool) -> float | None:
        """Any wrong option forfeits the question."""
        chosen = spelling.letters(said, self.options)
        if chosen is None:
            return None
        right = set(self.right_keys)
        if partial_credit and chosen < right:
            return len(chosen) / len(right)
        return float(chosen == right)

    def shown_key(self, language: Language) -> str:
        return ", ".join(self.right_keys)

    def paper_lines(self, language: Language) -> list[str]:
        return [f"{option.key}. {option.content}" for option in self.options]

    def _moodle_choice(self, *, single: bool, wrong_percent: float) -> MoodleQuestion:
        right_percent = 100 / len(self.right_keys)
        answers = [
            MoodleAnswer(
                as_html(option.content),
                right_percent if option.key in self.right_keys else wrong_percent,
            )
            for option in self.options
        ]
        settings = {"single": str(single).lower(), "shuffleanswers": "1", "answernumbering": "ABCD"}
        return MoodleQuestion("multichoice", as_html(self.stem), settings, answers)
