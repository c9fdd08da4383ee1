"""Stored conversations, feedback, and traces."""

from ragq.operations.access import Role
from ragq.operations.conversations import Feedback, HistoryQuery, Renaming, Summaries, Transcript
from ragq.pipelines.answer.trace import Trace
from ragq.routing.call import Call
from ragq.routing.route import route


@route("GET /conversations", Role.READER)
def list_conversations(call: Call, query: HistoryQuery) -> Summaries:
    """The caller's own, newest first. An admin of all collections sees everyone's."""
    return call.app.conversations.listing(call.caller, query)


@route("GET /conversations/<conversation_id>", Role.READER)
def read_conversation(call: Call, conversation_id: str) -> Transcript:
    """Its questions and answers, in order."""
    return call.app.conversations.read(call.caller, conversation_id)


@route("PUT /conversations/<conversation_id>", Role.READER, 2005)
def rename_conversation(call: Call, body: Renaming, conversation_id: str) -> None:
    """Give one's own conversation another title."""
    call.app.conversations.rename(call.caller, conversation_id, body)


@route("DELETE /conversations/<conversation_id>", Role.READER, 2004)
def delete_conversation(call: Call, conversation_id: str) -> None:
    """Delete a conversation, with its messages and their traces."""
    call.app.conversations.delete(call.caller, conversation_id)


@route("POST /conversations/messages/<message_id>/feedback", Role.READER, 2005)
def give_feedback(call: Call, body: Feedback, message_id: str) -> None:
    """The asker's vote of 1 or -1 on an answer. A vote of 0 takes it back."""
    call.app.conversations.vote(call.caller, message_id, body)


@route("GET /conversations/messages/<message_id>/trace", Role.READER)
def read_trace(call: Call, message_id: str) -> Trace:
    """Sub-questions, intents, candidates with scores, prompt size, and the time of each stage."""
    return call.app.conversations.trace(call.caller, message_id)
