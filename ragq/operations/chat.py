"""Asking a question in a stored conversation."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from pydantic import Field

from ragq.errors import NotFound
from ragq.language import message
from ragq.metrics import Metrics
from ragq.operations.access import Caller
from ragq.operations.answering import Answering
from ragq.operations.collections import Collections
from ragq.operations.search import Asking, filter_for
from ragq.pipelines.answer.job import SummaryJob
from ragq.pipelines.answer.respond import Responder, Response
from ragq.pipelines.answer.understand import CONTEXT_TURNS, Interpreter
from ragq.queue import Queue
from ragq.slots import Slots
from ragq.store import conversations, facts
from ragq.store.conversations import Scope, Turn
from ragq.store.database import STORAGE_ERRORS, new_id
from ragq.store.tables import Allowed
from ragq.task_types import SUMMARISE


class ChatRequest(Asking):
    conversation_id: str = Field("", pattern=r"^[\w.:-]{0,100}$")
    deep_thinking: bool = False
    html: bool = False
    """Whether to send the answer as HTML too."""


@dataclass
class Exchange:
    """One question and its answer, in a stored conversation."""

    conversation_id: str
    task_id: str
    """The id by which the answer can be stopped."""
    owner: str
    title: str
    answering: Answering


class Chat:
    def __init__(
        self,
        collections: Collections,
        interpreter: Interpreter,
        responder: Responder,
        queue: Queue,
        metrics: Metrics,
        max_chats: int,
    ) -> None:
        self._collections = collections
        self._interpreter = interpreter
        self._responder = responder
        self._queue = queue
        self._metrics = metrics
        self.slots = Slots(max_chats, message("too_many_chats"))
        """The room for answers under way, which OpenAI clients share."""
        self._under_way: dict[str, Exchange] = {}

    def ask(self, caller: Caller, request: ChatRequest) -> Exchange:
        """Check a question, and prepare its exchange for `running`."""
        conversation_id = request.conversation_id or new_id()
        history = conversations.last_turns(conversation_id, caller.name, CONTEXT_TURNS)
        answering = self._answering(caller, request, history)
        return Exchange(conversation_id, new_id(), caller.name, request.question, answering)

    @contextmanager
    def running(self, exchange: Exchange) -> Iterator[None]:
        """Store the question and start its answer. On leaving, store as much as was answered."""
        answering = exchange.answering
        asked = answering.turn.model_copy()
        if not answering.start():
            yield
            return
        self._under_way[exchange.task_id] = exchange
        try:
            with suppress(*STORAGE_ERRORS):  # a full disk loses the record, not the answer
                exchange.title = conversations.add(exchange.conversation_id, exchange.owner, asked)
            yield
        finally:
            answering.stop.set()
            del self._under_way[exchange.task_id]
            trace = answering.response.trace().model_dump() if answering.response else None
            with suppress(*STORAGE_ERRORS):
                conversations.save_answer(answering.turn, trace)

    def stop(self, caller: Caller, task_id: str) -> None:
        exchange = self._under_way.get(task_id)
        if exchange is None or caller.sees_records_of not in (None, exchange.owner):
            raise NotFound(message("answer_not_under_way", task_id=task_id))
        exchange.answering.stop.set()

    def _answering(self, caller: Caller, request: ChatRequest, history: list[Turn]) -> Answering:
        only = filter_for(self._collections, caller, request)
        turn = Turn(message_id=new_id(), question=request.question, resolved=request.question)
        turn.scope = Scope(collections=request.collections, paths=request.paths)
        turn.searched = _collections_searched(only.collections, request.paths)

        def respond() -> Response:
            understood = self._interpreter.understand(
                request.question, only, request.top_k, history, limited=caller.is_limited
            )
            return self._responder.respond(
                understood, turn, request.deep_thinking, self._start_summary
            )

        return Answering(turn, respond, self.slots, self._metrics)

    def _start_summary(self, job: SummaryJob) -> str | None:
        if not facts.chat_model_has_answered.get():
            return None
        description = message("summary_description")
        return str(self._queue.submit(SUMMARISE, job, description, job.collections).id)


def _collections_searched(covered: Allowed, paths: list[str] | None) -> list[str] | None:
    """A path starts with its collection. An empty one stands for them all."""
    named = {path.strip("/").partition("/")[0] for path in paths or [""]}
    if "" in named:
        return None if covered is None else sorted(covered)
    return sorted(name for name in named if covered is None or name in covered)
