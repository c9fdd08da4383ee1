"""A cross-encoder, which reads a question and a passage together and says how well they match."""

from collections.abc import Sequence
from functools import cached_property

from ragq.errors import EmbeddingError
from ragq.inference.encoder import Encoder, on_all_cores
from ragq.language import message

SPECIAL_TOKENS = 4


class Reranker:
    """Making one loads nothing: that waits until it is first used."""

    def __init__(self, source: str) -> None:
        self._source = source

    def scores(self, query: str, texts: Sequence[str]) -> list[float]:
        """Give the log-odds that each text answers the query: those of its best window."""
        encoder = self._encoder
        window = encoder.manifest.window - SPECIAL_TOKENS
        asked = encoder.tokenize(query)[-window // 2 :]
        room = window - len(asked)

        def score(text: str) -> float:
            tokens = encoder.tokenize(text)
            windows = (tokens[start : start + room] for start in range(0, len(tokens) or 1, room))
            return max(float(encoder.logits(asked, each)[-1]) for each in windows)

        return on_all_cores(score, texts)

    def rest(self) -> None:
        """Unload the word table, which is read again from disk when it is next needed."""
        if "_encoder" in vars(self):
            self._encoder.release_words()

    @cached_property
    def _encoder(self) -> Encoder:
        encoder = Encoder(self._source)
        if not any(name.startswith("classifier") for name in encoder.tables):
            raise EmbeddingError(message("not_a_reranker", source=self._source))
        return encoder
