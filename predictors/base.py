"""What a predictor is."""

from abc import ABC, abstractmethod
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dem.corpora.errors import DemError
from dem.learners.component import Component
from dem.learners.prediction import Prediction
from dem.predictors.candidates import Candidates


class Predictor(Component, ABC):
    """A measure of how far a prediction can be trusted, taken without the gold labels."""

    name: str
    level: Literal["token", "sentence"]
    grows_with_length: bool = False  # a sum or a count, which also has a form divided by length
    on_mean: bool = False  # measured once, on the mean of the members, rather than on each

    @abstractmethod
    def measure(self, prediction: Prediction) -> ArrayLike:
        """One number a token or a sentence, as `level` says."""

    def values(self, prediction: Prediction, divided: bool = False) -> NDArray:
        values = np.asarray(self.measure(prediction))
        expected = len(prediction.tags if self.level == "token" else prediction.lengths)
        if values.shape != (expected,):
            raise DemError(
                f"The predictor {self.name} must give one number a {self.level}, {expected} in all, "
                f"but gave the shape {values.shape}."
            )
        return values / np.maximum(prediction.lengths, 1) if divided and self.grows_with_length else values

    def token_values(self, prediction: Prediction, divided: bool = False) -> NDArray:
        """One number a token: each has its sentence's value."""
        values = self.values(prediction, divided).astype(np.float32)
        return values if self.level == "token" else np.repeat(values, prediction.lengths)

    def candidate_values(self, prediction: Prediction, candidates: Candidates) -> NDArray:
        """One number a candidate name: the mean over its tokens. Sums and counts are divided by length."""
        return candidates.mean(self.token_values(prediction, divided=True)[candidates.tokens])
