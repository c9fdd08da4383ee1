"""Texts to unit vectors: in process, or through Ollama. No text is left outside a window."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ragq.errors import EmbeddingError, PromptTooLong
from ragq.inference.encoder import Encoder, on_all_cores
from ragq.inference.ollama import Ollama
from ragq.inference.scale import Scale, measure_scales
from ragq.language import Language, language_of, message, sentences
from ragq.passage import Passage

SECTION_TOKENS = 24


class Embedder(ABC):
    """Making one loads nothing and calls nothing: that waits until it is first used."""

    @property
    @abstractmethod
    def name(self) -> str:
        """A name that differs whenever the vectors would."""

    @property
    @abstractmethod
    def dimension(self) -> int: ...

    @abstractmethod
    def _encode(self, passages: Sequence[Passage], as_query: bool) -> list[np.ndarray]: ...

    def passages(self, passages: Sequence[Passage]) -> list[np.ndarray]:
        """Give a matrix for each passage, with a row for each of its windows."""
        return [_unit(windows) for windows in self._encode(passages, as_query=False)]

    def queries(self, texts: Sequence[str]) -> np.ndarray:
        """Give a row for each text. Texts that are compared with their like are all queries."""
        encoded = self._encode([Passage(text) for text in texts], as_query=True)
        means = [_unit(windows).mean(axis=0) for windows in encoded]
        return _unit(np.array(means, np.float32).reshape(len(texts), self.dimension))

    def rest(self) -> None:  # noqa: B027
        """Unload the word table, which is read again from disk when it is next needed."""

    def scale(self, like: str) -> Scale:
        """Say how to read this model's cosines in the language of `like`."""
        return self._scales[language_of(like)]

    @cached_property
    def _scales(self) -> dict[Language, Scale]:
        return measure_scales(self._cosines)

    def _cosines(self, questions: list[str], answers: list[str]) -> np.ndarray:
        vectors = np.vstack(self.passages([Passage(answer) for answer in answers]))
        return np.asarray(self.queries(questions) @ vectors.T)


class LocalEmbedder(Embedder):
    def __init__(self, source: str) -> None:
        self._source = source

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(self._source)

    @property
    def name(self) -> str:
        return self._encoder.name

    @property
    def dimension(self) -> int:
        return int(self._encoder.tables["types"].shape[1])

    def _encode(self, passages: Sequence[Passage], as_query: bool) -> list[np.ndarray]:
        manifest = self._encoder.manifest
        prefix = manifest.query_prefix if as_query else manifest.passage_prefix

        def encode(passage: Passage) -> np.ndarray:
            states = map(self._encoder.states, self.windows(passage, prefix))
            return np.array([s[0] if manifest.first_token else s.mean(axis=0) for s in states])

        return on_all_cores(encode, passages)

    def rest(self) -> None:
        if "_encoder" in vars(self):
            self._encoder.release_words()

    def windows(self, passage: Passage, prefix: str = "") -> list[list[int]]:
        """Tokenize a passage into even runs of whole sentences, each led by its headings."""
        tokenize = self._encoder.tokenize
        lead = tokenize(prefix.strip()) + tokenize(passage.section)[-SECTION_TOKENS:]
        room = self._encoder.manifest.window - 2 - len(lead)
        pieces = []
        for tokens in filter(None, map(tokenize, sentences(passage.body))):
            step = _even_share(len(tokens), room)
            pieces += [tokens[start : start + step] for start in range(0, len(tokens), step)]
        share = _even_share(sum(map(len, pieces)) or 1, room)
        windows: list[list[int]] = [[]]
        for piece in pieces:
            if len(windows[-1]) >= share or len(windows[-1]) + len(piece) > room:
                windows.append([])
            windows[-1] += piece
        return [lead + window for window in windows]


class OllamaEmbedder(Embedder):
    _PREFIXES = {"e5-": ("passage: ", "query: "), "nomic": ("search_document: ", "search_query: ")}

    def __init__(self, ollama: Ollama, model: str) -> None:
        self._ollama, self._model = ollama, model
        self._prefixes = next((p for hint, p in self._PREFIXES.items() if hint in model), ("", ""))

    @cached_property
    def name(self) -> str:
        return f"ollama:{self._model}-{self._ollama.digest(self._model)[:12]}"

    @cached_property
    def dimension(self) -> int:
        return len(self._ollama.embed(self._model, ["dimension"])[0])

    def _encode(self, passages: Sequence[Passage], as_query: bool) -> list[np.ndarray]:
        return self._fit([passage.text for passage in passages], self._prefixes[as_query])

    def _fit(self, texts: list[str], prefix: str) -> list[np.ndarray]:
        """Only Ollama can count its tokens: halve whatever it finds too long."""
        try:
            vectors = self._ollama.embed(self._model, [prefix + text for text in texts])
            return [np.array([vector], np.float32) for vector in vectors]
        except PromptTooLong:
            if len(texts) > 1:
                return [self._fit([text], prefix)[0] for text in texts]
            if (middle := len(texts[0]) // 2) == 0:
                raise
            return [np.vstack(self._fit([texts[0][:middle], texts[0][middle:]], prefix))]


def _even_share(total: int, room: int) -> int:
    return math.ceil(total / math.ceil(total / room))


def _unit(vectors: np.ndarray) -> np.ndarray:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    if not (np.isfinite(lengths).all() and lengths.all()):
        raise EmbeddingError(message("vector_unusable"))
    unit: np.ndarray = vectors / lengths
    return unit
