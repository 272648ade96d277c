"""The columns that dynamic combiners decide from, and which rows they learn from."""

from collections.abc import Container

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit

from dem.learners.panel import POOL, Panel
from dem.learners.prediction import Prediction
from dem.predictors.base import Predictor
from dem.predictors.candidates import Candidates
from dem.predictors.registry import PredictorList, find_predictors
from dem.predictors.span import span

_SURE, _ONE_IN = 0.97, 10


def _measurements(
    panel: Panel, predictors: PredictorList, on_spans: bool
) -> dict[str, tuple[Predictor, Prediction]]:
    """By names such as `crf.MCT` and `pool.entity`."""
    found = find_predictors(predictors, panel.types, on_spans)
    own = [(name, one, member) for name, member in panel.members.items() for one in found if not one.on_mean]
    shared = [(POOL, one, panel.mean_by_stem if on_spans else panel.mean) for one in found if one.on_mean]
    return {
        f"{name}.{predictor.name}": (predictor, prediction) for name, predictor, prediction in own + shared
    }


def predictor_columns(
    panel: Panel, predictors: PredictorList, divided: bool, only: Container[str] | None = None
) -> dict[str, NDArray]:
    """One number a token."""
    return {
        column: predictor.token_values(prediction, divided)
        for column, (predictor, prediction) in _measurements(panel, predictors, on_spans=False).items()
        if only is None or column in only
    }


def candidate_columns(
    panel: Panel, candidates: Candidates, predictors: PredictorList, only: Container[str] | None = None
) -> dict[str, NDArray]:
    """One number a candidate."""
    return {
        column: predictor.candidate_values(prediction, candidates).astype(np.float32)
        for column, (predictor, prediction) in _measurements(panel, predictors, on_spans=True).items()
        if only is None or column in only
    }


def votes_and_confidences(panel: Panel, candidates: Candidates) -> NDArray:
    """A row a candidate: its type, who proposes it, and each member's confidence in it and their mean's."""
    confidences = np.column_stack([span(one, candidates) for one in (*panel.members.values(), panel.mean)])
    types = candidates.classes[:, None] == np.arange(1, len(panel.types) + 1)
    return np.hstack([types, candidates.votes, with_log_odds(confidences)], dtype=np.float32)


def with_log_odds(values: NDArray) -> NDArray:
    """Beside the columns, their log odds, which tell a sure answer from a very sure one."""
    return np.hstack([values, logit(values.clip(0.003, 0.997))])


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
