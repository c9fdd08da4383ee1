"""A chat model that may write only so much."""

from collections.abc import Iterator

from ragq.inference.chat import GREEDY, ChatModel, ChatModelWrapper, Messages, Sampling, Usage
from ragq.inference.thinking import Piece


class Allowance(ChatModelWrapper):
    """All of its replies together have at most `max_tokens`, if that is given."""

    def __init__(self, chat: ChatModel, max_tokens: int | None) -> None:
        super().__init__(chat)
        self.used = Usage()
        """The sum of its replies. `cut_off` says whether any of them was."""
        self._max_tokens = max_tokens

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
