"""The paper's sentence-level predictors, as the sums and counts of its Table 1."""

import numpy as np
from numpy.typing import NDArray

from dem.learners.prediction import Prediction
from dem.predictors.token import dct, mct


def _summed(prediction: Prediction, token_values: NDArray) -> NDArray:
    return np.bincount(prediction.sentence_of_token, token_values, len(prediction.lengths))


def bd(prediction: Prediction) -> NDArray:
    """Binary distance: how far each token's highest confidence is from 0 or 1, summed."""
    highest = mct(prediction)
    return _summed(prediction, np.abs(highest - np.round(highest)))


def dcs(prediction: Prediction) -> NDArray:
    """Difference of confidence rates, sentence: the sum of DCT."""
    return _summed(prediction, dct(prediction))


def snn(prediction: Prediction) -> NDArray:
    """Sentence number of named entities: the tokens that are in any entity."""
    return _summed(prediction, prediction.classes > 0)


def type_count(prediction: Prediction, label: str) -> NDArray:
    """SNP, SNO, SNL and their like: the tokens that are in an entity of one type."""
    wanted = prediction.types.index(label) + 1 if label in prediction.types else -1
    return _summed(prediction, prediction.classes == wanted)


def sld(prediction: Prediction) -> NDArray:
    """The share of the entity tokens that the commonest type has; 0 without entities."""
    shape = (len(prediction.lengths), len(prediction.types) + 1)
    cells = prediction.sentence_of_token * shape[1] + prediction.classes
    counts = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)[:, 1:]
    return counts.max(axis=1, initial=0) / np.maximum(counts.sum(axis=1), 1)
