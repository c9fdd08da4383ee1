"""Draft an evaluation set from an exam's questions."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from ragq.language import language_of
from ragq.pipelines.evaluation.sets import Query
from ragq.questions import BLANK, Question

_LEADING_TITLE = re.compile(r"^\[[^]]*\] |^【[^】]*】")


def queries_from(questions: Iterable[Question], mode: str) -> list[Query]:
    """Make a query of each question, which expects the document that the question came from."""
    return [
        Query(
            query_id=question.question_id,
            query=_as_asked(question.content.stem),
            expected_doc_ids=[PurePosixPath(question.source_trace.document_name).stem],
            ground_truth=" ".join(source.snippet for source in question.source_trace.sources),
            origin="model-made" if mode == "model" else "rule-made",
        )
        for question in questions
    ]


def _as_asked(stem: str) -> str:
    """Word a stem as a person would ask it: with no title before it, and no blank."""
    stem = _LEADING_TITLE.sub("", stem)
    if BLANK not in stem:
        return stem
    language = language_of(stem)
    filled = stem.replace(BLANK, language.message("word_for_a_blank"))
    return filled.rstrip(".。；;") + language.question_mark
