"""Turn a BERT, XLM-RoBERTa or DeBERTa checkpoint into an int8 ONNX folder without PyTorch."""

import re
import shutil
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from safetensors import safe_open

from ragq.inference.checkpoint import read_json, read_manifest, unsupported
from ragq.inference.graph import BertGraph, DebertaGraph, Weights
from ragq.inference.hub import fetch

_WORDS = "embeddings.word_embeddings.weight"
_GRAPHS = {"bert": BertGraph, "xlm-roberta": BertGraph, "deberta-v2": DebertaGraph}
_BERT_SETTINGS: dict[str, list[object]] = {
    "hidden_act": ["gelu"],
    "position_embedding_type": ["absolute", None],
}
_DEBERTA_SETTINGS: dict[str, list[object]] = {
    "hidden_act": ["gelu"],
    "pooler_hidden_act": ["gelu"],
    "relative_attention": [True],
    "share_att_key": [True],
    "position_biased_input": [False],
    "position_buckets": [256],
    "max_relative_positions": [-1, None],
    "norm_rel_ebd": ["layer_norm"],
    "pos_att_type": [["p2c", "c2p"], ["c2p", "p2c"], "p2c|c2p"],
    "type_vocab_size": [0],
    "conv_kernel_size": [0, None],
    "embedding_size": [None],
}


def prepare(source: str, target: Path) -> None:
    """Fetch the model `source` and write the folder `target`, which appears only when whole."""
    folder = fetch(source)
    config = read_json(folder / "config.json")
    _check_architecture(source, folder, config)
    weights = _load_weights(folder)
    tables = _small_tables(weights, config)
    longest = (
        len(tables["positions"]) if "positions" in tables else config["max_position_embeddings"]
    )
    manifest = read_manifest(source, folder, longest)
    manifest.labels = _labels(config)
    graph = _GRAPHS[config["model_type"]](weights, config)

    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        out = Path(scratch, "model")
        out.mkdir()
        onnx.save(graph.build(), out / "encoder.onnx")
        # The word table is most of a multilingual model. Kept apart, it is mapped, not loaded.
        np.save(out / "words.npy", weights[_WORDS])
        np.savez(out / "tables.npz", **tables)
        pieces = folder / "sentencepiece.bpe.model"
        shutil.copy(pieces if pieces.exists() else folder / "tokenizer.json", out)
        (out / "manifest.json").write_text(manifest.model_dump_json())
        out.rename(target)


def _check_architecture(source: str, folder: Path, config: dict[str, Any]) -> None:
    """Refuse a model whose layers are not the ones that its graph would have."""
    model_type = config.get("model_type")
    if model_type not in _GRAPHS:
        raise unsupported(source, f"model_type = {model_type}")
    understood = _DEBERTA_SETTINGS if model_type == "deberta-v2" else _BERT_SETTINGS
    for key, values in understood.items():
        if config.get(key) not in values:
            raise unsupported(source, f"{key} = {config.get(key)}")
    if not (folder / "model.safetensors").exists():
        raise unsupported(source, "no model.safetensors")


def _load_weights(folder: Path) -> Weights:
    """Read the tensors as 32-bit floats, but for the word table, which is kept in 16 bits."""
    weights = {}
    with safe_open(folder / "model.safetensors", "numpy") as file:
        for full_name in file.keys():  # noqa: SIM118 (the file cannot be iterated)
            name = re.sub(r"^(?:bert|roberta|deberta)\.", "", full_name)
            precision = np.float16 if name == _WORDS else np.float32
            weights[name] = file.get_tensor(full_name).astype(precision, copy=False)
    return weights


def _small_tables(weights: Weights, config: dict[str, Any]) -> dict[str, Any]:
    """Return what is applied outside the graph: positions, token types and any classifier."""
    head = {name: w for name, w in weights.items() if name.startswith(("pooler", "classifier"))}
    if config["model_type"] == "deberta-v2":
        return {"distance_rows": _distance_rows(config), **head}
    positions = weights["embeddings.position_embeddings.weight"]
    if config["model_type"] != "bert":
        # RoBERTa counts positions from just after its padding token.
        positions = positions[config["pad_token_id"] + 1 :]
    types = weights["embeddings.token_type_embeddings.weight"]
    return {"positions": positions, "types": types, **head}


def _distance_rows(config: dict[str, Any]) -> np.ndarray:
    """Return the row of DeBERTa's table for each distance between two tokens, the most negative first.

    Short distances have a row each. Longer ones share rows, on a logarithmic scale.
    """
    buckets, farthest = config["position_buckets"], config["max_position_embeddings"] - 1
    exact = buckets // 2
    distances = np.arange(-farthest, farthest + 1)
    lengths = np.abs(distances)
    share_of_scale = np.log(lengths.clip(1) / exact) / np.log(farthest / exact)
    shared = exact + np.ceil(share_of_scale * (exact - 1))
    rows = buckets + np.sign(distances) * np.where(lengths <= exact, lengths, shared)
    return np.asarray(rows.clip(0, 2 * buckets - 1), np.int32)


def _labels(config: dict[str, Any]) -> list[str]:
    """Return the names of a classifier's outputs, in order."""
    names = config.get("id2label", {})
    return [names[number].lower() for number in sorted(names, key=int)]
