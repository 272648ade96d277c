"""The columns that dynamic combiners decide from, and which rows they learn from."""

from collections.abc import Container, Sequence

import numpy as np
from numpy.typing import NDArray

from experiments.panel import POOL, Panel
from predictors.registry import find_predictors

_SURE, _ONE_IN = 0.97, 10


def predictor_columns(
    panel: Panel, predictors: Sequence[str], divided: bool, only: Container[str] | None = None
) -> dict[str, NDArray]:
    """One number a token, under names such as `crf.MCT` and `pool.entity`."""
    found = find_predictors(predictors, panel.types)
    pairs = [(name, predictor) for name in panel.members for predictor in found if not predictor.pooled]
    pairs += [(POOL, predictor) for predictor in found if predictor.pooled]
    return {
        column: predictor.token_values(panel.pool if predictor.pooled else panel.members[name], divided)
        for name, predictor in pairs
        for column in [f"{name}.{predictor.name}"]
        if only is None or column in only
    }


def telling_rows(panel: Panel, gold: NDArray) -> tuple[NDArray, NDArray]:
    """Rows and their weights. Where the members are sure and right, one row stands for ten."""
    easy = panel.pool_confidences[np.arange(len(gold)), gold] > _SURE
    # Counted within each label, so that a rare label keeps its rows and every label its weight.
    weights = np.ones(len(gold))
    for label in np.unique(gold):
        rows = np.flatnonzero(easy & (gold == label))
        weights[rows] = 0
        weights[rows[::_ONE_IN]] = np.diff(np.arange(len(rows))[::_ONE_IN], append=len(rows))
    kept = np.flatnonzero(weights)
    return kept, weights[kept]
