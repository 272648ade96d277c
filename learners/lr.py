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

        model = LogisticRegression(max_iter=self.iterations)
        if "alpha" in model.get_params():  # from scikit-learn 1.10, which Python 3.11 can't have
            return model.set_params(alpha=1 / self.c)
        return model.set_params(C=self.c)
