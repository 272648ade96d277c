"""Logistic regression."""

from dataclasses import dataclass
from typing import Any

from dem.learners.linear import LinearLearner
from dem.learners.settings import Positive, PositiveInt

_MANY_LABELS = 50  # L-BFGS keeps some thirty copies of the weights


@dataclass
class LogisticLearner(LinearLearner):
    c: Positive = 1.0
    iterations: PositiveInt = 100

    def _estimator(self) -> Any:
        from sklearn.linear_model import LogisticRegression

        solver = "newton-cg" if len(self.labels_) > _MANY_LABELS else "lbfgs"
        model = LogisticRegression(max_iter=self.iterations, solver=solver)
        if "alpha" in model.get_params():  # from scikit-learn 1.10, which Python 3.11 can't have
            return model.set_params(alpha=1 / self.c)
        return model.set_params(C=self.c)
