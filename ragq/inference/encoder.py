"""Run a prepared BERT-family model: text to token ids, token ids to hidden states."""

import mmap
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import numpy as np
from pydantic import BaseModel

from ragq.inference.hub import prepared_folder
from ragq.process import cores

Text = TypeVar("Text")
Result = TypeVar("Result")


class Manifest(BaseModel):
    """How a prepared model is to be run, as its checkpoint states it."""

    window: int
    first_token: bool
    query_prefix: str
    passage_prefix: str
    lower_case: bool = False


def on_all_cores(encode: Callable[[Text], Result], texts: Sequence[Text]) -> list[Result]:
    """Each call has its own threads, so a small batch never queues behind a large one."""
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
        """A hidden state for each token of a text, or of a pair of texts."""
        ids = [self.start, *tokens, self.end]
        types = [0] * len(ids)
        if second is not None:
            # Without types, a further separator parts the two.
            has_types = len(self.tables["types"]) > 1
            ids += [*second, self.end] if has_types else [self.end, *second, self.end]
            types += [int(has_types)] * (len(ids) - len(types))
        x = self._words[ids] + self.tables["positions"][: len(ids)] + self.tables["types"][types]
        states: np.ndarray = self._session.run(None, {"x": x[None]})[0][0]
        return states

    def release_words(self) -> None:
        """Each word that is read maps many of its neighbours, and in time the whole table."""
        self._words.base.madvise(mmap.MADV_DONTNEED)


def _tokenizer(folder: Path) -> tuple[Callable[[str], list[int]], int, int]:
    """A function from text to ids, and the ids that open and close a text."""
    if (file := folder / "sentencepiece.bpe.model").exists():
        # The same ids as `tokenizers` gives, in a tenth of the memory. XLM-R shifts them by one.
        from sentencepiece import SentencePieceProcessor

        pieces = SentencePieceProcessor(str(file))
        return lambda text: [i + 1 if i else 3 for i in pieces.encode(text)], 0, 2
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.padding = tokenizer.truncation = None
    compiled = tokenizer.compile()
    start, end = compiled.encode("").ids
    return lambda text: compiled.encode(text, add_special_tokens=False).ids, start, end
