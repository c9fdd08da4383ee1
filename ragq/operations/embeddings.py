"""Lending the embedder to other programs."""

from collections.abc import Sequence

import numpy as np

from ragq.errors import BadRequest, TooLarge
from ragq.inference.embedder import Embedder
from ragq.language import message

MAX_CHARACTERS = 200_000
"""For one request. Embedding runs in the web process, beside people's searches."""


class Embeddings:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder

    def of(self, texts: Sequence[str], dimensions: int | None) -> np.ndarray:
        """Give a unit vector for each text. A long text's is the mean of its windows' vectors."""
        if sum(map(len, texts)) > MAX_CHARACTERS:
            raise TooLarge(message("embedding_input_too_long", most=MAX_CHARACTERS))
        if dimensions not in (None, self._embedder.dimension):
            raise BadRequest(message("embedding_dimensions_fixed", own=self._embedder.dimension))
        return self._embedder.queries(texts)
