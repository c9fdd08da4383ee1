"""Retrieval without an answer."""

from pydantic import AliasChoices, BaseModel, Field

from ragq.access import Role
from ragq.pipelines.answer import retrieval
from ragq.pipelines.answer.understand import Bypass, bypass, understand
from ragq.routes.base import Call, route
from ragq.shapes import Camel, Input, Names, QuestionText
from ragq.store import documents
from ragq.store.chunks import Filter


class Among(Input):
    collections: Names | None = Field(
        None, validation_alias=AliasChoices("collections", "collection")
    )
    paths: list[str] | None = Field(None, min_length=1, max_length=1000)
    """Documents, or folders of them."""

    def filter(self, call: Call) -> Filter:
        under = None if self.paths is None else set(documents.ids_under(self.paths))
        return Filter(call.collections(self.collections), under)


class SearchRequest(Among):
    query: QuestionText
    top_k: int = Field(5, ge=1, le=200)


class Asking(Among, Camel):
    question: QuestionText
    top_k: int | None = Field(None, ge=1, le=200)


class Result(BaseModel):
    chunk_id: str
    collection: str
    path: str
    doc_id: str
    page: int | None
    section: str
    text: str
    score: float


class Results(BaseModel):
    results: list[Result]


@route("POST /search", Role.READER)
def search(call: Call, body: SearchRequest) -> Results:
    """The best chunks, by keywords and vectors together."""
    hits = retrieval.search(call.services, body.query, body.filter(call), body.top_k)
    shown = ("collection", "path", "doc_id", "page", "section", "text")
    return Results(
        results=[
            Result(
                chunk_id=hit.chunk.public_id,
                score=round(hit.score, 4),
                **{name: getattr(hit.chunk, name) for name in shown},
            )
            for hit in hits
        ]
    )


@route("GET /rag/eval", Role.READER)
def evaluation_bypass(call: Call, query: Asking) -> Bypass:
    """All that chat does with a question before it generates."""
    limited = call.caller.collections is not None
    return bypass(
        understand(call.services, query.question, query.filter(call), query.top_k, limited=limited)
    )
