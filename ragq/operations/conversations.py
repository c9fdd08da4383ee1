"""Stored conversations, votes on their answers, and traces."""

from typing import Annotated

from pydantic import BaseModel, Field, StringConstraints

from ragq.errors import Forbidden, NotFound
from ragq.language import message
from ragq.language.catalog import Message
from ragq.operations.access import Caller
from ragq.operations.markup import markdown_html, quotation_html
from ragq.pipelines.answer.trace import StoredTrace, Trace
from ragq.shapes import Camel, Input, Page, timestamp
from ragq.store import conversations
from ragq.store.conversations import TITLE_LENGTH, Turn
from ragq.store.database import db
from ragq.store.tables import Conversation


class HistoryQuery(Page):
    q: str = Field("", max_length=200)
    """Words that must each be in a conversation's title, questions or answers."""
    mine: bool = False
    """Whether an admin, too, sees only their own."""


class Renaming(Input):
    title: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=TITLE_LENGTH)
    ]


class Summary(Camel):
    conversation_id: str
    title: str
    updated_at: str


class Summaries(BaseModel):
    conversations: list[Summary]
    total: int


class ShownTurn(Turn):
    html: str
    """The answer, safe to put in a page."""
    notice_reason: str | None
    """A code for what the notice starts with."""


class Transcript(Summary):
    is_own: bool
    """Whether the caller may ask further questions in it, and vote."""
    messages: list[ShownTurn]


class Feedback(Input):
    vote: int = Field(ge=-1, le=1)
    comment: str = Field("", max_length=2000)


class Conversations:
    def listing(self, caller: Caller, query: HistoryQuery) -> Summaries:
        owner = caller.name if query.mine else caller.sees_records_of
        found, total = conversations.listing(owner, query.q.split(), query.limit, query.offset)
        return Summaries(conversations=[_summary(row) for row in found], total=total)

    def read(self, caller: Caller, conversation_id: str) -> Transcript:
        row = conversations.get(conversation_id, caller.sees_records_of)
        messages = list(map(shown, conversations.turns(conversation_id)))
        return Transcript(**dict(_summary(row)), is_own=row.owner == caller.name, messages=messages)

    def rename(self, caller: Caller, conversation_id: str, renaming: Renaming) -> None:
        """Only its owner may, though an admin can read it."""
        conversations.rename(conversations.get(conversation_id, caller.name).id, renaming.title)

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


def shown(turn: Turn) -> ShownTurn:
    reason = turn.notice.key if isinstance(turn.notice, Message) else None
    return ShownTurn(**dict(turn), html=answer_html(turn), notice_reason=reason)


def answer_html(turn: Turn) -> str:
    """Render as much of the answer as there is so far."""
    citable = {source.index for source in (*turn.evidence, *turn.sources)}
    render = markdown_html if turn.mode == "model" else quotation_html
    return render(turn.answer, citable)


def _summary(row: Conversation) -> Summary:
    return Summary(conversation_id=row.id, title=row.title, updated_at=timestamp(row.updated_at))
