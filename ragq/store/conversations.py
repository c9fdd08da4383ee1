"""Conversations, each private to the key that held it, and the trace behind each answer."""

import time
from typing import Any, Literal

from peewee import fn

from ragq.errors import NotFound
from ragq.language import message
from ragq.language.translatable import FOR_STORAGE, Translatable
from ragq.shapes import Camel
from ragq.store.database import db
from ragq.store.tables import Conversation, Message

TITLE_LENGTH = 200
_SUMMARY_FIELDS = {"answer", "mode", "notice", "sources"}


class Source(Camel):
    index: int
    doc_id: str
    doc_name: str
    path: str
    section: str
    version: str = ""
    """The date or version that the document gives at its top."""
    page: int | None
    chunk_id: str
    excerpt: str
    url: str

    @property
    def label(self) -> str:
        return (self.path or self.doc_name) + (f", page {self.page}" if self.page else "")


class Scope(Camel):
    """What a question was limited to. With neither field, it was not limited."""

    collections: list[str] | None = None
    paths: list[str] | None = None


class Turn(Camel):
    message_id: str
    question: str
    resolved: str = ""
    """The question, after any earlier ones that it leans on."""
    scope: Scope = Scope()
    searched: list[str] | None = None
    """The collections that it was asked in, or None for all. This decides which editors see it."""
    answer: str = ""
    message_status: Literal["NORMAL", "INTERRUPTED"] = "INTERRUPTED"
    mode: Literal["model", "extractive"] = "extractive"
    notice: Translatable | None = None
    chunk_ids: list[str] = []
    evidence: list[Source] = []
    """All the passages that were chosen for the model."""
    sources: list[Source] = []
    """Those that the answer rests on."""
    refused: bool = False
    """Whether the answer is that the documents do not say."""
    summary_task_id: str | None = None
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


def last_turns(conversation_id: str, owner: str, count: int) -> list[Turn]:
    """List the latest turns, oldest first. A client may bring a new id, but not someone else's."""
    if Conversation.get_or_none(Conversation.id == conversation_id) is None:
        return []
    get(conversation_id, owner)
    newest = _messages(conversation_id).order_by(Message.created_at.desc()).limit(count)
    return [Turn.model_validate(row.data) for row in newest][::-1]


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
            data = row.data | turn.model_dump(exclude={"vote", "comment"}, context=FOR_STORAGE)
            if row.data["answer"]:  # a summary task was quicker
                data |= {name: row.data[name] for name in _SUMMARY_FIELDS}
            Message.update(data=data, trace=trace).where(Message.id == row.id).execute()


def replace_answer(message_id: str, summary: str, sources: list[Source]) -> None:
    """Put a finished summary in the place of the outline that stood in for it."""
    written = Turn(
        message_id=message_id, question="", answer=summary, mode="model", sources=sources
    )
    with db.atomic():
        if row := Message.get_or_none(Message.id == message_id):
            data = row.data | written.model_dump(include=_SUMMARY_FIELDS)
            Message.update(data=data).where(Message.id == row.id).execute()


def listing(
    owner: str | None, words: list[str], limit: int, offset: int
) -> tuple[list[Conversation], int]:
    """Give a page of the conversations that have each word, newest first, and how many do."""
    matching = _owned(owner)
    for word in words:
        says_it = Message.select().where(
            Message.conversation_id == Conversation.id,
            _has(fn.json_extract(Message.data, "$.question"), word)
            | _has(fn.json_extract(Message.data, "$.answer"), word),
        )
        matching = matching.where(_has(Conversation.title, word) | fn.EXISTS(says_it))
    page = matching.order_by(Conversation.updated_at.desc()).limit(limit).offset(offset)
    return list(page), matching.count()


def _has(text: Any, word: str) -> Any:
    return fn.instr(fn.lower(text), fn.lower(word)) > 0


def rename(conversation_id: str, title: str) -> None:
    Conversation.update(title=title).where(Conversation.id == conversation_id).execute()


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
