"""Draft an evaluation set from an exam's questions."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from ragq.language import localised
from ragq.pipelines.evaluation.sets import Query
from ragq.pipelines.questions import BLANK, Question


def queries_from(questions: Iterable[Question], mode: str) -> list[Query]:
    queries = []
    for question in questions:
        trace = question.source_trace
        stem = re.sub(r"^\[[^]]*\] |^【[^】]*】", "", question.content.stem)
        if BLANK in stem:
            stem = stem.replace(BLANK, localised(stem, "什么", "what")).rstrip(
                ".。；;"
            ) + localised(stem, "？", "?")
        queries.append(
            Query(
                query_id=question.question_id,
                query=stem,
                expected_doc_ids=[PurePosixPath(trace.document_name).stem],
                ground_truth=" ".join(source.snippet for source in trace.sources),
                origin="model-made" if mode == "model" else "rule-made",
            )
        )
    return queries
