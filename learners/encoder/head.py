"""The head: a few convolutions over the tokens' vectors. It takes NumPy's arrays or PyTorch's."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dem.learners.encoder.subwords import CLUES

REACHES = (1, 2, 1)  # of each convolution: how far away the two neighbours are that it reads
_BLOCK = 512  # tokens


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


def scores_in_blocks(head: Mapping[str, NDArray], projected: NDArray, clues: NDArray) -> NDArray:
    """The scores of any number of tokens, a block at a time so that the work stays in the CPU's cache."""
    scores, margin = np.zeros((len(clues), len(head["output_bias"])), np.float32), sum(REACHES)
    for start in range(0, len(clues), _BLOCK):
        rows = slice(max(0, start - margin), start + _BLOCK + margin)
        found, _, _ = activations(head, projected[rows], clues[rows])
        scores[start : start + _BLOCK] = found[start - rows.start :][:_BLOCK]
    return scores
