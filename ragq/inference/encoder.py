"""Run a prepared BERT-family model: text to token ids, token ids to hidden states."""

import hashlib
import math
import mmap
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from ragq.inference.checkpoint import Manifest
from ragq.inference.hub import prepared_folder
from ragq.process import cores

Text = TypeVar("Text")
Result = TypeVar("Result")

_pieces_by_digest: dict[bytes, Any] = {}


def on_all_cores(encode: Callable[[Text], Result], texts: Sequence[Text]) -> list[Result]:
    """Encode texts in parallel. Each call has its own threads, so none queues behind another."""
    if len(texts) < 2:
        return list(map(encode, texts))
    with ThreadPoolExecutor(cores()) as threads:
        return list(threads.map(encode, texts))


class Encoder:
    """Encodes one text at a time, on the caller's thread.

    Activations are quantised per call, so in a batch a text's vector would depend on its
    neighbours. Alone it is always the same, and nothing is spent on padding.
    """

    def __init__(self, source: str) -> None:
        import onnxruntime

        folder = prepared_folder(source)
        if not folder.exists():
            from ragq.inference.prepare import prepare

            prepare(source, folder)
        self.manifest = Manifest.model_validate_json((folder / "manifest.json").read_bytes())
        # Vectors that are pooled differently must never share an index.
        self.name = folder.name + ("-cls" if self.manifest.first_token else "")
        self.tables = dict(np.load(folder / "tables.npz"))
        self._tokenize, self.start, self.end = _tokenizer(folder)
        self._words = np.load(folder / "words.npy", mmap_mode="r")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # it would keep a plan for every length
        options.enable_cpu_mem_arena = False  # it would keep the weights twice
        # Higher levels fuse operators that `prepare` keeps apart for speed.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        self._session = onnxruntime.InferenceSession(
            folder / "encoder.onnx", options, providers=["CPUExecutionProvider"]
        )

    def tokenize(self, text: str) -> list[int]:
        """Return the ids of a text's tokens, without those that open and close it."""
        return self._tokenize(text.lower() if self.manifest.lower_case else text)

    def states(self, tokens: list[int], second: list[int] | None = None) -> np.ndarray:
        """Return a hidden state for each token of a text, or of a pair of texts."""
        first = [self.start, *tokens, self.end]
        rest = [] if second is None else [*second, self.end]
        inputs_of = self._deberta_inputs if self._is_deberta else self._bert_inputs
        states: np.ndarray = self._session.run(None, inputs_of(first, rest))[0][0]
        return states

    def logits(self, first: list[int], second: list[int]) -> np.ndarray:
        """Return a classifier's score for each of its labels, for a pair of texts."""
        layers = ("pooler.dense", "classifier")
        if "classifier.out_proj.weight" in self.tables:
            layers = ("classifier.dense", "classifier.out_proj")
        pooled = self._linear(layers[0], self.states(first, second)[0])
        return self._linear(layers[1], _gelu(pooled) if self._is_deberta else np.tanh(pooled))

    def release_words(self) -> None:
        """Unmap the word table. Reading a word maps its neighbours too, and in time all of it."""
        self._words.base.madvise(mmap.MADV_DONTNEED)

    @property
    def _is_deberta(self) -> bool:
        return "distance_rows" in self.tables

    def _bert_inputs(self, first: list[int], second: list[int]) -> dict[str, np.ndarray]:
        has_types = len(self.tables["types"]) > 1
        if second and not has_types:
            second = [self.end, *second]  # RoBERTa parts two texts with a further separator.
        ids, types = first + second, [0] * len(first) + [int(has_types)] * len(second)
        x = self._words[ids] + self.tables["positions"][: len(ids)] + self.tables["types"][types]
        return {"x": x[None]}

    def _deberta_inputs(self, first: list[int], second: list[int]) -> dict[str, np.ndarray]:
        ids = first + second
        places = np.arange(len(ids))
        row_by_distance = self.tables["distance_rows"]
        rows = row_by_distance[places[:, None] - places + len(row_by_distance) // 2]
        return {
            "x": self._words[ids].astype(np.float32)[None],
            "rows": np.arange(rows.min(), rows.max() + 1, dtype=np.int32),
            "distances": (rows - rows.min())[None, None],
        }

    def _linear(self, name: str, x: np.ndarray) -> np.ndarray:
        # A matrix product would wake the linear algebra library's threads, which then spin.
        products = np.einsum("oi,i", self.tables[f"{name}.weight"], x)
        return np.asarray(products + self.tables[f"{name}.bias"])


def _gelu(x: np.ndarray) -> np.ndarray:
    return np.array([value * (1 + math.erf(value / math.sqrt(2))) / 2 for value in x.tolist()])


def _tokenizer(folder: Path) -> tuple[Callable[[str], list[int]], int, int]:
    """Return a function from text to ids, and the ids that open and close a text."""
    if (file := folder / "sentencepiece.bpe.model").exists():
        # The same ids as `tokenizers` gives, in a tenth of the memory. XLM-R shifts them by one.
        pieces = _sentence_pieces(file)
        return lambda text: [i + 1 if i else 3 for i in pieces.encode(text)], 0, 2
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.padding = tokenizer.truncation = None
    compiled = tokenizer.compile()
    start, end = compiled.encode("").ids
    return lambda text: compiled.encode(text, add_special_tokens=False).ids, start, end


def _sentence_pieces(file: Path) -> Any:
    """Load a SentencePiece model. Encoders with the same vocabulary share one copy of it."""
    from sentencepiece import SentencePieceProcessor

    digest = hashlib.sha256(file.read_bytes()).digest()
    if digest not in _pieces_by_digest:
        _pieces_by_digest[digest] = SentencePieceProcessor(str(file))
    return _pieces_by_digest[digest]
