"""Chat, streamed in the protocol of nageoffer/ragent."""

import time
from contextlib import closing

import bottle

from ragq.errors import Overloaded, RagqError
from ragq.language import language_of
from ragq.operations.access import Role
from ragq.operations.answering import Evidence
from ragq.operations.chat import ChatRequest, Exchange
from ragq.operations.conversations import answer_html, shown
from ragq.routing.call import Call
from ragq.routing.envelope import error_fields, worded
from ragq.routing.route import route
from ragq.routing.streams import EVENT_STREAM, Events, event, stream
from ragq.shapes import Camel, Input

_FINISH_FIELDS = {
    "message_id",
    "message_status",
    "mode",
    "notice",
    "chunk_ids",
    "sources",
    "refused",
    "summary_task_id",
}
_HTML_FIELDS = {"html", "notice_reason"}
HTML_EVERY_SECONDS = 0.1
TITLE_LENGTH_IN_EVENTS = 30


class StopRequest(Input, Camel):
    task_id: str


@route("GET /rag/v3/chat", Role.READER, produces=[EVENT_STREAM])
def chat(call: Call, query: ChatRequest) -> bottle.HTTPResponse:
    """Answer a question, with sources. Events: meta, evidence, message, html, finish, done."""
    return stream(call, _events(call, call.app.chat.ask(call.caller, query), query.html))


@route("POST /rag/v3/chat", Role.READER, produces=[EVENT_STREAM])
def chat_by_post(call: Call, body: ChatRequest) -> bottle.HTTPResponse:
    """The same, from JSON."""
    return chat(call, body)


@route("POST /rag/v3/stop", Role.READER)
def stop(call: Call, query: StopRequest) -> None:
    """End an answer. Its stream gets `cancel` in place of `finish`."""
    call.app.chat.stop(call.caller, query.task_id)


def _events(call: Call, exchange: Exchange, with_html: bool) -> Events:
    turn = exchange.answering.turn
    rendered_length, rendered_at = 0, 0.0
    try:
        with call.app.chat.running(exchange), closing(exchange.answering.pieces()) as pieces:
            yield event(
                {"conversationId": exchange.conversation_id, "taskId": exchange.task_id}, "meta"
            )
            for piece in pieces:
                if isinstance(piece, Evidence):
                    sources = [source.model_dump() for source in piece.sources]
                    yield event({"sources": sources}, "evidence")
                else:
                    yield piece and event(piece._asdict(), "message")
                # Each has the whole answer so far, since a later character can change the markup.
                is_due = time.monotonic() >= rendered_at + HTML_EVERY_SECONDS
                if with_html and is_due and len(turn.answer) > rendered_length:
                    rendered_length, rendered_at = len(turn.answer), time.monotonic()
                    yield event({"html": answer_html(turn)}, "html")
    except Overloaded:
        busy = language_of(turn.question).message("service_busy")
        yield event({"type": "response", "delta": busy}, "reject")
    except RagqError as error:
        yield event(worded(call, error_fields(error)), "error")
    else:
        ending = "finish" if turn.message_status == "NORMAL" else "cancel"
        title = exchange.title[:TITLE_LENGTH_IN_EVENTS]
        fields = turn.model_dump(include=_FINISH_FIELDS) | {"title": title}
        if with_html:
            fields |= shown(turn).model_dump(include=_HTML_FIELDS)
        yield event(worded(call, fields), ending)
    yield event("[DONE]", "done")
