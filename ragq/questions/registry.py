"""The types of question, in the order in which a paper has them."""

from typing import TYPE_CHECKING, Literal

from ragq.questions.content import Content
from ragq.questions.fill_blank import FillBlank
from ragq.questions.multiple_choice import MultipleChoice
from ragq.questions.single_choice import SingleChoice
from ragq.questions.subjective import Subjective
from ragq.questions.true_false import TrueFalse

_TYPES: list[type[Content]] = [SingleChoice, MultipleChoice, TrueFalse, FillBlank, Subjective]

CONTENT_TYPES = {content_type.type_name: content_type for content_type in _TYPES}
QUESTION_TYPES = tuple(CONTENT_TYPES)

# Requests are validated against the registered names, which a type checker cannot compute.
if TYPE_CHECKING:
    QuestionType = str
else:
    QuestionType = Literal[QUESTION_TYPES]
