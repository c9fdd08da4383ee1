"""Stored conversations, votes on their answers, and traces."""

from pydantic import BaseModel, Field

from ragq.errors import Forbidden, NotFound
from ragq.language import message
from ragq.operations.access import Caller
from ragq.pipelines.answer.trace import StoredTrace, Trace
from ragq.shapes import Camel, Input, Page, timestamp
from ragq.store import conversations
from ragq.store.conversations import Turn
from ragq.store.database import db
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


class Conversations:
    def listing(self, caller: Caller, page: Page) -> Summaries:
        found, total = conversations.listing(caller.sees_records_of, page.limit, page.offset)
        return Summaries(conversations=[_summary(row) for row in found], total=total)

    def read(self, caller: Caller, conversation_id: str) -> Transcript:
        summary = _summary(conversations.get(conversation_id, caller.sees_records_of))
        return Transcript(**dict(summary), messages=conversations.turns(conversation_id))

    def delete(self, caller: Caller, conversation_id: str) -> None:
        conversations.get(conversation_id, caller.sees_records_of).delete_instance()

    def vote(self, caller: Caller, message_id: str, feedback: Feedback) -> None:
        """Record the asker's opinion of an answer. An admin may read it, but not change it."""
        with db.atomic():
            row = conversations.get_message(message_id, caller.sees_records_of)
            if conversations.get(row.conversation_id, None).owner != caller.name:
                raise Forbidden(message("only_the_asker_votes"))
            conversations.set_feedback(row, feedback.vote, feedback.comment)

    def trace(self, caller: Caller, message_id: str) -> Trace:
        row = conversations.get_message(message_id, caller.sees_records_of)
        if not row.trace:
            raise NotFound(message("trace_expired"))
        return StoredTrace.model_validate(row.trace).shown(Turn.model_validate(row.data).evidence)


def _summary(row: Conversation) -> Summary:
    return Summary(conversation_id=row.id, title=row.title, updated_at=timestamp(row.updated_at))
