"""The columns that dynamic combiners decide from, and which rows they learn from."""

from collections.abc import Container

import numpy as np
from numpy.typing import NDArray

from dem.learners.panel import POOL, Panel
from dem.predictors.registry import PredictorList, find_predictors

_SURE, _ONE_IN = 0.97, 10


def predictor_columns(
    panel: Panel, predictors: PredictorList, divided: bool, only: Container[str] | None = None
) -> dict[str, NDArray]:
    """One number a token, under names such as `crf.MCT` and `pool.entity`."""
    found = find_predictors(predictors, panel.types)
    pairs = [(name, predictor) for name in panel.members for predictor in found if not predictor.on_mean]
    pairs += [(POOL, predictor) for predictor in found if predictor.on_mean]
    return {
        column: predictor.token_values(panel.mean if predictor.on_mean else panel.members[name], divided)
        for name, predictor in pairs
        for column in [f"{name}.{predictor.name}"]
        if only is None or column in only
    }


def telling_rows(panel: Panel, gold: NDArray) -> tuple[NDArray, NDArray]:
    """Rows and their weights. Where the members are sure and right, one row stands for ten."""
    easy = panel.mean_confidences[np.arange(len(gold)), gold] > _SURE
    # Counted within each label, so that a rare label keeps its rows and every label its weight.
    weights = np.ones(len(gold))
    for label in np.unique(gold):
        rows = np.flatnonzero(easy & (gold == label))
        weights[rows] = 0
        weights[rows[::_ONE_IN]] = np.diff(np.arange(len(rows))[::_ONE_IN], append=len(rows))
    kept = np.flatnonzero(weights)
    return kept, weights[kept]
