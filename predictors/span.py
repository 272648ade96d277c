"""Predictors of a candidate name: pure functions from a prediction to one number a candidate."""

import numpy as np
from numpy.typing import NDArray

from dem.learners.prediction import Prediction
from dem.learners.tagset import begin_tag, inside_tag
from dem.predictors.candidates import Candidates, going_on
from dem.predictors.context import at_neighbours, at_other_mentions, entity, mean_of_others

_NEARBY = 100  # tokens on each side


def span(prediction: Prediction, candidates: Candidates) -> NDArray:
    """The confidence in just this entity: that it opens here, goes on at each token, and then stops."""
    steps = going_on(prediction, candidates.tokens, candidates.classes[candidates.owners])
    last = candidates.firsts + candidates.lengths - 1
    steps[last] = 1 - steps[last]
    return opening(prediction, candidates) * candidates.reduced(np.multiply, steps)


def opening(prediction: Prediction, candidates: Candidates) -> NDArray:
    """The confidence in its B- tag."""
    return prediction.confidences[candidates.starts, begin_tag(candidates.classes)]


def beyond(prediction: Prediction, candidates: Candidates) -> NDArray:
    """The confidence that it goes on past its end."""
    return _beside(
        prediction, candidates, candidates.ends, prediction.confidences, inside_tag(candidates.classes)
    )


def before(prediction: Prediction, candidates: Candidates) -> NDArray:
    """The confidence in its type at the token before it."""
    return _beside(
        prediction, candidates, candidates.starts - 1, prediction.class_confidences, candidates.classes
    )


def after(prediction: Prediction, candidates: Candidates) -> NDArray:
    """The confidence in its type at the token after it."""
    return _beside(prediction, candidates, candidates.ends, prediction.class_confidences, candidates.classes)


def _beside(
    prediction: Prediction, candidates: Candidates, tokens: NDArray, table: NDArray, columns: NDArray
) -> NDArray:
    there, sentence = tokens.clip(0, len(table) - 1), prediction.sentence_of_token
    return table[there, columns] * ((there == tokens) & (sentence[there] == sentence[candidates.starts]))


def elsewhere(prediction: Prediction, candidates: Candidates) -> NDArray:
    """The mean confidence in its type at the other mentions of its words."""
    others = at_other_mentions(prediction, prediction.class_confidences[:, 1:])
    return candidates.mean(others[candidates.tokens, candidates.classes[candidates.owners] - 1])


def repeats(prediction: Prediction, candidates: Candidates) -> NDArray:
    """The mean of `span` where the same words are a candidate of the same type again; else its own."""
    return at_same_name(prediction, candidates, span(prediction, candidates))


def at_same_name(prediction: Prediction, candidates: Candidates, own: NDArray) -> NDArray:
    """The mean of these values at the nearest other candidates with the same words and type."""
    return mean_of_others(_name_numbers(prediction, candidates), own)


def mentions(prediction: Prediction, candidates: Candidates) -> NDArray:
    """How many other mentions its rarest word has, up to 20."""
    words = np.arange(len(prediction.tags)) if prediction.words is None else prediction.words
    return candidates.reduced(np.minimum, np.bincount(words)[words[candidates.tokens]] - 1).clip(max=20)


def neighbours(prediction: Prediction, candidates: Candidates, side: int) -> NDArray:
    """How far the word before it (-1) or after it (1) is taken for an entity at its other mentions."""
    others = at_neighbours(prediction, at_other_mentions(prediction, entity(prediction)), side)
    return others[candidates.starts if side < 0 else candidates.ends - 1]


def _name_numbers(prediction: Prediction, candidates: Candidates) -> NDArray:
    """A number that candidates with the same words and type share."""
    if prediction.words is None:
        return np.arange(len(candidates))
    places = candidates.tokens - candidates.starts[candidates.owners]
    words = prediction.words[candidates.tokens].astype(np.int64) + 1
    return candidates.reduced(np.add, words * 1_000_003 ** (places + 1)) + candidates.classes


def nearby(prediction: Prediction, candidates: Candidates) -> NDArray:
    """The mean confidence in its type over the tokens around it, across sentences."""
    sums = np.zeros((len(prediction.tags) + 1, len(prediction.types) + 1))
    prediction.class_confidences.cumsum(axis=0, dtype=float, out=sums[1:])
    edges = prediction.offsets[[0, -1]] if prediction.documents is None else prediction.documents
    document = np.searchsorted(edges, candidates.starts, side="right") - 1
    low = np.maximum(candidates.starts - _NEARBY, edges[document])
    high = np.minimum(candidates.ends + _NEARBY, edges[document + 1])
    return (sums[high, candidates.classes] - sums[low, candidates.classes]) / (high - low)


def margin(prediction: Prediction, candidates: Candidates) -> NDArray:
    """`span`, less that of the best candidate that overlaps it."""
    return over_rivals(candidates, span(prediction, candidates))


def over_rivals(candidates: Candidates, own: NDArray) -> NDArray:
    """Each value, less the highest of the candidates that overlap it."""
    order = np.lexsort((-own[candidates.owners], candidates.tokens))
    tokens, values = candidates.tokens[order], own[candidates.owners][order]
    is_best = np.diff(tokens, prepend=-1) > 0
    best = values[is_best][is_best.cumsum() - 1]
    second = np.append(values[1:] * ~is_best[1:], 0)[: len(values)]
    rivals = np.empty_like(values)
    rivals[order] = np.where(is_best, second, best)
    return own - candidates.reduced(np.maximum, rivals)


def agreement(prediction: Prediction, candidates: Candidates) -> NDArray:
    """How many members propose it."""
    return candidates.votes.sum(axis=1)


def length(prediction: Prediction, candidates: Candidates) -> NDArray:
    return candidates.lengths
