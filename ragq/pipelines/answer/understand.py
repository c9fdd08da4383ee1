"""All that happens before the evidence is chosen. Chat and the evaluation bypass share it."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import zip_longest

from ragq.errors import ModelError, Unavailable
from ragq.inference.chat import ChatModel
from ragq.pipelines.answer import wording
from ragq.pipelines.answer.intents import IntentClassifier, Match
from ragq.pipelines.answer.research import Research, Researcher
from ragq.pipelines.answer.retrieval import Hit
from ragq.pipelines.answer.tools import Tools
from ragq.store.chunks import Filter
from ragq.store.conversations import Source, Turn
from ragq.store.intents import Kind, Tree

DEFAULT_TOP_K = 10
# Skipping retrieval is costly when wrong, so below this score the documents are asked first.
SURE_INTENT = 0.45
CONTEXT_TURNS = 2
CONTEXT_LENGTH = 200


@dataclass(frozen=True)
class Calculated:
    """The finished answer to a part that calculates over a table."""

    text: str
    source: Source | None = None
    """The table. With none, the text says why nothing was calculated."""
    notice: str = ""


@dataclass
class Part:
    """One of the questions in a question."""

    asked: str
    context: str
    """What was asked before it, in this question and in the conversation."""
    match: Match | None = None
    research: Research = field(default_factory=Research)
    tool_output: str | None = None
    calculated: Calculated | None = None

    @property
    def question(self) -> str:
        """The part as it was searched for: with its context, if it leans on that."""
        return f"{self.context} {self.asked}" if self.research.leans_on_context else self.asked

    @property
    def has_evidence(self) -> bool:
        return bool(self.research.sides or self.research.covered or self.calculated)

    @property
    def leaf(self) -> Tree | None:
        return self.match.leaf if self.match else None

    @property
    def kind(self) -> Kind:
        return self.leaf.kind if self.leaf else Kind.KNOWLEDGE


@dataclass
class Understanding:
    question: str
    top_k: int | None
    """How many passages the caller asked for, if they did."""
    parts: list[Part] = field(default_factory=list)
    hits: list[Hit] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    milliseconds: dict[str, float] = field(default_factory=dict)

    @property
    def context(self) -> str:
        """The earlier questions that this one leans on. Empty if it stands alone."""
        first = self.parts[0]
        return first.context if first.research.leans_on_context else ""

    @contextmanager
    def timing(self, stage: str) -> Iterator[None]:
        started = time.perf_counter()
        try:
            yield
        finally:
            spent = 1000 * (time.perf_counter() - started)
            self.milliseconds[stage] = round(self.milliseconds.get(stage, 0) + spent, 1)


class Interpreter:
    """Splits a question into parts, and finds each part's intent and evidence."""

    def __init__(
        self,
        researcher: Researcher,
        intents: IntentClassifier,
        tools: Tools,
        chat: ChatModel,
        calculate: Callable[[Part, Filter], Calculated | None] = lambda part, only: None,
    ) -> None:
        self._researcher = researcher
        self._intents = intents
        self._tools = tools
        self._chat = chat
        self._calculate = calculate

    def understand(
        self,
        question: str,
        only: Filter,
        top_k: int | None = None,
        history: Sequence[Turn] = (),
        *,
        limited: bool = False,
    ) -> Understanding:
        """`history` is oldest first. A `limited` caller has only its own collections' tools."""
        result = Understanding(question, top_k)
        with result.timing("rewrite"):
            result.parts = _parts(question, history)
        with result.timing("intent"), suppress(ModelError):
            for part in result.parts:
                part.match = self._intent(part, only, limited)
        of_leaves = (part.leaf.top_k or 0 for part in result.parts if part.leaf)
        top_k = top_k or max(of_leaves, default=0) or DEFAULT_TOP_K
        with result.timing("retrieval"):
            for part in result.parts:
                self._research(part, only, top_k)
        with result.timing("calculation"):
            for part in result.parts:
                part.calculated = self._calculate(part, only)
                if part.calculated:
                    part.research.sides = []  # a few of the rows must not be answered from
        if history and not any(p.has_evidence or p.kind != Kind.KNOWLEDGE for p in result.parts):
            self._try_rewritten(result, history[-1], only, top_k)
        for part in result.parts:
            if part.leaf and part.kind == Kind.TOOL:
                self._call_tool(result, part, part.leaf)
        result.hits = _in_turn([part.research.hits for part in result.parts])[:top_k]
        return result

    def _intent(self, part: Part, only: Filter, limited: bool) -> Match | None:
        match = self._intents.classify(part.asked)
        if match is None and part.context:
            in_context = self._intents.classify(f"{part.context} {part.asked}")
            match = in_context if in_context and in_context.leaf.kind != Kind.SYSTEM else None
        if match and limited and match.leaf.kind == Kind.TOOL:
            is_own = set(match.leaf.collections).intersection(only.collections or ())
            return match if is_own else None
        return match

    def _research(self, part: Part, only: Filter, top_k: int) -> None:
        if part.match and part.kind != Kind.KNOWLEDGE and part.match.score >= SURE_INTENT:
            return
        favoured = part.leaf.collections if part.leaf else []
        part.research = self._researcher.research(
            part.asked, only, top_k, context=part.context, favoured=favoured
        )
        if part.kind != Kind.KNOWLEDGE:
            if part.has_evidence:
                part.match = None
            else:
                part.research = Research()

    def _try_rewritten(self, result: Understanding, last: Turn, only: Filter, top_k: int) -> None:
        """Nothing was found either way, so the question may lean on the last answer."""
        with result.timing("rewrite"):
            whole = wording.rewritten(self._chat, result.question, last.resolved, last.answer)
        if whole:
            part = Part(whole, context="")
            with result.timing("retrieval"):
                self._research(part, only, top_k)
            if part.has_evidence:
                result.question, result.parts = whole, [part]

    def _call_tool(self, result: Understanding, part: Part, leaf: Tree) -> None:
        request = f"{part.context} {part.asked}".strip()
        with result.timing("tool"):
            try:
                part.tool_output = self._tools.call(leaf.mcp_tool_id, request)
            except Unavailable as error:
                result.problems.append(str(error))


def _parts(question: str, history: Sequence[Turn]) -> list[Part]:
    earlier = [turn.question for turn in history[-CONTEXT_TURNS:]]
    asked = wording.split(question)
    contexts = [earlier, *(asked[:number] for number in range(1, len(asked)))]
    return [Part(text, _shortened(each)) for text, each in zip(asked, contexts, strict=True)]


def _shortened(questions: Sequence[str]) -> str:
    return " ".join(question[-CONTEXT_LENGTH:] for question in questions)


def _in_turn(rankings: list[list[Hit]]) -> list[Hit]:
    """Merge the parts' rankings by taking a chunk from each in turn."""
    merged: dict[bytes, Hit] = {}
    for hits in zip_longest(*rankings):
        for hit in filter(None, hits):
            merged.setdefault(hit.chunk.digest, hit)
    return list(merged.values())
