"""Information gain and split information, in bits."""

import numpy as np

from dem.trees.nodes import Cases


def n_log_n(weights: np.ndarray) -> np.ndarray:
    return weights * np.log2(np.where(weights > 0, weights, 1))


def information(weights: np.ndarray) -> np.ndarray:
    """The entropy of the weights along the last axis, times their sum."""
    return n_log_n(weights.sum(axis=-1)) - n_log_n(weights).sum(axis=-1)


def category_gains(cases: Cases, tested: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each of these categorical attributes, its gain and the weight of each of its branches.

    Cases that lack the value belong to no branch, and lower the gain by their share.
    """
    examples = cases.examples
    width = max(examples.attributes[index].branches for index in tested) + 1
    present = cases.counts > 0
    classes = int(present.sum())
    targets = (present.cumsum() - 1)[cases.targets]
    table = np.empty((len(tested), width * classes))
    for line, index in enumerate(tested):
        # fmin sends NaN to the spare last branch.
        branches = np.fmin(examples.values[index][cases.rows], width - 1).astype(np.intp)
        table[line] = np.bincount(branches * classes + targets, cases.weights, width * classes)
    known = table.reshape(len(tested), width, classes)[:, :-1]
    gained = information(known.sum(axis=1)) - information(known).sum(axis=1)
    return gained / cases.counts.sum(), known.sum(axis=2)
