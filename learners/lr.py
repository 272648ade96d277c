"""Logistic regression."""

from dataclasses import dataclass
from typing import Any

from dem.learners.linear import LinearLearner
from dem.learners.settings import Positive, PositiveInt


@dataclass
class LogisticLearner(LinearLearner):
    c: Positive = 1.0
    iterations: PositiveInt = 100

    def _estimator(self) -> Any:
        from sklearn.linear_model import LogisticRegression

        return LogisticRegression(C=self.c, max_iter=self.iterations)
