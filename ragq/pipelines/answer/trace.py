"""The record of how an answer was made."""

from collections.abc import Sequence

from ragq.inference.chat import Messages, Usage
from ragq.pipelines.answer.prompts import Recipe
from ragq.pipelines.answer.retrieval import Hit
from ragq.pipelines.answer.understand import Part, Understanding
from ragq.shapes import Camel
from ragq.store.conversations import Source


class Candidate(Camel):
    chunk_id: str
    path: str
    page: int | None
    score: float
    keyword: float
    similarity: float | None


class PartTrace(Camel):
    question: str
    intent: str | None
    intent_score: float | None
    has_evidence: bool
    candidates: list[Candidate]


class _Figures(Camel):
    parts: list[PartTrace]
    prompt_tokens: int
    answer_tokens: int
    milliseconds: dict[str, float]


class Trace(_Figures):
    """A trace as it is shown."""

    prompt: Messages
    """The messages that the model was sent. A long summary has a pair for each of its parts."""


class StoredTrace(_Figures):
    """A trace as it is kept. It holds no text of any document."""

    recipes: list[Recipe] = []

    def shown(self, evidence: Sequence[Source]) -> Trace:
        """Build the prompt again from the excerpts that the conversation keeps."""
        prompt = [message for recipe in self.recipes for message in recipe.messages(evidence)]
        return Trace(**{name: value for name, value in self if name != "recipes"}, prompt=prompt)


def trace_of(understood: Understanding, recipes: list[Recipe], usage: Usage) -> StoredTrace:
    return StoredTrace(
        parts=list(map(_part_trace, understood.parts)),
        prompt_tokens=usage.prompt_tokens,
        answer_tokens=usage.answer_tokens,
        milliseconds=understood.milliseconds,
        recipes=recipes,
    )


def _part_trace(part: Part) -> PartTrace:
    return PartTrace(
        question=part.question,
        intent=part.leaf.intent_code if part.leaf else None,
        intent_score=part.match.score if part.match else None,
        has_evidence=part.has_evidence,
        candidates=list(map(_candidate, part.research.hits)),
    )


def _candidate(hit: Hit) -> Candidate:
    return Candidate(
        chunk_id=hit.chunk.public_id,
        path=hit.chunk.path,
        page=hit.chunk.page,
        score=hit.score,
        keyword=hit.keyword,
        similarity=hit.similarity,
    )
