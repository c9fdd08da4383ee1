"""All that happens before generation. Chat and the evaluation bypass both call `understand`."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from ragq.errors import ModelError, Unavailable
from ragq.inference.chat import ChatModel
from ragq.pipelines.answer import rewrite
from ragq.pipelines.answer.intents import IntentClassifier, Match
from ragq.pipelines.answer.retrieval import Hit, Retriever, bearing_on
from ragq.pipelines.answer.tools import Tools
from ragq.shapes import Camel
from ragq.store.chunks import Filter
from ragq.store.conversations import Turn
from ragq.store.intents import Kind, Tree

DEFAULT_TOP_K = 10
LEADERS = 3
# Skipping retrieval is costly when wrong, so below this score the documents are asked first.
SURE_INTENT = 0.45


@dataclass
class Part:
    """One of the questions in a question."""

    question: str
    match: Match | None = None
    hits: list[Hit] = field(default_factory=list)
    has_evidence: bool = False
    tool_output: str | None = None

    @property
    def leaf(self) -> Tree | None:
        return self.match.leaf if self.match else None

    @property
    def kind(self) -> Kind:
        return self.leaf.kind if self.leaf else Kind.KNOWLEDGE


@dataclass
class Understanding:
    question: str
    parts: list[Part] = field(default_factory=list)
    hits: list[Hit] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    milliseconds: dict[str, float] = field(default_factory=dict)

    @contextmanager
    def timing(self, stage: str) -> Iterator[None]:
        started = time.perf_counter()
        try:
            yield
        finally:
            spent = 1000 * (time.perf_counter() - started)
            self.milliseconds[stage] = round(self.milliseconds.get(stage, 0) + spent, 1)


class Bypass(Camel):
    """What an evaluation needs to know of a question, and chat does not show."""

    retrieved_doc_ids: list[str]
    retrieved_chunk_ids: list[str]
    retrieved_contexts: list[str]
    retrieved_context_doc_ids: list[str | None]
    sub_intents: list[str] = []
    intent_leaf_ids: list[str | None] = []
    has_kb: bool = False
    has_mcp: bool = False
    mcp_context: str | None = None
    latency_ms: int = 0


class Interpreter:
    def __init__(
        self, retriever: Retriever, intents: IntentClassifier, tools: Tools, chat: ChatModel
    ) -> None:
        self.retriever = retriever
        self.intents = intents
        self.tools = tools
        self.chat = chat

    def understand(
        self,
        question: str,
        only: Filter,
        top_k: int | None = None,
        previous: Turn | None = None,
        *,
        limited: bool = False,
    ) -> Understanding:
        """A `limited` caller has only the tools whose leaves name one of its collections."""
        result = Understanding(question)
        with result.timing("rewrite"):
            if previous:
                result.question = rewrite.resolve(
                    self.retriever.embedder, self.chat, question, previous.resolved, previous.answer
                )
            result.parts = [
                Part(text) for text in rewrite.split(self.retriever.embedder, result.question)
            ]
        with result.timing("intent"), suppress(ModelError):
            for part in result.parts:
                part.match = self.intents.classify(part.question)
                own = set(part.leaf.collections if part.leaf else ()).intersection(
                    only.collections or ()
                )
                if limited and part.kind == Kind.TOOL and not own:
                    part.match = None
        asked_for = (part.leaf.top_k or 0 for part in result.parts if part.leaf)
        top_k = top_k or max(asked_for, default=0) or DEFAULT_TOP_K
        for part in result.parts:
            with result.timing("retrieval"):
                self._retrieve(part, only, top_k)
            if part.leaf and part.kind == Kind.TOOL:
                with result.timing("tool"):
                    try:
                        part.tool_output = self.tools.call_tool(
                            part.leaf.mcp_tool_id, part.question
                        )
                    except Unavailable as error:
                        result.problems.append(str(error))
        with result.timing("retrieval"):
            result.hits = self._merge(result, only, top_k)
        return result

    def _retrieve(self, part: Part, only: Filter, top_k: int) -> None:
        if part.match and part.kind != Kind.KNOWLEDGE and part.match.score >= SURE_INTENT:
            return
        favoured = part.leaf.collections if part.leaf else []
        part.hits = self.retriever.search(part.question, only, top_k, favoured)
        part.has_evidence = bool(bearing_on(part.hits[:LEADERS], only))
        if part.kind != Kind.KNOWLEDGE:
            if part.has_evidence:
                part.match = None
            else:
                part.hits = []

    def _merge(self, result: Understanding, only: Filter, top_k: int) -> list[Hit]:
        """Parts often shed light on each other, so the whole question ranks. Each part's best is kept."""
        searched = [part for part in result.parts if part.hits]
        if len(searched) < 2:
            return searched[0].hits if searched else []
        whole = self.retriever.search(result.question, only, top_k)
        ranked = [*whole[:LEADERS], *(part.hits[0] for part in searched), *whole[LEADERS:]]
        return list({hit.chunk.digest: hit for hit in ranked}.values())[:top_k]


def bypass(understood: Understanding) -> Bypass:
    chunks = [hit.chunk for hit in understood.hits]
    outputs = [part.tool_output for part in understood.parts if part.tool_output is not None]
    return Bypass(
        retrieved_doc_ids=unique_ids([chunk.doc_id for chunk in chunks]),
        retrieved_chunk_ids=[chunk.public_id for chunk in chunks],
        retrieved_contexts=[chunk.text for chunk in chunks],
        retrieved_context_doc_ids=[chunk.doc_id for chunk in chunks],
        sub_intents=[part.question for part in understood.parts],
        intent_leaf_ids=[part.leaf.intent_code if part.leaf else None for part in understood.parts],
        has_kb=any(part.has_evidence for part in understood.parts),
        has_mcp=bool(outputs),
        mcp_context="\n".join(outputs) if outputs else None,
        latency_ms=round(sum(understood.milliseconds.values())),
    )


def unique_ids(per_chunk: list[str | None]) -> list[str]:
    return list(dict.fromkeys(filter(None, per_chunk)))
