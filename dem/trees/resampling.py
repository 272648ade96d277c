"""Random samples of cases whose whole-number weights stand for repeated rows."""

from dataclasses import replace

import numpy as np

from dem.trees.nodes import Cases


def reweighted(cases: Cases, weights: np.ndarray) -> Cases:
    return replace(cases, weights=weights.astype(np.float64))[weights > 0]


def bootstrap(cases: Cases, random: np.random.Generator) -> Cases:
    """As many rows as the weights stand for, drawn with replacement."""
    total = cases.weights.sum()
    return reweighted(cases, random.multinomial(round(total), cases.weights / total))


def stratified_folds(cases: Cases, folds: int, random: np.random.Generator) -> np.ndarray:
    """Folds × cases: how many of each case's copies fall in each fold."""
    copies = np.repeat(np.arange(len(cases.rows)), cases.weights.round().astype(np.intp))
    random.shuffle(copies)
    copies = copies[np.argsort(cases.targets[copies], kind="stable")]
    return np.array([np.bincount(copies[fold::folds], minlength=len(cases.rows)) for fold in range(folds)])
