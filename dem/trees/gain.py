"""Information gain and split information, in bits."""

import numpy as np

from dem.trees.nodes import Cases
from dem.trees.tallies import Cells, Tally


def n_log_n(weights: np.ndarray) -> np.ndarray:
    return weights * np.log2(np.where(weights > 0, weights, 1))


def information(weights: np.ndarray) -> np.ndarray:
    """The entropy of the weights along the last axis, times their sum."""
    return n_log_n(weights.sum(axis=-1)) - n_log_n(weights).sum(axis=-1)


def category_gains(
    cells: Cells, tally: Tally, cases: Cases, tested: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each of these categorical attributes, its gain and the weight of each of its branches.

    Cases that lack the value belong to no branch, and lower the gain by their share.
    """
    width = max(cases.examples.attributes[index].branches for index in tested) + 1
    present = cases.counts > 0
    classes, bounds = int(present.sum()), cells.bounds(tally)
    places = np.concatenate([np.arange(bounds[index], bounds[index + 1]) for index in tested])
    lines, own = np.repeat(np.arange(len(tested)), np.diff(bounds)[tested]), tally.cells[places]
    branches = np.fmin(cells.values[own], width - 1).astype(np.intp)  # NaN goes to the spare last branch
    keys = (lines * width + branches) * classes + (present.cumsum() - 1)[cells.classes[own]]
    table = np.bincount(keys, tally.weights[places], len(tested) * width * classes)
    known = table.reshape(len(tested), width, classes)[:, :-1]
    gained = information(known.sum(axis=1)) - information(known).sum(axis=1)
    return gained / cases.counts.sum(), known.sum(axis=2)
