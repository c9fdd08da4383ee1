"""Retrieval without an answer."""

from pydantic import AliasChoices, BaseModel, Field

from ragq.inference.reranker import Reranker
from ragq.operations.access import Caller
from ragq.operations.collections import Collections
from ragq.pipelines.answer.bypass import Bypass, bypass
from ragq.pipelines.answer.retrieval import Hit, Retriever, reranked
from ragq.pipelines.answer.understand import Interpreter
from ragq.shapes import Camel, Input, Names, QuestionText
from ragq.store import documents
from ragq.store.chunks import Filter

RERANKED = 20


class Among(Input):
    """Where to look. With neither field, that is all that the caller may read."""

    collections: Names | None = Field(
        None, validation_alias=AliasChoices("collections", "collection")
    )
    paths: list[str] | None = Field(None, min_length=1, max_length=1000)
    """Documents, or folders of them."""


class SearchRequest(Among):
    query: QuestionText
    top_k: int = Field(5, ge=1, le=200)
    rerank: bool | None = None
    """Whether to use the reranker, which is slower. By default, only if `rerank_model` is set."""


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


def filter_for(collections: Collections, caller: Caller, among: Among) -> Filter:
    """Turn where a caller asks to look into where they may."""
    under_paths = None if among.paths is None else set(documents.ids_under(among.paths))
    return Filter(collections.covered(caller, among.collections), under_paths)


class Search:
    def __init__(
        self,
        collections: Collections,
        retriever: Retriever,
        reranker: Reranker | None,
        interpreter: Interpreter,
        reranks_by_default: bool,
    ) -> None:
        self._collections = collections
        self._retriever = retriever
        self._reranker = reranker
        self._interpreter = interpreter
        self._reranks_by_default = reranks_by_default

    def best_chunks(self, caller: Caller, request: SearchRequest) -> Results:
        only = filter_for(self._collections, caller, request)
        reranks = self._reranks_by_default if request.rerank is None else request.rerank
        if reranks and self._reranker:
            candidates = self._retriever.search(request.query, only, max(request.top_k, RERANKED))
            hits = reranked(candidates, request.query, self._reranker)[: request.top_k]
        else:
            hits = self._retriever.search(request.query, only, request.top_k)
        return Results(results=[_result(hit) for hit in hits])

    def as_chat_would(self, caller: Caller, request: Asking) -> Bypass:
        """Do all that chat does with a question before it generates."""
        only = filter_for(self._collections, caller, request)
        understood = self._interpreter.understand(
            request.question, only, request.top_k, limited=caller.is_limited
        )
        return bypass(understood)


def _result(hit: Hit) -> Result:
    chunk = hit.chunk
    return Result(
        chunk_id=chunk.public_id,
        collection=chunk.collection,
        path=chunk.path,
        doc_id=chunk.doc_id,
        page=chunk.page,
        section=chunk.section,
        text=chunk.text,
        score=round(hit.score, 4),
    )
