"""OpenAI's API. A model is a collection, and the model `ragq` is all that the caller may read."""

import base64
import time
from contextlib import closing
from typing import Annotated, Any, Literal

import bottle
from pydantic import AliasChoices, BaseModel, Field, field_validator

from ragq.errors import RagqError
from ragq.inference.chat import estimate_tokens
from ragq.language import message
from ragq.operations.access import Role
from ragq.operations.completions import Grounds, Reply
from ragq.routing import envelope
from ragq.routing.call import Call
from ragq.routing.replies import JSON
from ragq.routing.route import route
from ragq.routing.streams import EVENT_STREAM, Events, event, stream
from ragq.shapes import Input, Name

MAX_MESSAGES = 10_000
MAX_INPUTS = 2048


class Model(BaseModel):
    id: str
    object: str = "model"
    created: int = 0
    owned_by: str = "ragq"


class ModelList(BaseModel):
    object: str = "list"
    data: list[Model]


class TextPart(Input):
    type: str = "text"
    text: str = ""


class ChatMessage(Input):
    role: str
    content: str | list[TextPart] = ""

    def plain(self) -> dict[str, str]:
        """Give the message with text alone. `developer` is a newer name for `system`."""
        content = self.content
        text = content if isinstance(content, str) else "\n".join(part.text for part in content)
        return {"role": "system" if self.role == "developer" else self.role, "content": text}


class StreamOptions(Input):
    include_usage: bool = False


class CompletionRequest(Input):
    model: Name
    messages: list[ChatMessage] = Field(min_length=1, max_length=MAX_MESSAGES)
    stream: bool = False
    stream_options: StreamOptions = StreamOptions()
    max_tokens: int | None = Field(
        None, validation_alias=AliasChoices("max_completion_tokens", "max_tokens")
    )
    """Some front ends send 0 or -1 for no limit."""


class TokenUsage(BaseModel):
    prompt_tokens: int
    completion_tokens: int = 0
    total_tokens: int


class Choice(BaseModel):
    index: int = 0
    message: ChatMessage
    finish_reason: Literal["stop", "length"]


class Completion(Grounds):
    id: str
    object: str = "chat.completion"
    created: int
    model: str
    choices: list[Choice]
    usage: TokenUsage


class EmbeddingRequest(Input):
    model: Name
    input: list[Annotated[str, Field(min_length=1)]] = Field(min_length=1, max_length=MAX_INPUTS)
    encoding_format: Literal["float", "base64"] = "float"
    dimensions: int | None = None

    @field_validator("input", mode="before", json_schema_input_type=str | list[str])
    @classmethod
    def _as_texts(cls, given: object) -> object:
        """OpenAI also takes the ids of its own tokens, which mean nothing to another model."""
        if isinstance(given, list) and any(isinstance(each, int | list) for each in given):
            raise ValueError(message("embedding_input_not_text"))
        return [given] if isinstance(given, str) else given


class Embedding(BaseModel):
    object: str = "embedding"
    index: int
    embedding: list[float] | str


class EmbeddingList(BaseModel):
    object: str = "list"
    model: str
    data: list[Embedding]
    usage: TokenUsage


@route("GET /v1/models", Role.READER, produces=[JSON])
def list_models(call: Call) -> ModelList:
    """`ragq`, and each collection."""
    return ModelList(data=[Model(id=name) for name in call.app.completions.models(call.caller)])


@route("POST /v1/embeddings", Role.READER, produces=[JSON])
def embed(call: Call, body: EmbeddingRequest) -> EmbeddingList:
    """Embed texts with ragq's embedder, under any listed model's name or its own."""
    if body.model != call.app.settings.embed_model:
        call.app.completions.scope_of(call.caller, body.model)
    data = []
    for index, vector in enumerate(call.app.embeddings.of(body.input, body.dimensions)):
        if body.encoding_format == "base64":
            encoded = base64.b64encode(vector.astype("<f4").tobytes()).decode()
            data.append(Embedding(index=index, embedding=encoded))
        else:
            data.append(Embedding(index=index, embedding=vector.tolist()))
    tokens = sum(map(estimate_tokens, body.input))
    usage = TokenUsage(prompt_tokens=tokens, total_tokens=tokens)
    return EmbeddingList(model=body.model, data=data, usage=usage)


@route("POST /v1/chat/completions", Role.READER, produces=[JSON, EVENT_STREAM])
def complete(call: Call, body: CompletionRequest) -> Completion | bottle.HTTPResponse:
    """Answer the last user message. Sources follow the answer, and are in `sources`."""
    messages = [each.plain() for each in body.messages]
    max_tokens = max(body.max_tokens or 0, 0) or None
    reply = call.app.completions.reply(call.caller, body.model, messages, max_tokens, body.stream)
    head: dict[str, Any] = {
        "id": f"chatcmpl-{reply.turn.message_id}",
        "created": int(time.time()),
        "model": body.model,
    }
    if body.stream:
        return stream(call, _chunks(call, reply, head, body.stream_options.include_usage))
    said = ChatMessage(role="assistant", content=_whole_text(call, reply))
    choice = Choice(message=said, finish_reason=_finish_reason(reply))
    return Completion(**head, choices=[choice], usage=_usage(reply), **dict(reply.grounds()))


def _chunks(call: Call, reply: Reply, head: dict[str, Any], include_usage: bool) -> Events:
    head = head | {"object": "chat.completion.chunk"}
    if include_usage:
        head["usage"] = None  # Only the last chunk has it.

    def chunk(delta: dict[str, str], finish: str | None = None, **more: object) -> str:
        choices = [{"index": 0, "delta": delta, "finish_reason": finish}]
        return event(head | {"choices": choices} | more)

    yield chunk({"role": "assistant", "content": ""})
    try:
        with closing(reply.texts) as texts:
            for text in texts:
                yield chunk({"content": text}) if text else None
        yield chunk(
            {"content": ""}, _finish_reason(reply), **envelope.worded(call, reply.grounds())
        )
        if include_usage:
            yield event(head | {"choices": [], "usage": _usage(reply)})
    except RagqError as error:
        fields = {"message": str(error), "type": error.error, "code": error.reason}
        yield event(envelope.worded(call, {"error": fields}))
    yield event("[DONE]")


def _whole_text(call: Call, reply: Reply) -> str:
    whole = ""
    with closing(reply.texts) as texts:
        for text in texts:
            if call.has_hung_up():
                break
            whole += text or ""
    return whole


def _finish_reason(reply: Reply) -> Literal["stop", "length"]:
    return "length" if reply.usage.cut_off else "stop"


def _usage(reply: Reply) -> TokenUsage:
    asked, said = reply.usage.prompt_tokens, reply.usage.answer_tokens
    return TokenUsage(prompt_tokens=asked, completion_tokens=said, total_tokens=asked + said)
