"""Token classifiers that are linear in the shared features."""

import warnings
from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from dem.corpora.model import Sentence
from dem.learners.featured import FeaturedLearner
from dem.learners.prediction import Prediction


class LinearLearner(FeaturedLearner):
    """Confidences are the softmax of the class scores, times `sharpness`."""

    sharpness = 1.0

    @abstractmethod
    def _estimator(self) -> Any: ...

    def _fit(self, sentences: Sequence[Sentence], gold: NDArray) -> None:
        from sklearn.exceptions import ConvergenceWarning

        count = len(self.labels_)
        self.weights_ = np.zeros((self.space_.size, count), dtype=np.float32)
        self.bias_ = np.zeros(count, dtype=np.float32)
        if count == 1:
            return
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model = self._estimator().fit(self.space_.matrix(sentences), gold)
        weights, bias = model.coef_, model.intercept_
        if count == 2:  # one score tells two classes apart
            weights, bias = np.vstack([-weights, weights]) / 2, np.hstack([-bias, bias]) / 2
        self.weights_[:], self.bias_[:] = self.sharpness * weights.T, self.sharpness * bias

    def predict(self, sentences: Sequence[Sentence]) -> Prediction:
        scores = self.space_.matrix(sentences) @ self.weights_ + self.bias_
        return Prediction.from_confidences(sentences, self.labels_, softmax(scores, axis=1))
