"""Replying to a client that keeps its own conversation, as OpenAI's clients do. Nothing is stored."""

from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass, replace

from pydantic import BaseModel

from ragq.errors import BadRequest, PromptTooLong
from ragq.inference.allowance import Allowance
from ragq.inference.chat import Messages, Usage, dialogue
from ragq.inference.thinking import Piece
from ragq.language import language_of, message
from ragq.language.translatable import Translatable
from ragq.metrics import Metrics
from ragq.operations.access import Caller
from ragq.operations.answering import Answering
from ragq.operations.collections import Collections
from ragq.pipelines.answer import chores, long_messages
from ragq.pipelines.answer.respond import Responder, Response
from ragq.pipelines.answer.understand import CONTEXT_TURNS, Interpreter
from ragq.shapes import MAX_QUESTION_CHARACTERS
from ragq.slots import Slots
from ragq.store.chunks import Filter
from ragq.store.conversations import Source, Turn
from ragq.store.database import new_id

EVERY_COLLECTION = "ragq"
"""The model name by which an OpenAI client asks all that it may read."""

Texts = Generator[str | None, None, None]
"""A reply's text in pieces, and None now and then while waiting. Closing it stops the model."""


class Grounds(BaseModel):
    """What ragq adds to OpenAI's reply. Each field is as in chat's `finish` event."""

    sources: list[Source]
    mode: str
    notice: Translatable | None


@dataclass(frozen=True)
class Reply:
    """`turn` and `usage` are filled in as `texts` is read."""

    texts: Texts
    turn: Turn
    usage: Usage

    def grounds(self) -> Grounds:
        return Grounds(sources=self.turn.sources, mode=self.turn.mode, notice=self.turn.notice)


@dataclass(frozen=True)
class Completions:
    collections: Collections
    interpreter: Interpreter
    responder: Responder
    reads_as_chore: Callable[[str], bool]
    slots: Slots
    metrics: Metrics

    def models(self, caller: Caller) -> list[str]:
        """List the names that a client may give as its model: `ragq`, and each collection."""
        names = [each.name for each in self.collections.listing(caller)]
        return list(dict.fromkeys([EVERY_COLLECTION, *names]))

    def scope_of(self, caller: Caller, model: str) -> Filter:
        """Say where a model name looks. A name that the caller is not offered is refused."""
        is_every = model == EVERY_COLLECTION and not self.collections.exists(model)
        return Filter(self.collections.covered(caller, None if is_every else [model]))

    def reply(
        self,
        caller: Caller,
        model: str,
        messages: Messages,
        max_tokens: int | None,
        is_streamed: bool,
    ) -> Reply:
        """Prepare the reply to the user's last message."""
        only = self.scope_of(caller, model)
        turns = _turns(messages)
        if not turns or not turns[-1].question:
            raise BadRequest(message("no_user_message"))
        *history, turn = turns
        turn.message_id, turn.answer = new_id(), ""
        system = next((each["content"] for each in messages if each["role"] == "system"), "")
        chat = Allowance(self.responder.chat, max_tokens)
        if chores.is_chore(turn.question, system, bool(history), is_streamed, self.reads_as_chore):
            said = [text for each in history for text in (each.question, each.answer)]
            prompt = dialogue(system or chores.SYSTEM, *said, turn.question)
            texts = self._chore(chat, prompt, turn)
        else:
            texts = self._answer(caller, only, chat, history, turn)
        return Reply(texts, turn, chat.used)

    def _chore(self, chat: Allowance, prompt: Messages, turn: Turn) -> Texts:
        """Pass a front end's own prompt to the model, with no search."""
        turn.mode = "model"
        self.slots.take()
        try:
            for piece in chat.stream(prompt, chores.MOST_TOKENS):
                yield piece.delta if piece.type == "response" else None
        except PromptTooLong as error:
            raise BadRequest(str(error)) from error  # A client would repeat a request that got 503.
        finally:
            self.slots.release()

    def _answer(
        self, caller: Caller, only: Filter, chat: Allowance, history: list[Turn], turn: Turn
    ) -> Texts:
        """Answer from the documents, and list the sources as text, which is all that clients show."""
        whole = sought = turn.question
        earlier = [_as_context(each.question, each.answer) for each in history[-CONTEXT_TURNS:]]
        if is_long := len(whole) > MAX_QUESTION_CHARACTERS:
            gist = long_messages.gist_of(whole)
            sought, earlier = gist.question, [_as_context(gist.context)] if gist.context else []
            turn.question = long_messages.fitted(whole, chat.context_tokens)

        def respond() -> Response:
            understood = self.interpreter.understand(
                sought, only, None, earlier, limited=caller.is_limited
            )
            if is_long:
                understood.question = turn.question
            return replace(self.responder, chat=chat).respond(understood, turn, deep=False)

        answering = Answering(turn, respond, self.slots, self.metrics)
        answering.start()
        with closing(answering.pieces()) as pieces:
            for piece in pieces:
                yield piece.delta if isinstance(piece, Piece) else None
        if turn.question != whole:
            yield "\n\n" + language_of(turn.question).message("message_read_in_part")
        for source in turn.sources:
            yield f"\n\n[{source.index}] {source.label}"


def _turns(messages: Messages) -> list[Turn]:
    """Pair each of the user's messages with the reply that follows it."""
    turns: list[Turn] = []
    for each in messages:
        if each["role"] == "user":
            turns.append(Turn(message_id="", question=each["content"].strip()))
        elif each["role"] == "assistant" and turns:
            turns[-1].answer = each["content"]
    return turns


def _as_context(question: str, answer: str = "") -> Turn:
    if len(question) > MAX_QUESTION_CHARACTERS:
        question = long_messages.gist_of(question).question
    return Turn(message_id="", question=question, resolved=question, answer=answer)
