"""What single-choice and multiple-choice questions have in common."""

import re
import string
from abc import abstractmethod
from collections.abc import Sequence
from typing import Self

from ragq.errors import BadRequest
from ragq.language import Language, message
from ragq.questions import spelling
from ragq.questions.content import ObjectiveContent
from ragq.questions.given import Data, GivenContent, Option, StudentAnswer
from ragq.questions.moodle import MoodleAnswer, MoodleQuestion, as_html, as_text

# Such an option means something else once the others move. A false match only costs a shuffle.
_NAMES_OTHER_OPTIONS = re.compile(
    r"""(?i:of\ the\ above) | \b(?:above|below|these)\W*$          # None of the above
    | ^\W*(?:以上|上述|上面|前[两二三四]项|[前后]者)                  # 以上都对
    | (?<![A-Za-z])[A-H](?:\s*(?:[,，、+&和与及或]|and|n?or))+\s*[A-H](?![A-Za-z])  # A and C
    | (?<![A-Za-z])[A-H]{2,}[都均项]                                 # AB都对
    | (?i:options?\ [a-h]\b) | 选项\ ?[A-H]""",
    re.VERBOSE,
)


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

    @property
    def may_shuffle(self) -> bool:
        if self.data is None or self.data.keep_order:
            return False
        return not any(_NAMES_OTHER_OPTIONS.search(option.content) for option in self.options)

    def shuffled(self, order: Sequence[int]) -> Self:
        """The keys stay in their places, so that a key says nothing of where its text came from."""
        moves = [
            (place, self.options[index]) for place, index in zip(self.options, order, strict=True)
        ]
        options = [Option(key=place.key, content=moved.content) for place, moved in moves]
        right = [place.key for place, moved in moves if moved.key in self.right_keys]
        answer = sorted(right) if isinstance(self.answer, list) else right[0]
        return self.model_copy(update={"data": Data(options=options), "answer": answer})

    def unshuffled(self, said: StudentAnswer, shown: Self) -> StudentAnswer:
        if shown is self or spelling.is_blank(said):
            return said
        chosen = spelling.letters(said, shown.options) or ()
        texts = {option.content for option in shown.options if option.key in chosen}
        keys = [option.key for option in self.options if option.content in texts]
        return keys[0] if len(keys) == 1 and isinstance(self.answer, str) else [*keys]

    def is_offered(self, said: StudentAnswer) -> bool:
        return spelling.is_blank(said) or spelling.letters(said, self.options) is not None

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
        settings = {
            "single": str(single).lower(),
            "shuffleanswers": str(int(self.may_shuffle)),
            "answernumbering": "ABCD",
        }
        return MoodleQuestion("multichoice", as_html(self.stem), settings, answers)

    @staticmethod
    def _choice_from_moodle(question: MoodleQuestion, least_percent: float) -> GivenContent:
        """Letter the answers. Those that earn at least `least_percent` are the right ones."""
        if len(question.answers) > len(string.ascii_uppercase):
            raise BadRequest(message("import_too_many_options"))
        lettered = dict(zip(string.ascii_uppercase, question.answers, strict=False))
        options = [Option(key=key, content=answer.plain_text) for key, answer in lettered.items()]
        return GivenContent(
            stem=as_text(question.stem_html),
            data=Data(options=options, keep_order=not question.is_set("shuffleanswers")),
            answer=[key for key, answer in lettered.items() if answer.percent >= least_percent],
        )
