"""The head as it is trained: a few convolutions over the tokens' vectors, in NumPy's arrays or PyTorch's."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dem.learners.encoder.subwords import CLUES

REACHES = (1, 2, 1)  # of each convolution: how far away the two neighbours are that it reads


def new_head(state_size: int, hidden: int, labels: int, random: np.random.Generator) -> dict[str, NDArray]:
    def matrix(*shape: int) -> NDArray:
        limit = np.prod(shape[:-1]) ** -0.5
        return random.uniform(-limit, limit, shape)

    weights = {"projection": matrix(state_size, hidden), "clues": np.zeros((CLUES, hidden))}
    weights["bias"] = np.zeros(hidden)
    for layer in range(len(REACHES)):
        weights |= {f"convolution{layer}": matrix(3, hidden, hidden), f"bias{layer}": np.zeros(hidden)}
    weights |= {"output": matrix(hidden, labels), "output_bias": np.zeros(labels)}
    return {name: values.astype(np.float32) for name, values in weights.items()}


def convolved(values: Any, kernel: Any, reach: int) -> Any:
    """`kernel` is three matrices: for the token before, the token itself, and the token after."""
    result = values @ kernel[1]
    result[reach:] += values[:-reach] @ kernel[0]
    result[:-reach] += values[reach:] @ kernel[2]
    return result


def activations(
    head: Mapping[str, Any], projected: Any, clues: Any, drop: Callable[[Any], Any] = lambda values: values
) -> tuple[Any, list[Any], list[Any]]:
    """The scores (tokens × labels) and, for gradients, what each layer read and what it added."""
    hidden = (projected + clues @ head["clues"] + head["bias"]).clip(min=0)
    read, added = [], [hidden]
    for layer, reach in enumerate(REACHES):
        read.append(drop(hidden))
        added.append(
            (convolved(read[-1], head[f"convolution{layer}"], reach) + head[f"bias{layer}"]).clip(min=0)
        )
        hidden = hidden + added[-1]
    read.append(drop(hidden))
    return read[-1] @ head["output"] + head["output_bias"], read, added
