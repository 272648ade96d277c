"""Logistic regression."""

from dataclasses import dataclass
from typing import Any

from learners.base import require_positive
from learners.linear import LinearLearner


@dataclass
class LogisticLearner(LinearLearner):
    c: float = 1.0
    iterations: int = 100

    def validate(self) -> None:
        require_positive("lr", c=self.c, iterations=self.iterations)

    def _estimator(self) -> Any:
        from sklearn.linear_model import LogisticRegression

        return LogisticRegression(C=self.c, max_iter=self.iterations)
