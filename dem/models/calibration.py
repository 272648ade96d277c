"""An entity's confidence: the estimated chance that both its extent and its type are right."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from dem.learners.panel import Panel
from dem.learners.prediction import Prediction, align


def _evidence(panel: Panel, prediction: Prediction) -> NDArray:
    """For each entity: 1, and the log odds of the members' support inside it and just outside it.

    It rests on the members alone, since a combiner is too sure of the rows that it was fitted on.
    """
    prediction = prediction.over(panel.types)
    starts, ends = prediction.entities
    mean = panel.mean.class_confidences
    classes, sentence = prediction.classes, prediction.sentence_of_token
    support = np.where(classes > 0, mean[np.arange(len(mean)), classes], np.inf)
    weakest = np.minimum.reduceat(support, starts) if len(starts) else support[:0]

    def beside(tokens: NDArray) -> NDArray:
        there = np.clip(tokens, 0, len(mean) - 1)
        return mean[there, classes[starts]] * ((there == tokens) & (sentence[there] == sentence[starts]))

    shares = np.column_stack([weakest, np.maximum(beside(starts - 1), beside(ends))])
    return np.column_stack([np.ones(len(starts)), logit(np.clip(shares, 0.01, 0.99))])


@dataclass(frozen=True)
class Calibration:
    weights: NDArray  # of a logistic regression on the evidence

    @classmethod
    def fit(cls, panel: Panel, prediction: Prediction, gold: Prediction) -> "Calibration":
        from sklearn.linear_model import LogisticRegression

        evidence = _evidence(panel, prediction)
        gold, prediction = align([gold.as_io() if panel.io else gold, prediction])
        wanted = set(zip(*gold.entities, gold.classes[gold.entities[0]], strict=True))
        found = zip(*prediction.entities, prediction.classes[prediction.entities[0]], strict=True)
        # Two made-up cases keep the fit defined when all entities are right, or none is.
        rows = np.vstack([evidence, [[1, 4, -4], [1, -4, 4]]])
        right = [*(entity in wanted for entity in found), True, False]
        return cls(LogisticRegression(fit_intercept=False).fit(rows, right).coef_[0])

    def confidences(self, panel: Panel, prediction: Prediction) -> NDArray:
        """One for each of `prediction.entities`."""
        return expit(_evidence(panel, prediction) @ self.weights)
