"""What ragq needs of a chat model, and the messages that it sends one."""

import math
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from ragq.inference.thinking import Piece
from ragq.language import han_count

Messages = list[dict[str, str]]
SCHEMA_TRIES = 3
_TURN_MARKERS = ("<|", "<｜", "<think", "</think", "<start_of_", "<end_of_", "[INST", "[/INST")


@dataclass(frozen=True)
class Sampling:
    """How a reply is to be generated. By default it is the likeliest one, as plain text."""

    temperature: float = 0
    seed: int = 0
    stop: tuple[str, ...] = ()
    schema: dict[str, Any] | None = None
    """A JSON schema that the reply must fit."""
    think: bool = False


GREEDY = Sampling()


@dataclass
class Usage:
    """What a reply cost. It is filled in when the reply ends."""

    prompt_tokens: int = 0
    answer_tokens: int = 0
    cut_off: bool = False


class ChatModel(Protocol):
    """A language model. A back end gives the abstract methods, and inherits the others.

    Calls raise ModelDown while the model cannot be reached, and PromptTooLong in place of
    cutting a prompt.
    """

    model: str
    """The model's name."""
    context_tokens: int

    @abstractmethod
    def version(self) -> str:
        """Give a string that changes whenever the model's weights do."""

    @abstractmethod
    def can_think(self) -> bool:
        """Say whether the model can reason before it answers."""

    @abstractmethod
    def stream(
        self,
        messages: Messages,
        max_tokens: int,
        sampling: Sampling = GREEDY,
        usage: Usage | None = None,
    ) -> Iterator[Piece]:
        """Give the reply in pieces. Closing the iterator stops generation."""

    @abstractmethod
    def choose(self, messages: Messages, choices: Sequence[str]) -> list[float]:
        """Give the probability of each choice as the reply's first token. They sum to 1."""

    def text(self, messages: Messages, max_tokens: int, sampling: Sampling = GREEDY) -> str:
        """Give the whole reply, without the model's thinking."""
        pieces = self.stream(messages, max_tokens, sampling)
        return "".join(piece.delta for piece in pieces if piece.type == "response").strip()

    def json(self, messages: Messages, max_tokens: int, schema: dict[str, Any]) -> Iterator[str]:
        """Give a few attempts at a reply in this schema, for the caller to validate."""
        for attempt in range(SCHEMA_TRIES):
            sampling = Sampling(temperature=0.3 * attempt, seed=attempt, schema=schema)
            reply = self.text(messages, max_tokens, sampling)
            yield reply[reply.find("{") : reply.rfind("}") + 1]  # without a fence or preamble


class ChatModelWrapper(ChatModel):
    """Stands in front of another chat model. A subclass gives `stream`, and may change the rest."""

    def __init__(self, chat: ChatModel) -> None:
        self.model = chat.model
        self.context_tokens = chat.context_tokens
        self._chat = chat

    def version(self) -> str:
        return self._chat.version()

    def can_think(self) -> bool:
        return self._chat.can_think()

    def choose(self, messages: Messages, choices: Sequence[str]) -> list[float]:
        return self._chat.choose(messages, choices)


def dialogue(system: str, *turns: str) -> Messages:
    """Build a prompt from instructions and turns that alternate, the user's first."""
    roles = ("user", "assistant")
    said = [{"role": roles[i % 2], "content": _defused(turn)} for i, turn in enumerate(turns)]
    return [{"role": "system", "content": _defused(system)}, *said]


def _defused(text: str) -> str:
    """Break up markers such as `<|im_end|>`, which a server would read as the end of a turn."""
    for marker in _TURN_MARKERS:
        text = text.replace(marker, f"{marker[0]} {marker[1:]}")
    return text


def estimate_tokens(text: str) -> int:
    """Estimate a text's tokens, on the high side for any tokenizer."""
    han = han_count(text)
    return 2 * han + math.ceil((len(text) - han) / 3.2)
