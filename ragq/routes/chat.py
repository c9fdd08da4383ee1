"""Chat, streamed. An answer is made on a thread of its own, so that it can be left at any moment."""

import logging
import queue
import threading
import time
from collections.abc import Generator
from contextlib import closing, suppress

import bottle
from pydantic import Field

from ragq.access import Role
from ragq.errors import NotFound, Overloaded, RagqError
from ragq.inference.thinking import Piece
from ragq.language import localised
from ragq.pipelines.answer.respond import Response
from ragq.pipelines.answer.understand import understand
from ragq.routes.base import Call, route
from ragq.routes.search import Asking
from ragq.routes.streams import EVENT_STREAM, Events, event, stream
from ragq.shapes import Camel, Input
from ragq.store import conversations
from ragq.store.conversations import Turn
from ragq.store.database import STORAGE_ERRORS, db, new_id

log = logging.getLogger(__name__)
BUSY = ("系统繁忙，请稍后再试。", "The service is busy. Please try again shortly.")


class ChatRequest(Asking):
    conversation_id: str = Field("", pattern=r"^[\w.:-]{0,100}$")
    deep_thinking: bool = False


class StopRequest(Input, Camel):
    task_id: str


class Answering:
    """One question. `turn` holds the answer so far."""

    def __init__(self, call: Call, request: ChatRequest, previous: Turn | None) -> None:
        self.call = call
        self.request = request
        self.previous = previous
        self.only = request.filter(call)
        self.turn = Turn(message_id=new_id(), question=request.question, resolved=request.question)
        self.stop = threading.Event()
        self.response: Response | None = None
        self._made: queue.SimpleQueue[Piece | RagqError | None] = queue.SimpleQueue()

    def start(self) -> None:
        self.call.server.chats.take()
        threading.Thread(target=self._make, daemon=True).start()

    def pieces(self) -> Generator[Piece | None, None, None]:
        """None now and then while waiting. Leaving early stops the model."""
        started, is_first = time.monotonic(), True
        try:
            while not self.stop.is_set():
                try:
                    made = self._made.get(timeout=0.1)
                except queue.Empty:
                    yield None
                    continue
                if isinstance(made, RagqError):
                    raise made
                if made is None:
                    self.turn.message_status = "NORMAL"
                    return
                if is_first:
                    self.call.server.metrics.first_token.observe(time.monotonic() - started)
                is_first = False
                yield made
        finally:
            self.stop.set()

    def _make(self) -> None:
        call, request, end = self.call, self.request, None
        try:
            limited = call.caller.collections is not None
            understood = understand(
                call.services,
                request.question,
                self.only,
                request.top_k,
                self.previous,
                limited=limited,
            )
            self.response = Response(call.services, understood, self.turn, request.deep_thinking)
            with closing(self.response.pieces()) as pieces:
                while not self.stop.is_set() and (piece := next(pieces, None)):
                    self._made.put(piece)
        except RagqError as error:
            end = error
        except Exception:
            log.exception("a question failed")
            end = RagqError("Internal error. The server's log has the details.")
        finally:
            call.server.chats.release()
            db.close()
            self._made.put(end)


def _chat(call: Call, request: ChatRequest) -> bottle.HTTPResponse:
    conversation_id = request.conversation_id or new_id()
    task_id = new_id()
    owner = call.caller.name
    answering = Answering(call, request, conversations.last_turn(conversation_id, owner))
    turn = answering.turn

    def answer() -> Events:
        answering.start()
        title = turn.question
        try:
            with closing(answering.pieces()) as pieces:
                for piece in pieces:
                    yield piece and event(piece._asdict(), "message")
        finally:
            trace = answering.response.trace().model_dump() if answering.response else None
            with suppress(*STORAGE_ERRORS):  # a full disk loses the record, not the answer
                title = conversations.add(conversation_id, owner, turn, trace)
        shown = {"message_id", "message_status", "mode", "notice", "chunk_ids", "sources"}
        name = "finish" if turn.message_status == "NORMAL" else "cancel"
        yield event(turn.model_dump(include=shown) | {"title": title}, name)

    def events() -> Events:
        call.server.stops[task_id] = owner, answering.stop
        try:
            yield event({"conversationId": conversation_id, "taskId": task_id}, "meta")
            yield from answer()
        except Overloaded:
            yield event({"type": "response", "delta": localised(turn.question, *BUSY)}, "reject")
        except RagqError as error:
            yield event({"error": error.error, "message": str(error)}, "error")
        finally:
            del call.server.stops[task_id]
        yield event("[DONE]", "done")

    return stream(call, events())


@route("GET /rag/v3/chat", Role.READER, produces=[EVENT_STREAM])
def chat(call: Call, query: ChatRequest) -> bottle.HTTPResponse:
    """Answer a question, with sources. Events: meta, message, finish, done."""
    return _chat(call, query)


@route("POST /rag/v3/chat", Role.READER, produces=[EVENT_STREAM])
def chat_by_post(call: Call, body: ChatRequest) -> bottle.HTTPResponse:
    """The same, from JSON."""
    return _chat(call, body)


@route("POST /rag/v3/stop", Role.READER)
def stop(call: Call, query: StopRequest) -> None:
    """End an answer. Its stream gets `cancel` in place of `finish`."""
    owner, signal = call.server.stops.get(query.task_id, ("", None))
    if signal is None or call.caller.sees_records_of not in (None, owner):
        raise NotFound(f"No answer with taskId {query.task_id} is under way.")
    signal.set()
