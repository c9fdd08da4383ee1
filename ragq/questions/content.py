"""What every type of question provides. Each type is a subclass, in a module of its own."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple, Self

from pydantic import BaseModel

from ragq.errors import BadRequest
from ragq.language import Language, message
from ragq.questions import spelling
from ragq.questions.fillings import Filling
from ragq.questions.given import Data, GivenContent, Option, StudentAnswer
from ragq.questions.moodle import MoodleQuestion

Key = bool | str | list[str] | list[list[str]]
"""A right answer in its plain form. Each type narrows this to the one form that it uses."""


class Headings(NamedTuple):
    """What stands over the questions of one type on a paper, by the code of each language."""

    en: str
    zh: str

    def in_language(self, language: Language) -> str:
        return str(getattr(self, language.code))


class Content(BaseModel):
    """What a question asks, with its key in plain form."""

    type_name: ClassVar[str]
    """The type's name in the API."""
    headings: ClassVar[Headings]
    default_marks: ClassVar[float]
    data_describes: ClassVar[str | None] = None
    """The field, if any, whose change makes `data` out of date."""

    stem: str
    data: Data | None = None
    answer: Key
    explanation: str = ""

    @property
    def options(self) -> list[Option]:
        return self.data.options if self.data else []

    @property
    def blank_count(self) -> int:
        return 0

    # Reading and checking

    @classmethod
    def read(cls, given: GivenContent) -> Self:
        """Read content as it was sent. Raises BadRequest if it has no usable key."""
        key = None if spelling.is_blank(given.answer) else cls.read_key(given)
        if key is None:
            raise BadRequest(message("key_unusable", key=repr(given.answer), type=cls.type_name))
        return cls(stem=given.stem, data=given.data, answer=key, explanation=given.explanation)

    @classmethod
    @abstractmethod
    def read_key(cls, given: GivenContent) -> Key | None:
        """Return the plain form of a loosely written key, or None if it is not one of this type."""

    def as_given(self) -> GivenContent:
        return GivenContent.model_construct(**dict(self))

    def check(self) -> None:
        """Raise BadRequest, with the cause, unless the question is fit to be put on a paper."""
        if not self.stem.strip():
            raise BadRequest(message("stem_empty"))

    def edited(self, change: GivenContent) -> Self:
        """Return a checked copy that has the fields which `change` sets."""
        changes = {name: getattr(change, name) for name in change.model_fields_set}
        if self.data_describes in changes:
            changes.setdefault("data", None)
        edited = self.read(self.as_given().model_copy(update=changes))
        edited.check()
        # An editor's form sends the old explanation back, so sending it does not confirm it.
        if edited.explanation == self.explanation and not edited.has_key_of(self):
            edited.explanation = ""
        return edited

    def has_key_of(self, other: Self) -> bool:
        """Whether the same answer is right in both, so that one explanation fits both."""
        return self.answer == other.answer

    # On a shuffled paper

    @property
    def may_shuffle(self) -> bool:
        """Whether it has options that can be shown in any order."""
        return False

    def shuffled(self, order: Sequence[int]) -> Self:
        """Return a copy with the options' texts in this order, and the key to match."""
        return self

    def unshuffled(self, said: StudentAnswer, shown: Self) -> StudentAnswer:
        """Put an answer to a shuffled copy into this question's own option keys."""
        return said

    def is_offered(self, said: StudentAnswer) -> bool:
        """Whether an answer is blank or one that the paper offers. It never depends on the key."""
        return True

    # Exports and imports

    @abstractmethod
    def shown_key(self, language: Language) -> str:
        """Return the key as people read it."""

    def paper_lines(self, language: Language) -> list[str]:
        """Return the lines under the stem on a printed paper, where the student answers."""
        return []

    def key_lines(self, language: Language) -> list[str]:
        """Return the lines under the stem on a printed key."""
        return [language.message("key_answer", key=self.shown_key(language)), self.explanation]

    @abstractmethod
    def for_moodle(self, marks: float) -> MoodleQuestion:
        """Describe the question in Moodle's terms."""

    @classmethod
    @abstractmethod
    def from_moodle(cls, question: MoodleQuestion) -> GivenContent | None:
        """Read a Moodle question, or return None if it is not of this type."""

    def key_for_sheet(self, language: Language) -> str:
        """Return the whole key as the text of one cell."""
        return self.shown_key(language)

    @classmethod
    def key_from_sheet(cls, cell: str, stem: str) -> object:
        """Turn such a cell into a key that `read` accepts."""
        return cell


class ObjectiveContent(Content):
    """The content of a question that code can mark, with no model."""

    @abstractmethod
    def share_earned(self, said: StudentAnswer, *, partial_credit: bool) -> float | None:
        """Return the share of the marks that an answer earns, or None if it cannot be read."""

    def fillings(self, said: StudentAnswer) -> list[Filling]:
        """Return what an answer puts in each blank. It is empty if that cannot be told."""
        return []
