"""Turn a BERT-family checkpoint into an int8 ONNX folder in the user's cache, without PyTorch."""

import shutil
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

from ragq.inference.checkpoint import read_json, read_manifest, unsupported
from ragq.inference.hub import fetch

Weights = dict[str, np.ndarray]


def prepare(source: str, target: Path) -> None:
    """Fetch the model `source` and write the folder `target`, which appears only when whole."""
    folder = fetch(source)
    config = read_json(folder / "config.json")
    _check_architecture(source, folder, config)
    weights = _load_weights(folder)
    tables = _small_tables(weights, config)
    manifest = read_manifest(source, folder, len(tables["positions"]))

    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        out = Path(scratch, "model")
        out.mkdir()
        onnx.save(_Graph(weights).build(config), out / "encoder.onnx")
        # The word table is most of a multilingual model. Kept apart, it is mapped, not loaded.
        np.save(out / "words.npy", weights["embeddings.word_embeddings.weight"].astype(np.float16))
        np.savez(out / "tables.npz", **tables)
        pieces = folder / "sentencepiece.bpe.model"
        shutil.copy(pieces if pieces.exists() else folder / "tokenizer.json", out)
        (out / "manifest.json").write_text(manifest.model_dump_json())
        out.rename(target)


def _check_architecture(source: str, folder: Path, config: dict[str, Any]) -> None:
    """Refuse a model whose layers are not the ones that `_Graph` builds."""
    understood = {
        "model_type": ("bert", "xlm-roberta"),
        "hidden_act": ("gelu",),
        "position_embedding_type": ("absolute", None),
    }
    for key, values in understood.items():
        if config.get(key) not in values:
            raise unsupported(source, f"{key} = {config.get(key)}")
    if not (folder / "model.safetensors").exists():
        raise unsupported(source, "no model.safetensors")


def _load_weights(folder: Path) -> Weights:
    return {
        name.removeprefix("bert.").removeprefix("roberta."): tensor.astype(np.float32, copy=False)
        for name, tensor in load_file(folder / "model.safetensors").items()
    }


def _small_tables(weights: Weights, config: dict[str, Any]) -> dict[str, Any]:
    """Return what is applied outside the graph: positions, token types and any classifier."""
    positions = weights["embeddings.position_embeddings.weight"]
    if config["model_type"] != "bert":
        # RoBERTa counts positions from just after its padding token.
        positions = positions[config["pad_token_id"] + 1 :]
    types = weights["embeddings.token_type_embeddings.weight"]
    head = {name: w for name, w in weights.items() if name.startswith(("pooler", "classifier"))}
    return {"positions": positions, "types": types, **head}


class _Graph:
    """The encoder layers, from ONNX Runtime's fused operators. Input: summed embeddings."""

    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def build(self, config: dict[str, Any]) -> onnx.ModelProto:
        epsilon = config["layer_norm_eps"]
        x = self.norm("x", "embeddings", epsilon)
        for number in range(config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            heads = [
                self.dense(x, f"{layer}.attention.self.{part}")
                for part in ("query", "key", "value")
            ]
            seen = self.node("MultiHeadAttention", *heads, num_heads=config["num_attention_heads"])
            x = self.add_and_norm(seen, x, f"{layer}.attention.output", epsilon)
            wide = self.node("Gelu", self.dense(x, f"{layer}.intermediate.dense"))
            x = self.add_and_norm(wide, x, f"{layer}.output", epsilon)
        shape: list[int | str] = [1, "tokens", config["hidden_size"]]
        ends = [[helper.make_tensor_value_info(end, TensorProto.FLOAT, shape)] for end in ("x", x)]
        graph = helper.make_graph(self.nodes, "encoder", ends[0], ends[1], self.constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=operators, ir_version=9)

    def dense(self, x: str, name: str) -> str:
        matrix, bias = self.pair(name)
        # Seven bits, since eight overflow the 16-bit sums of processors without VNNI.
        scale = np.abs(matrix).max(axis=1).clip(1e-9) / 64
        quantised = np.rint(matrix.T / scale).astype(np.int8, order="C")
        return self.node("DynamicQuantizeMatMul", x, quantised, scale, "", bias)

    def add_and_norm(self, x: str, skip: str, name: str, epsilon: float) -> str:
        # The fused SkipLayerNormalization takes five times as long as these two.
        added = self.node("Add", self.dense(x, f"{name}.dense"), skip, domain="")
        return self.norm(added, name, epsilon)

    def norm(self, x: str, name: str, epsilon: float) -> str:
        weights = self.pair(f"{name}.LayerNorm")
        return self.node("LayerNormalization", x, *weights, domain="", epsilon=epsilon)

    def pair(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        return self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]

    def node(
        self,
        operator: str,
        *inputs: str | np.ndarray,
        domain: str = "com.microsoft",
        **options: Any,
    ) -> str:
        names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        output = f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], domain=domain, **options))
        return output

    def constant(self, value: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(value, f"c{len(self.constants)}"))
        return self.constants[-1].name
