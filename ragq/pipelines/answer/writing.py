"""Have the chat model write from its sources, and check what it says."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing

from ragq.inference.chat import ChatModel, Sampling, Usage, estimate_tokens
from ragq.inference.thinking import Piece
from ragq.language import language_of
from ragq.pipelines.answer.citations import AnswerCheck
from ragq.pipelines.answer.prompts import NO_ANSWER, Recipe, origin_of
from ragq.store.conversations import Source

SHORTEST_ANSWER_LIMIT = 300
HELD_SENTENCES = 4
"""From doubtful evidence, a small model often guesses first and only then admits that the sources
do not say. So this much of such a reply is read before any of it is shown."""
# Small models go on to copy out their sources, which the reader already has.
_LISTS_OF_SOURCES = tuple(
    f"\n\n{heading}"
    for heading in (
        "Sources:",
        "Reference(s):",
        "References:",
        "参考资料",
        "参考：",
        "来源：",
        "资料来源",
    )
)


class Writing:
    """One reply of the model. Its attributes are filled in as its pieces are read."""

    def __init__(
        self,
        chat: ChatModel,
        recipe: Recipe,
        evidence: Sequence[Source],
        is_refusal: Callable[[str], bool],
        *,
        has_parts: bool = False,
        is_doubtful: bool = False,
    ) -> None:
        """If the model opens with a refusal, it is stopped: the rest would be guesses.

        When the question `has_parts`, a refusal of one does not end the answer to the others.
        """
        self.usage = Usage()
        self.found_nothing = False
        """Whether the model said that the sources hold no answer, before anything was shown."""
        self._held_sentences = HELD_SENTENCES if is_doubtful and not has_parts else 0
        self._chat = chat
        self._recipe = recipe
        self._is_refusal = is_refusal
        self._sources = [source for source in evidence if source.index in recipe.sources]
        texts = {each.index: f"{origin_of(each)}\n{each.excerpt}" for each in self._sources}
        language = language_of(recipe.request)
        self.check = AnswerCheck(
            texts, recipe.request, language, self._refuses, may_end=not has_parts
        )

    @property
    def is_refusal(self) -> bool:
        """Whether the model said, in whatever words, that the sources hold no answer."""
        verdicts = self.check.verdicts
        return self.found_nothing or self.check.is_ended or (bool(verdicts) and all(verdicts))

    def pieces(self, *, deep: bool = False) -> Iterator[Piece]:
        """Give the checked reply, and with `deep`, the model's thinking too."""
        held, is_holding = "", self._held_sentences > 0
        with closing(self._checked(deep)) as pieces:
            for piece in pieces:
                if piece.type != "response" or not is_holding:
                    yield piece
                    continue
                if any(self.check.verdicts[: self._held_sentences]):
                    self.found_nothing = True
                    return
                held += piece.delta
                if len(self.check.verdicts) >= self._held_sentences:
                    yield Piece("response", held)
                    held, is_holding = "", False
        yield Piece("response", held)

    def _checked(self, deep: bool) -> Generator[Piece, None, None]:
        with closing(self._stream(deep)) as pieces:
            opening = ""
            for piece in pieces:
                if piece.type != "response":
                    yield from [piece] if deep else []
                    continue
                text, opening = opening + piece.delta, ""
                if self._sources and not self.check.has_begun:
                    said = text.lstrip(" \n\"'*[").upper()
                    if said.startswith(NO_ANSWER):
                        self.found_nothing = True
                        return
                    if NO_ANSWER.startswith(said):
                        opening = text
                        continue
                yield Piece("response", self.check.feed(text))
                if self.check.is_ended:
                    return
        yield Piece("response", self.check.feed(opening) + self.check.close())

    def _stream(self, deep: bool) -> Generator[Piece, None, None]:
        think = deep and self._chat.can_think()
        # There is room to repeat a whole procedure, but not to ramble for ever.
        limit = SHORTEST_ANSWER_LIMIT + sum(estimate_tokens(s.excerpt) for s in self._sources)
        limit = self._chat.context_tokens if think else limit
        messages = self._recipe.messages(self._sources)
        sampling = Sampling(think=think, stop=() if think else _LISTS_OF_SOURCES)
        yield from self._chat.stream(messages, limit, sampling, self.usage)

    def _refuses(self, sentence: str) -> bool:
        return NO_ANSWER in sentence or self._is_refusal(sentence)
