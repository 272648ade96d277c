"""Categories as indicators: one number for each category of each attribute."""

from collections.abc import Sequence

import numpy as np

from dem.trees.attributes import Attribute


def indicators_of(values: np.ndarray, attributes: Sequence[Attribute]) -> tuple[np.ndarray, int]:
    """The indicator that each value of an attributes × rows matrix turns on, and how many exist."""
    widths = [attribute.branches for attribute in attributes]
    return values.astype(np.intp) + np.cumsum([0, *widths[:-1]])[:, None], sum(widths)


def one_hot(values: np.ndarray, attributes: Sequence[Attribute]) -> np.ndarray:
    """Rows × indicators, 0 or 1."""
    indicators, width = indicators_of(values, attributes)
    table = np.zeros((values.shape[1], width), dtype=np.float32)
    table[np.arange(len(table)), indicators] = 1
    return table
