"""Stored conversations, feedback, and traces."""

from pydantic import BaseModel, Field

from ragq.access import Role
from ragq.errors import NotFound
from ragq.pipelines.answer.respond import Trace
from ragq.routes.base import Call, Page, route
from ragq.routes.tasks import timestamp
from ragq.shapes import Camel, Input
from ragq.store import conversations
from ragq.store.conversations import Turn
from ragq.store.tables import Conversation


class Summary(Camel):
    conversation_id: str
    title: str
    updated_at: str


class Summaries(BaseModel):
    conversations: list[Summary]
    total: int


class Transcript(Summary):
    messages: list[Turn]


class Feedback(Input):
    vote: int = Field(ge=-1, le=1)
    comment: str = Field("", max_length=2000)


def _summary(row: Conversation) -> Summary:
    return Summary(conversation_id=row.id, title=row.title, updated_at=timestamp(row.updated_at))


@route("GET /conversations", Role.READER)
def list_conversations(call: Call, query: Page) -> Summaries:
    """The caller's own, newest first. An admin of all collections sees everyone's."""
    found, total = conversations.listing(call.caller.sees_records_of, query.limit, query.offset)
    return Summaries(conversations=list(map(_summary, found)), total=total)


@route("GET /conversations/<conversation_id>", Role.READER)
def read_conversation(call: Call, conversation_id: str) -> Transcript:
    """Its questions and answers, in order."""
    summary = _summary(conversations.get(conversation_id, call.caller.sees_records_of))
    return Transcript(**dict(summary), messages=conversations.turns(conversation_id))


@route("DELETE /conversations/<conversation_id>", Role.READER, 2004)
def delete_conversation(call: Call, conversation_id: str) -> None:
    """With its messages and their traces."""
    conversations.get(conversation_id, call.caller.sees_records_of).delete_instance()


@route("POST /conversations/messages/<message_id>/feedback", Role.READER, 2005)
def give_feedback(call: Call, body: Feedback, message_id: str) -> None:
    """A vote of 1 or -1 on an answer; 0 takes it back."""
    message = conversations.message(message_id, call.caller.sees_records_of)
    conversations.set_feedback(message, body.vote, body.comment)


@route("GET /conversations/messages/<message_id>/trace", Role.READER)
def read_trace(call: Call, message_id: str) -> Trace:
    """Sub-questions, intents, candidates with scores, prompt size, and the time of each stage."""
    if trace := conversations.message(message_id, call.caller.sees_records_of).trace:
        return Trace.model_validate(trace)
    raise NotFound("This answer has no trace: traces are kept for trace_days.")
