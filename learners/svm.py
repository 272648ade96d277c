"""A linear support vector machine, one class against the rest."""

from dataclasses import dataclass
from typing import Any

from dem.learners.linear import LinearLearner
from dem.learners.settings import Positive


@dataclass
class SvmLearner(LinearLearner):
    c: Positive = 0.1

    sharpness = 2.5  # margins to log odds; chosen by log loss on held-out training folds

    def _estimator(self) -> Any:
        from sklearn.svm import LinearSVC

        return LinearSVC(C=self.c, dual=True, tol=0.1, random_state=0)
