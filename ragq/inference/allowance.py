"""A chat model that may write only so much."""

from collections.abc import Iterator, Sequence

from ragq.inference.chat import GREEDY, ChatModel, Messages, Sampling, Usage
from ragq.inference.thinking import Piece


class Allowance(ChatModel):
    """All of its replies together have at most `max_tokens`, if that is given."""

    def __init__(self, chat: ChatModel, max_tokens: int | None) -> None:
        self.model = chat.model
        self.context_tokens = chat.context_tokens
        self.used = Usage()
        """The sum of its replies. `cut_off` says whether any of them was."""
        self._chat = chat
        self._max_tokens = max_tokens

    def version(self) -> str:
        return self._chat.version()

    def can_think(self) -> bool:
        return self._chat.can_think()

    def choose(self, messages: Messages, choices: Sequence[str]) -> list[float]:
        return self._chat.choose(messages, choices)

    def stream(
        self,
        messages: Messages,
        max_tokens: int,
        sampling: Sampling = GREEDY,
        usage: Usage | None = None,
    ) -> Iterator[Piece]:
        usage = usage or Usage()
        if self._max_tokens:
            max_tokens = min(max_tokens, self._max_tokens - self.used.answer_tokens)
        if max_tokens > 0:
            yield from self._chat.stream(messages, max_tokens, sampling, usage)
        else:
            usage.cut_off = True
        self.used.prompt_tokens += usage.prompt_tokens
        self.used.answer_tokens += usage.answer_tokens
        self.used.cut_off |= usage.cut_off
