"""The paper's token-level predictors."""

import numpy as np
from numpy.typing import NDArray

from dem.learners.prediction import Prediction


def mct(prediction: Prediction) -> NDArray:
    """Max confidence rate, token: the highest confidence among the classes."""
    return prediction.ranked_confidences[0]


def dct(prediction: Prediction) -> NDArray:
    """Difference of confidence rates, token: the highest confidence less the second highest."""
    highest, second = prediction.ranked_confidences
    return highest - second


def entropy(prediction: Prediction) -> NDArray:
    """Of the class confidences once they are scaled to sum to 1, in bits."""
    confidences = prediction.class_confidences
    shares = confidences / np.maximum(confidences.sum(axis=1, keepdims=True), 1e-12)
    return -(shares * np.log2(np.maximum(shares, 1e-12))).sum(axis=1)
