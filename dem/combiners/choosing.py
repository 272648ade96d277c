"""From each candidate's chance of being right to a prediction."""

import numpy as np
from numpy.typing import NDArray

from dem.learners import tagset
from dem.learners.panel import Panel
from dem.learners.prediction import Prediction
from dem.predictors.candidates import Candidates


def winners(candidates: Candidates, chances: NDArray, least: float = 0.0) -> NDArray:
    """Whether each stands: its chance is above `least`, and no likelier one that stands overlaps it."""
    rank = np.argsort(np.argsort(-chances, kind="stable"))
    stands, undecided = np.zeros(len(candidates), dtype=bool), chances > least
    tokens, owners = candidates.tokens, candidates.owners
    while undecided.any():
        live = undecided[owners]
        best = np.full(tokens.max() + 1, len(rank))
        np.minimum.at(best, tokens[live], rank[owners[live]])
        stands |= undecided & (candidates.reduced(np.minimum, best[tokens]) == rank)
        taken = np.zeros(len(best), dtype=bool)
        taken[tokens[stands[owners]]] = True
        undecided &= ~candidates.reduced(np.logical_or, taken[tokens])
    return stands


def prediction_of(panel: Panel, candidates: Candidates, stands: NDArray, chances: NDArray) -> Prediction:
    """Each tag of a candidate that stands has its chance as the confidence."""
    taken = stands[candidates.owners]
    tokens, owners = candidates.tokens[taken], candidates.owners[taken]
    tags = np.zeros(panel.offsets[-1], np.int16)
    tags[tokens] = tagset.inside_tag(candidates.classes[owners])
    tags[candidates.starts[stands]] = tagset.begin_tag(candidates.classes[stands])
    confidences = np.zeros((len(tags), len(panel.labels)), np.float32)
    confidences[tokens, tags[tokens]] = chances[owners]
    confidences[:, 0] = 1 - confidences.sum(axis=1)
    return Prediction(panel.types, confidences, tags, panel.offsets)
