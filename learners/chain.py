"""Viterbi and forward-backward over a linear chain, for all sentences at once."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_CELLS = 100_000  # of labels × labels × sentences at a time


class Steps:
    """The tokens in the order of reading: all the sentences' first ones, then their second, and so on.

    The longest sentence leads, so those that reach a position are the first of those that reach the last.
    """

    def __init__(self, offsets: NDArray) -> None:
        lengths = offsets[1:] - offsets[:-1]
        longest_first = np.argsort(-lengths, kind="stable")
        reaching = np.searchsorted(-lengths[longest_first], -np.arange(lengths.max(initial=0)))
        firsts = reaching.cumsum() - reaching
        positions = np.repeat(np.arange(len(reaching)), reaching)
        self.order = offsets[longest_first][np.arange(len(positions)) - firsts[positions]] + positions
        places = [slice(a, b) for a, b in pairwise([*firsts.tolist(), len(positions)])]
        self.openers = places[0] if places else slice(0)
        # For each later position: the tokens before its own, and its own.
        self.moves = [(slice(a.start, a.start + b.stop - b.start), b) for a, b in pairwise(places)]

    def arranged(self, scores: NDArray) -> NDArray:
        """From tokens × labels to labels × steps."""
        return np.ascontiguousarray(scores.take(self.order, axis=0).T, dtype=np.float64)

    def restored(self, values: NDArray) -> NDArray:
        """From a value or a row for each step to one for each token."""
        result = np.empty(values.shape, values.dtype)
        result[self.order] = values
        return result


class Expectations(NamedTuple):
    marginals: NDArray  # labels × steps
    transitions: NDArray  # from × to: how often each is taken
    log_partition: float  # summed over the sentences


def viterbi(
    scores: NDArray, transitions: NDArray, offsets: NDArray, opening: NDArray | None = None
) -> NDArray:
    """The best label of each token, given log scores (tokens × labels) and transitions (from × to)."""
    steps = Steps(offsets)
    best, weights = steps.arranged(scores), transitions.astype(np.float64)
    if opening is not None:
        best[:, steps.openers] += opening[:, None]
    for before, own in steps.moves:
        best[:, own] += _best_arrivals(best[:, before], weights)
    path = best.argmax(axis=0)
    for before, own in reversed(steps.moves):
        path[before] = (best[:, before] + weights.take(path[own], axis=1)).argmax(axis=0)
    return steps.restored(path)


def _best_arrivals(before: NDArray, transitions: NDArray) -> NDArray:
    if before.size * len(transitions) <= _CELLS:
        return (before[:, None] + transitions[:, :, None]).max(axis=0)
    arriving = before[0] + transitions[0, :, None]
    for label in range(1, len(transitions)):
        np.maximum(arriving, before[label] + transitions[label, :, None], out=arriving)
    return arriving


def marginals(
    scores: NDArray, transitions: NDArray, offsets: NDArray, opening: NDArray | None = None
) -> NDArray:
    """The probability of each label of each token, summed over all sequences."""
    steps = Steps(offsets)
    arranged = steps.arranged(scores)
    if opening is not None:
        arranged[:, steps.openers] += opening[:, None]
    return steps.restored(forward_backward(arranged, transitions, steps).marginals.T)


def forward_backward(scores: NDArray, transitions: NDArray, steps: Steps) -> Expectations:
    """`scores` are labels × steps. The forward weights are scaled to sum to 1 at each token."""
    highest = scores.max(axis=0)
    emit, move = np.exp(scores - highest), np.exp(transitions).astype(np.float64)
    forward, sums = emit.copy(), emit.sum(axis=0)
    forward[:, steps.openers] /= sums[steps.openers]
    for before, own in steps.moves:
        arriving = move.T @ forward[:, before] * emit[:, own]
        sums[own] = arriving.sum(axis=0)
        forward[:, own] = arriving / sums[own]
    emit /= sums
    backward, taken = np.ones_like(emit), np.zeros_like(move)
    for before, own in reversed(steps.moves):
        ahead = backward[:, own] * emit[:, own]
        backward[:, before] = move @ ahead
        taken += forward[:, before] @ ahead.T
    return Expectations(forward * backward, taken * move, float(np.log(sums).sum() + highest.sum()))
