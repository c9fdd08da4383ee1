"""Build the ONNX graph of a transformer's encoder layers from its weights."""

from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

Weights = dict[str, np.ndarray]
_FUSED = "com.microsoft"
"""The domain of ONNX Runtime's own operators."""


class BertGraph:
    """The layers of BERT and XLM-RoBERTa. The input `x` is one text's summed embeddings."""

    def __init__(self, weights: Weights, config: dict[str, Any]) -> None:
        self.weights = weights
        self.heads: int = config["num_attention_heads"]
        self.width: int = config["hidden_size"]
        self._layers: int = config["num_hidden_layers"]
        self._epsilon: float = config["layer_norm_eps"]
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def build(self) -> onnx.ModelProto:
        x = self.norm("x", "embeddings")
        for number in range(self._layers):
            layer = f"encoder.layer.{number}"
            attended = self.attention(x, f"{layer}.attention.self")
            x = self.add_and_norm(attended, x, f"{layer}.attention.output")
            wide = self.node("Gelu", self.dense(x, f"{layer}.intermediate.dense"), domain=_FUSED)
            x = self.add_and_norm(wide, x, f"{layer}.output")
        outputs = [self._states(x)]
        graph = helper.make_graph(self._nodes, "encoder", self.inputs(), outputs, self._constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
        return helper.make_model(graph, opset_imports=operators, ir_version=9)

    def inputs(self) -> list[onnx.ValueInfoProto]:
        return [self._states("x")]

    def attention(self, x: str, name: str) -> str:
        parts = [self.dense(x, f"{name}.{part}") for part in ("query", "key", "value")]
        return self.node("MultiHeadAttention", *parts, domain=_FUSED, num_heads=self.heads)

    def dense(self, x: str, name: str) -> str:
        """Add a linear layer with integer weights, and one scale for all of its input."""
        matrix, bias = self.weight_and_bias(name)
        # Seven bits, since eight overflow the 16-bit sums of processors without VNNI.
        scale = np.abs(matrix).max(axis=1).clip(1e-9) / 64
        quantised = np.rint(matrix.T / scale).astype(np.int8, order="C")
        return self.node("DynamicQuantizeMatMul", x, quantised, scale, "", bias, domain=_FUSED)

    def add_and_norm(self, x: str, skip: str, name: str) -> str:
        # The fused SkipLayerNormalization takes five times as long as these two.
        return self.norm(self.node("Add", self.dense(x, f"{name}.dense"), skip), name)

    def norm(self, x: str, name: str) -> str:
        weights = self.weight_and_bias(f"{name}.LayerNorm")
        return self.node("LayerNormalization", x, *weights, epsilon=self._epsilon)

    def weight_and_bias(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        return self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]

    def node(self, operator: str, *inputs: str | np.ndarray, **options: Any) -> str:
        """Add an operator and return the name of its output. An array becomes a constant."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = f"n{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **options))
        return output

    def _constant(self, value: np.ndarray) -> str:
        self._constants.append(numpy_helper.from_array(value, f"c{len(self._constants)}"))
        return self._constants[-1].name

    def _states(self, name: str) -> onnx.ValueInfoProto:
        return helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, "tokens", self.width])


class DebertaGraph(BertGraph):
    """The layers of DeBERTa-v3, whose attention also weighs how far apart two tokens are.

    It has two more inputs: `rows`, the rows of the table of distances that this text needs, and
    `distances`, which gives each pair of tokens its place among those rows.
    """

    BLOCK = 32

    def inputs(self) -> list[onnx.ValueInfoProto]:
        pairs: list[int | str] = [1, 1, "tokens", "tokens"]
        return [
            *super().inputs(),
            helper.make_tensor_value_info("rows", TensorProto.INT32, ["rows"]),
            helper.make_tensor_value_info("distances", TensorProto.INT32, pairs),
        ]

    def attention(self, x: str, name: str) -> str:
        query, key, value = (
            self.dense(x, f"{name}.{part}_proj") for part in ("query", "key", "value")
        )
        # The score of two tokens is the sum of three products, so it is scaled for three.
        scale = (3 * self.width / self.heads) ** -0.5
        by_query = self._scores_by_distance(query, scale * self._distances(f"{name}.key_proj"))
        by_key = self._scores_by_distance(key, scale * self._distances(f"{name}.query_proj"))
        by_key = self.node("Transpose", by_key, perm=[0, 1, 3, 2])
        places = self.node("Expand", "distances", np.array([1, self.heads, 1, 1]))
        bias = self.node(
            "Add",
            self.node("GatherElements", by_query, places, axis=3),
            self.node("GatherElements", by_key, places, axis=2),
        )
        inputs = (query, key, value, "", "", bias)
        return self.node(
            "MultiHeadAttention", *inputs, domain=_FUSED, num_heads=self.heads, scale=scale
        )

    def dense(self, x: str, name: str) -> str:
        """Add a linear layer whose weights and input have a scale for each block of values.

        A few of DeBERTa's activations are huge. Under one scale they round the rest to nothing.
        """
        matrix, bias = self.weight_and_bias(name)
        outputs, inputs = matrix.shape
        blocks = matrix.reshape(outputs, inputs // self.BLOCK, self.BLOCK)
        scales = np.abs(blocks).max(axis=2).clip(1e-9) / 127
        quantised = (np.rint(blocks / scales[..., None]) + 128).astype(np.uint8)
        return self.node(
            "MatMulNBits",
            *(x, quantised, scales, "", "", bias),
            domain=_FUSED,
            K=inputs,
            N=outputs,
            bits=8,
            block_size=self.BLOCK,
            accuracy_level=4,  # Multiply in eight-bit integers.
        )

    def _distances(self, projection: str) -> np.ndarray:
        """Return the table of distances as a layer sees it. No text changes it."""
        table = self.weights["encoder.rel_embeddings.weight"]
        gain, shift = self.weight_and_bias("encoder.LayerNorm")
        centred = table - table.mean(axis=1, keepdims=True)
        normalised = centred / np.sqrt(table.var(axis=1, keepdims=True) + self._epsilon)
        matrix, bias = self.weight_and_bias(projection)
        projected: np.ndarray = (normalised * gain + shift) @ matrix.T + bias
        return projected.reshape(len(table), self.heads, -1)

    def _scores_by_distance(self, tokens: str, table: np.ndarray) -> str:
        """Score each token against each needed row of a table, for each head."""
        by_head = self.node("Reshape", tokens, np.array([0, 0, self.heads, -1]))
        by_head = self.node("Transpose", by_head, perm=[0, 2, 1, 3])
        needed = self.node("Transpose", self.node("Gather", table, "rows"), perm=[1, 2, 0])
        return self.node("MatMul", by_head, needed)
