"""The encoder and the head as ONNX graphs, with most of their matrix products in 8 bits."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from dem.learners.encoder.head import REACHES
from dem.learners.encoder.pretrained import Pretrained, quantised

_RUNTIMES_OWN = ("MatMulIntegerToFloat", "RotaryEmbedding", "MultiHeadAttention")
_MOST = 63  # with larger weights, the 8-bit products overflow on a CPU without VNNI


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self._quantised: dict[str, list[str]] = {}

    def add(self, operator: str, *inputs: str | NDArray, **attributes: Any) -> str:
        """The name of its result. An input is such a name, or an array."""
        names = [one if isinstance(one, str) else self._constant(one) for one in inputs]
        result, domain = f"result{len(self.nodes)}", "com.microsoft" if operator in _RUNTIMES_OWN else ""
        self.nodes.append(helper.make_node(operator, names, [result], domain=domain, **attributes))
        return result

    def _constant(self, array: NDArray) -> str:
        self.constants.append(numpy_helper.from_array(array, f"constant{len(self.constants)}"))
        return self.constants[-1].name

    def linear(self, values: str, matrix: NDArray) -> str:
        """`matrix` is outputs × inputs."""
        numbers, scales = quantised(matrix, _MOST)
        if values not in self._quantised:  # several matrices may read them
            self._quantised[values] = [f"{values} {part}" for part in ("in 8 bits", "scale", "zero")]
            self.nodes.append(helper.make_node("DynamicQuantizeLinear", [values], self._quantised[values]))
        rounded, scale, zero = self._quantised[values]
        return self.add("MatMulIntegerToFloat", rounded, np.ascontiguousarray(numbers.T), scale, scales, zero)

    def serialised(self, inputs: Mapping[str, list[str | int]], result: str) -> bytes:
        """`inputs` are the shapes by name."""
        given = [helper.make_tensor_value_info(name, TensorProto.FLOAT, inputs[name]) for name in inputs]
        output = helper.make_tensor_value_info(result, TensorProto.FLOAT, None)
        whole = helper.make_graph(self.nodes, "graph", given, [output], self.constants)
        versions = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(whole, opset_imports=versions, ir_version=9).SerializeToString()


def encoder_graph(encoder: Pretrained, projection: NDArray | None = None) -> bytes:
    """From `embedded` (windows × positions × width) to all hidden states, each normalised.

    They stand side by side, or are multiplied by `projection`.
    """
    config, weight, graph = encoder.config, encoder.weight, _Graph()
    width, heads = config["hidden_size"], config["num_attention_heads"]
    theta, head_size = config["rope_parameters"]["full_attention"]["rope_theta"], width // heads
    angles = np.arange(config["max_position_embeddings"])[:, None] / theta ** (
        np.arange(0, head_size, 2) / head_size
    )
    rotation = np.zeros(1, np.int64), np.cos(angles, dtype=np.float32), np.sin(angles, dtype=np.float32)

    def normalised(values: str, gain: NDArray | None = None) -> str:
        gain = np.ones(width, np.float32) if gain is None else gain
        return graph.add("LayerNormalization", values, gain, epsilon=config["norm_eps"])

    hidden = normalised("embedded", weight("embeddings.norm.weight"))
    states = [normalised(hidden)]
    for number in range(config["num_hidden_layers"]):
        layer = f"layers.{number}"
        # The first layer has no norm of its own. The others' gain goes into the matrix that follows.
        source, gain = (states[-1], weight(f"{layer}.attn_norm.weight")) if number else (hidden, 1)
        query, key, value = (
            graph.linear(source, m) for m in np.split(weight(f"{layer}.attn.Wqkv.weight") * gain, 3)
        )
        query, key = (graph.add("RotaryEmbedding", one, *rotation, num_heads=heads) for one in (query, key))
        attended = graph.add("MultiHeadAttention", query, key, value, num_heads=heads)
        hidden = graph.add("Add", hidden, graph.linear(attended, weight(f"{layer}.attn.Wo.weight")))

        source = normalised(hidden, weight(f"{layer}.mlp_norm.weight"))
        inner, gate = (graph.linear(source, m) for m in np.split(weight(f"{layer}.mlp.Wi.weight"), 2))
        gated = graph.add("Mul", graph.add("Gelu", inner), gate)
        # In some layers a few of these values are hundreds of times the rest, which 8 bits would round away.
        if number in config.get("layers_without_outliers", ()):
            hidden = graph.add("Add", hidden, graph.linear(gated, weight(f"{layer}.mlp.Wo.weight")))
        else:
            hidden = graph.add("Add", hidden, graph.add("MatMul", gated, weight(f"{layer}.mlp.Wo.weight").T))
        states.append(normalised(hidden))
    result = graph.add("Concat", *states, axis=-1)
    if projection is not None:
        result = graph.linear(result, projection.T)
    return graph.serialised({"embedded": ["windows", "positions", width]}, result)


def head_graph(head: Mapping[str, NDArray]) -> bytes:
    """From the tokens' `projected` vectors and `clues` to their scores."""
    graph, (clues, width) = _Graph(), head["clues"].shape

    def rectified(values: str, bias: NDArray) -> str:
        return graph.add("Relu", graph.add("Add", values, bias))

    def shifted(values: str, rows: int) -> str:
        """Down by so many rows, with zeros where there is no token."""
        padded = graph.add("Pad", values, np.array([max(rows, 0), 0, max(-rows, 0), 0]))
        start, end = (0, -rows) if rows > 0 else (-rows, np.iinfo(np.int64).max)
        return graph.add("Slice", padded, np.array([start]), np.array([end]))

    hidden = graph.add("Add", "projected", graph.add("MatMul", "clues", head["clues"]))
    hidden = rectified(hidden, head["bias"])
    for layer, reach in enumerate(REACHES):
        beside = graph.add("Concat", shifted(hidden, reach), hidden, shifted(hidden, -reach), axis=1)
        convolved = graph.linear(beside, head[f"convolution{layer}"].reshape(-1, width).T)
        hidden = graph.add("Add", hidden, rectified(convolved, head[f"bias{layer}"]))
    scores = graph.add("Add", graph.add("MatMul", hidden, head["output"]), head["output_bias"])
    return graph.serialised({"projected": ["tokens", width], "clues": ["tokens", clues]}, scores)
