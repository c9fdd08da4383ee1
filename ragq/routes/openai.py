"""OpenAI's chat API. A model is a collection; the model `ragq` is all that the caller may read."""

import json
import time
from contextlib import closing
from typing import Any

import bottle
from pydantic import Field

from ragq.access import Role
from ragq.errors import BadRequest, RagqError
from ragq.routes.base import Call, route
from ragq.routes.chat import Answering, ChatRequest
from ragq.routes.collections import list_collections
from ragq.routes.streams import EVENT_STREAM, Events, event, hung_up, stream
from ragq.shapes import Input, Name
from ragq.store.conversations import Turn

EVERYTHING = "ragq"
JSON = "application/json"


class TextPart(Input):
    text: str = ""


class ChatMessage(Input):
    role: str
    content: str | list[TextPart] = ""

    @property
    def text(self) -> str:
        return (
            self.content
            if isinstance(self.content, str)
            else " ".join(p.text for p in self.content)
        )


class Completion(Input):
    model: Name
    messages: list[ChatMessage] = Field(min_length=1)
    stream: bool = False


def _reply(body: dict[str, Any]) -> bottle.HTTPResponse:
    return bottle.HTTPResponse(json.dumps(body), content_type=JSON)


@route("GET /v1/models", Role.READER, produces=[JSON])
def list_models(call: Call) -> bottle.HTTPResponse:
    """`ragq`, and each collection."""
    names = dict.fromkeys([EVERYTHING, *(each.name for each in list_collections(call).collections)])
    models = [{"id": name, "object": "model", "created": 0, "owned_by": "ragq"} for name in names]
    return _reply({"object": "list", "data": models})


@route("POST /v1/chat/completions", Role.READER, produces=[JSON, EVENT_STREAM])
def complete(call: Call, body: Completion) -> bottle.HTTPResponse:
    """Answer the last user message. Sources follow the answer, and are in `sources`."""
    answering = _answering(call, body)
    turn = answering.turn
    head = {"id": f"chatcmpl-{turn.message_id}", "created": int(time.time()), "model": body.model}

    def chunk(delta: dict[str, str], finish: str | None = None, **more: object) -> str:
        choices = [{"index": 0, "delta": delta, "finish_reason": finish}]
        return event(head | {"object": "chat.completion.chunk", "choices": choices} | more)

    def events() -> Events:
        yield chunk({"role": "assistant", "content": ""})
        try:
            answering.start()
            with closing(answering.pieces()) as pieces:
                for piece in pieces:
                    yield piece and chunk({"content": piece.delta})
            yield chunk({"content": _source_list(turn)}, "stop", **_extras(turn))
        except RagqError as error:
            yield event({"error": {"message": str(error), "type": error.error}})
        yield event("[DONE]")

    if body.stream:
        return stream(call, events())
    answering.start()
    with closing(answering.pieces()) as pieces:
        any(hung_up(call)() for _ in pieces)
    message = {"role": "assistant", "content": turn.answer + _source_list(turn)}
    choices = [{"index": 0, "message": message, "finish_reason": "stop"}]
    used = answering.response.usage if answering.response else None
    asked, said = (used.prompt_tokens, used.answer_tokens) if used else (0, 0)
    usage = {"prompt_tokens": asked, "completion_tokens": said, "total_tokens": asked + said}
    return _reply(
        head | {"object": "chat.completion", "choices": choices, "usage": usage} | _extras(turn)
    )


def _answering(call: Call, body: Completion) -> Answering:
    asked = [message.text for message in body.messages if message.role == "user"]
    if not asked:
        raise BadRequest("messages: there is no user message to answer.")
    previous = None
    if len(asked) > 1:
        said = [message.text for message in body.messages if message.role == "assistant"]
        previous = Turn(
            message_id="", question=asked[-2], resolved=asked[-2], answer="".join(said[-1:])
        )
    is_everything = (
        body.model == EVERYTHING and EVERYTHING not in call.services.folders.collections()
    )
    request = ChatRequest(question=asked[-1], collections=None if is_everything else [body.model])
    return Answering(call, request, previous)


def _extras(turn: Turn) -> dict[str, Any]:
    return turn.model_dump(include={"sources", "mode", "notice"})


def _source_list(turn: Turn) -> str:
    """Such clients show only the text, so the sources go into it."""
    return "".join(f"\n\n[{source.index}] {source.label}" for source in turn.sources)
