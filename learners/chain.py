"""Viterbi and forward-backward over a linear chain, for all sentences at once."""

import numpy as np
from numpy.typing import NDArray


def _steps(offsets: NDArray) -> list[NDArray]:
    """For each position, the rows of the sentences that reach it, longest sentence first."""
    lengths = np.diff(offsets)
    order = np.argsort(-lengths, kind="stable")
    starts = offsets[:-1][order]
    reaching = np.searchsorted(-lengths[order], -np.arange(lengths.max(initial=0)))
    return [starts[:count] + position for position, count in enumerate(reaching)]


def viterbi(
    scores: NDArray, transitions: NDArray, offsets: NDArray, opening: NDArray | float = 0.0
) -> NDArray:
    """The best label of each token, given log scores (tokens × labels) and transitions (from × to)."""
    steps = _steps(offsets)
    best = scores.astype(np.float64)
    for rows in steps[:1]:
        best[rows] += opening
    for rows in steps[1:]:
        before = best[rows - 1]
        arriving = before[:, :1] + transitions[0]
        for label in range(1, len(transitions)):
            np.maximum(arriving, before[:, label, None] + transitions[label], out=arriving)
        best[rows] += arriving
    path = best.argmax(axis=1)
    for rows in reversed(steps[1:]):
        path[rows - 1] = (best[rows - 1] + transitions.T[path[rows]]).argmax(axis=1)
    return path


def marginals(
    scores: NDArray, transitions: NDArray, offsets: NDArray, opening: NDArray | float = 0.0
) -> NDArray:
    """The probability of each label of each token, summed over all sequences."""
    steps = _steps(offsets)
    emit = np.exp(scores - scores.max(axis=1, keepdims=True), dtype=np.float64)
    move = np.exp(transitions)
    forward, backward = emit.copy(), np.ones_like(emit)
    for rows in steps[:1]:
        forward[rows] *= np.exp(opening)
    for rows in steps[1:]:
        forward[rows] = _normalised((forward[rows - 1] @ move) * emit[rows])
    for rows in reversed(steps[1:]):
        backward[rows - 1] = _normalised((backward[rows] * emit[rows]) @ move.T)
    return _normalised(forward * backward)


def _normalised(rows: NDArray) -> NDArray:
    return rows / (rows @ np.ones(rows.shape[1]))[:, None]
