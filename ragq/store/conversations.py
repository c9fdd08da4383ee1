"""Conversations, each private to the key that held it, and the trace behind each answer."""

import time
from typing import Any, Literal

from ragq.errors import NotFound
from ragq.language import message
from ragq.shapes import Camel
from ragq.store.database import db
from ragq.store.tables import Conversation, Message

TITLE_LENGTH = 30


class Source(Camel):
    index: int
    doc_id: str
    doc_name: str
    path: str
    section: str
    page: int | None
    chunk_id: str
    excerpt: str
    url: str

    @property
    def label(self) -> str:
        return (self.path or self.doc_name) + (f", page {self.page}" if self.page else "")


class Turn(Camel):
    message_id: str
    question: str
    resolved: str = ""
    """The question as it would be asked with no conversation before it."""
    answer: str = ""
    message_status: Literal["NORMAL", "INTERRUPTED"] = "INTERRUPTED"
    mode: Literal["model", "extractive"] = "extractive"
    notice: str | None = None
    chunk_ids: list[str] = []
    sources: list[Source] = []
    vote: int = 0
    comment: str = ""


def _owned(owner: str | None) -> Any:
    """An owner of None may see every conversation."""
    query = Conversation.select()
    return query if owner is None else query.where(Conversation.owner == owner)


def get(conversation_id: str, owner: str | None) -> Conversation:
    found: Conversation | None = _owned(owner).where(Conversation.id == conversation_id).first()
    if found is None:
        raise NotFound(message("conversation_missing", conversation_id=conversation_id))
    return found


def last_turn(conversation_id: str, owner: str) -> Turn | None:
    """A client may bring an id of its own, but not someone else's."""
    if Conversation.get_or_none(Conversation.id == conversation_id) is None:
        return None
    get(conversation_id, owner)
    newest = _messages(conversation_id).order_by(Message.created_at.desc()).first()
    return newest and Turn.model_validate(newest.data)


def add(conversation_id: str, owner: str, turn: Turn) -> str:
    """Store a question, starting its conversation if need be. Gives the conversation's title."""
    with db.atomic():
        Conversation.insert(
            id=conversation_id, owner=owner, title=turn.question[:TITLE_LENGTH]
        ).on_conflict(
            conflict_target=[Conversation.id], update={Conversation.updated_at: time.time()}
        ).execute()
        Message.create(id=turn.message_id, conversation_id=conversation_id, data=turn.model_dump())
        return str(get(conversation_id, owner).title)


def save_answer(turn: Turn, trace: dict[str, Any] | None) -> None:
    """Complete a stored question. If its conversation was deleted meanwhile, it stays deleted."""
    with db.atomic():
        if row := Message.get_or_none(Message.id == turn.message_id):
            data = row.data | turn.model_dump(exclude={"vote", "comment"})
            Message.update(data=data, trace=trace).where(Message.id == row.id).execute()


def listing(owner: str | None, limit: int, offset: int) -> tuple[list[Conversation], int]:
    page = _owned(owner).order_by(Conversation.updated_at.desc()).limit(limit).offset(offset)
    return list(page), _owned(owner).count()


def _messages(conversation_id: str) -> Any:
    return Message.select(Message.data).where(Message.conversation_id == conversation_id)


def turns(conversation_id: str) -> list[Turn]:
    rows = _messages(conversation_id).order_by(Message.created_at)
    return [Turn.model_validate(row.data) for row in rows]


def get_message(message_id: str, owner: str | None) -> Message:
    mine = Message.conversation_id.in_(_owned(owner).select(Conversation.id))
    found: Message | None = Message.get_or_none(Message.id == message_id, mine)
    if found is None:
        raise NotFound(message("chat_message_missing", message_id=message_id))
    return found


def set_feedback(row: Message, vote: int, comment: str) -> None:
    data = row.data | {"vote": vote, "comment": comment}
    Message.update(data=data).where(Message.id == row.id).execute()


def expire_traces(days: float) -> None:
    old = Message.created_at < time.time() - days * 86400
    Message.update(trace=None).where(old, Message.trace.is_null(False)).execute()
