"""An optional cross-encoder, on the embedder's runtime."""

from collections.abc import Sequence

import numpy as np

from ragq.errors import EmbeddingError
from ragq.inference.encoder import Encoder, on_all_cores


class Reranker:
    def __init__(self, source: str) -> None:
        self._encoder = Encoder(source)
        tables = self._encoder.tables
        layers = ("pooler.dense", "classifier")
        if "classifier.out_proj.weight" in tables:
            layers = ("classifier.dense", "classifier.out_proj")
        if f"{layers[1]}.weight" not in tables:
            raise EmbeddingError(f"{source} is not a cross-encoder. Change rerank_model.")
        self._head = [(tables[f"{name}.weight"], tables[f"{name}.bias"]) for name in layers]

    def scores(self, query: str, texts: Sequence[str]) -> list[float]:
        """A logit for each text: that of its best window."""
        window = self._encoder.manifest.window - 4
        asked = self._encoder.tokenize(query)[: window // 2]
        room = window - len(asked)

        def score(text: str) -> float:
            tokens = self._encoder.tokenize(text)
            starts = range(0, len(tokens) or 1, room)
            return max(self._logit(asked, tokens[start : start + room]) for start in starts)

        return on_all_cores(score, texts)

    def _logit(self, query: list[int], text: list[int]) -> float:
        (pool, pool_bias), (out, out_bias) = self._head
        pooled = np.tanh(pool @ self._encoder.states(query, text)[0] + pool_bias)
        return float((out @ pooled + out_bias)[-1])
