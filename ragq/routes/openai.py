"""OpenAI's chat API. A model is a collection, and the model `ragq` is all that the caller may read."""

import time
from contextlib import closing
from typing import Any

import bottle
from pydantic import Field

from ragq.errors import BadRequest, RagqError
from ragq.inference.thinking import Piece
from ragq.language import message
from ragq.operations.access import Role
from ragq.operations.answering import Answering
from ragq.operations.chat import EVERY_COLLECTION, EarlierTurn
from ragq.routing.call import Call
from ragq.routing.replies import JSON, bare_json
from ragq.routing.route import route
from ragq.routing.streams import EVENT_STREAM, Events, event, stream
from ragq.shapes import Input, Name

Json = dict[str, Any]


class TextPart(Input):
    text: str = ""


class ChatMessage(Input):
    role: str
    content: str | list[TextPart] = ""

    @property
    def text(self) -> str:
        if isinstance(self.content, str):
            return self.content
        return " ".join(part.text for part in self.content)


class Completion(Input):
    model: Name
    messages: list[ChatMessage] = Field(min_length=1)
    stream: bool = False

    def turns(self) -> list[EarlierTurn]:
        """Pair each of the user's messages with the reply that follows it."""
        turns: list[EarlierTurn] = []
        for each in self.messages:
            if each.role == "user":
                turns.append(EarlierTurn(each.text, ""))
            elif each.role == "assistant" and turns:
                turns[-1] = EarlierTurn(turns[-1].question, each.text)
        return turns


@route("GET /v1/models", Role.READER, produces=[JSON])
def list_models(call: Call) -> bottle.HTTPResponse:
    """`ragq`, and each collection."""
    collections = [each.name for each in call.app.collections.listing(call.caller)]
    names = dict.fromkeys([EVERY_COLLECTION, *collections])
    models = [{"id": name, "object": "model", "created": 0, "owned_by": "ragq"} for name in names]
    return bare_json({"object": "list", "data": models})


@route("POST /v1/chat/completions", Role.READER, produces=[JSON, EVENT_STREAM])
def complete(call: Call, body: Completion) -> bottle.HTTPResponse:
    """Answer the last user message. Sources follow the answer, and are in `sources`."""
    turns = body.turns()
    if not turns:
        raise BadRequest(message("no_user_message"))
    answering = call.app.chat.ask_unstored(call.caller, turns[-1].question, body.model, turns[:-1])
    head = {
        "id": f"chatcmpl-{answering.turn.message_id}",
        "created": int(time.time()),
        "model": body.model,
    }
    if body.stream:
        return stream(call, _chunks(answering, head))
    return bare_json(head | _whole_reply(call, answering))


def _chunks(answering: Answering, head: Json) -> Events:
    def chunk(delta: dict[str, str], finish: str | None = None, **more: object) -> str:
        choices = [{"index": 0, "delta": delta, "finish_reason": finish}]
        return event(head | {"object": "chat.completion.chunk", "choices": choices} | more)

    yield chunk({"role": "assistant", "content": ""})
    answering.start()
    try:
        with closing(answering.pieces()) as pieces:
            for piece in pieces:
                yield chunk({"content": piece.delta}) if isinstance(piece, Piece) else None
        yield chunk({"content": _source_list(answering)}, "stop", **_our_fields(answering))
    except RagqError as error:
        yield event({"error": {"message": str(error), "type": error.error}})
    yield event("[DONE]")


def _whole_reply(call: Call, answering: Answering) -> Json:
    answering.start()
    with closing(answering.pieces()) as pieces:
        for _ in pieces:
            if call.has_hung_up():
                break
    reply = {"role": "assistant", "content": answering.turn.answer + _source_list(answering)}
    choices = [{"index": 0, "message": reply, "finish_reason": "stop"}]
    completion = {"object": "chat.completion", "choices": choices, "usage": _usage(answering)}
    return completion | _our_fields(answering)


def _usage(answering: Answering) -> Json:
    used = answering.response.usage if answering.response else None
    asked, said = (used.prompt_tokens, used.answer_tokens) if used else (0, 0)
    return {"prompt_tokens": asked, "completion_tokens": said, "total_tokens": asked + said}


def _our_fields(answering: Answering) -> Json:
    return answering.turn.model_dump(include={"sources", "mode", "notice"})


def _source_list(answering: Answering) -> str:
    """List the sources as text, since that is all that such clients show."""
    return "".join(f"\n\n[{source.index}] {source.label}" for source in answering.turn.sources)
