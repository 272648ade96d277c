"""From each candidate's chance of being right to a prediction."""

import numpy as np
from numpy.typing import NDArray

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
