"""Questions, with a module for each type: its content, validity check, marking and exports.

`content.py` says what a type must provide, and `registry.py` lists the types.
"""

from ragq.questions.content import Content, ObjectiveContent
from ragq.questions.fill_blank import BLANK
from ragq.questions.given import (
    MAX_TEXT,
    Data,
    GivenContent,
    Marks,
    Option,
    ScoringPoint,
    StudentAnswer,
)
from ragq.questions.question import (
    NewQuestion,
    PaperQuestion,
    Question,
    QuestionChange,
    Source,
    SourceTrace,
)
from ragq.questions.registry import CONTENT_TYPES, QUESTION_TYPES, QuestionType

__all__ = [
    "BLANK",
    "CONTENT_TYPES",
    "MAX_TEXT",
    "QUESTION_TYPES",
    "Content",
    "Data",
    "GivenContent",
    "Marks",
    "NewQuestion",
    "ObjectiveContent",
    "Option",
    "PaperQuestion",
    "Question",
    "QuestionChange",
    "QuestionType",
    "ScoringPoint",
    "Source",
    "SourceTrace",
    "StudentAnswer",
]
