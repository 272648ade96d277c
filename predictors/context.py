"""Predictors that look past the token: at its entity, its neighbours and its document."""

import numpy as np
from numpy.typing import NDArray

from dem.learners.prediction import Prediction

_MENTIONS = 10  # on each side; a count rather than a distance, so that it suits a page and a library alike


def span(prediction: Prediction) -> NDArray:
    """The confidence in the weakest tag of the token's entity; outside entities, the confidence in O."""
    own = prediction.confidences[np.arange(len(prediction.tags)), prediction.tags]
    starts, ends = prediction.entities
    inside = prediction.tags > 0
    if len(starts):
        own[inside] = np.repeat(np.minimum.reduceat(np.where(inside, own, np.inf), starts), ends - starts)
    return own


def entity(prediction: Prediction) -> NDArray:
    """The confidence that the token is in an entity of any type."""
    return 1 - prediction.confidences[:, 0]


def neighbour(prediction: Prediction, label: str, distance: int) -> NDArray:
    """The confidence in `label` for the token before (-1) or after (1); 0 at the sentence's edge."""
    return at_neighbours(prediction, prediction.confidences[:, prediction.labels.index(label)], distance)


def at_neighbours(prediction: Prediction, own: NDArray, distance: int) -> NDArray:
    """For each token, these values, or rows of them, at the token before (-1) or after (1)."""
    values = np.roll(own, -distance, axis=0)
    filled = prediction.lengths > 0
    values[prediction.offsets[:-1][filled] if distance < 0 else prediction.offsets[1:][filled] - 1] = 0
    return values


def elsewhere(prediction: Prediction, label: str) -> NDArray:
    """The mean confidence in a type at the same word's nearest other mentions; its own if it has none."""
    return at_other_mentions(prediction, prediction.class_confidences[:, prediction.types.index(label) + 1])


def at_other_mentions(prediction: Prediction, own: NDArray) -> NDArray:
    """For each token, the mean of these values or rows at the same word's nearest other mentions."""
    if prediction.words is None:
        return own
    return mean_of_others(prediction.words, own, order=prediction.word_order)


def mean_of_others(groups: NDArray, own: NDArray, order: NDArray | None = None) -> NDArray:
    """For each item, the mean of these values or rows at the nearest others of its group.

    One that has no others keeps its own. `order` is the stable order of `groups`.
    """
    order = np.argsort(groups, kind="stable") if order is None else order
    grouped, place, values = groups[order], np.arange(len(own)), own.take(order, axis=0)
    is_new = np.ones(len(own) + 1, dtype=bool)
    is_new[1:-1] = grouped[1:] != grouped[:-1]
    firsts, group = np.flatnonzero(is_new), is_new[:-1].cumsum() - 1
    low = np.maximum(firsts[group], place - _MENTIONS)
    high = np.minimum(firsts[group + 1], place + _MENTIONS + 1)
    others = high - low - 1
    running = np.zeros((len(own) + 1, *own.shape[1:]))
    values.cumsum(axis=0, dtype=np.float64, out=running[1:])
    sums = running.take(high, axis=0) - running.take(low, axis=0) - values
    result = np.empty_like(values)
    result[order] = np.where(others, sums.T / np.maximum(others, 1), values.T).T
    return result
