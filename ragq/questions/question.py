"""A question of an exam: its content with its marks and sources, its edits, and the student's view."""

from typing import Self

from pydantic import BaseModel, Field, ValidationInfo, field_validator

from ragq.questions.content import Content
from ragq.questions.given import Data, GivenContent, Marks, Option
from ragq.questions.registry import CONTENT_TYPES, QuestionType
from ragq.shapes import Input


class Source(BaseModel):
    chunk_id: str
    path: str
    page: int | None
    section: str
    snippet: str

    @property
    def collection(self) -> str:
        return self.path.partition("/")[0]


class SourceTrace(BaseModel):
    """Where a question came from. It is empty for one that a trainer wrote."""

    document_name: str = ""
    chunk_ids: list[str] = []
    page_numbers: list[int] = []
    sources: list[Source] = []

    @property
    def citation(self) -> str:
        return ", ".join([self.document_name, *(f"p. {page}" for page in self.page_numbers)])


class QuestionChange(Input):
    """New marks, or new values for the fields of `content` that are given."""

    content: GivenContent | None = None
    max_score: Marks | None = None


class PaperQuestion(BaseModel):
    """What a student sees of a question: no key, explanation or source."""

    question_id: str
    question_type: QuestionType
    max_score: float
    stem: str
    options: list[Option]
    blank_count: int


class Question(BaseModel):
    question_id: str
    question_type: QuestionType
    difficulty: int
    max_score: float
    content: Content
    source_trace: SourceTrace
    source_changed: bool = False

    @field_validator("content", mode="before")
    @classmethod
    def _as_its_type(cls, content: object, info: ValidationInfo) -> Content:
        """Load the content with the class that `question_type` names."""
        if "question_type" not in info.data:
            raise ValueError("it cannot be read without a valid question_type")
        return CONTENT_TYPES[info.data["question_type"]].model_validate(content)

    def edited(self, change: QuestionChange) -> Self:
        """Return a changed copy. Raises BadRequest if the change would make it invalid."""
        edited = self.model_copy()
        if change.content:
            edited.content = self.content.edited(change.content)
        if change.max_score is not None:
            edited.max_score = change.max_score
        return edited

    def for_student(self) -> PaperQuestion:
        return PaperQuestion(
            question_id=self.question_id,
            question_type=self.question_type,
            max_score=self.max_score,
            stem=self.content.stem,
            options=self.content.options,
            blank_count=self.content.blank_count,
        )


class NewQuestion(Input):
    """A question as a trainer writes it, or as a file has it."""

    question_type: QuestionType
    content: GivenContent
    max_score: Marks | None = None
    """Left out, it is the usual for its type."""
    difficulty: int = Field(3, ge=1, le=5)

    def checked(self, source_trace: SourceTrace | None = None) -> Question:
        """Return it as a question that has no id yet. Raises BadRequest if it is not fit to be asked."""
        content_type = CONTENT_TYPES[self.question_type]
        given = self.content.model_copy()
        if given.data == Data():
            given.data = None
        # An edit that changes nothing still checks the content, and fills in what follows from it.
        content = content_type.read(given).edited(GivenContent())
        return Question(
            question_id="",
            question_type=self.question_type,
            difficulty=self.difficulty,
            max_score=content_type.default_marks if self.max_score is None else self.max_score,
            content=content,
            source_trace=source_trace or SourceTrace(),
        )
