"""LogitBoost with simple regressions on indicators, for many disjoint groups of rows at once."""

import numpy as np
from scipy import sparse
from scipy.special import softmax

# Friedman, Hastie and Tibshirani's bound on the working response.
_MAX_RESPONSE = 3.0
_NEGLIGIBLE = 1e-12


class LogitBoost:
    """One additive logistic model a group, each continuing from the scores that it is given.

    indicators: attributes × rows, the number of the indicator that is 1; all are below `width`.
    A term is a group and an indicator, and has a coefficient a class. Indicator `width` is the
    intercept. Rows of weight zero are scored but teach nothing.
    """

    def __init__(
        self,
        indicators: np.ndarray,
        width: int,
        groups: np.ndarray,
        targets: np.ndarray,
        weights: np.ndarray,
        scores: np.ndarray,
    ) -> None:
        rows, classes = scores.shape
        keys = groups * (width + 1) + np.vstack([indicators, np.full(rows, width)])
        terms, term_of = np.unique(keys.T.ravel(), return_inverse=True)
        self.group, self.indicator = np.divmod(terms, width + 1)
        self.coefficients = np.zeros((len(terms), classes))
        self.scores = scores.copy()
        starts = np.arange(rows + 1) * len(keys)
        self._design = sparse.csr_array((np.ones(keys.size), term_of, starts))
        self._rows = np.arange(rows)
        self._targets, self._weights = targets, weights[:, None]
        self._intercepts = np.flatnonzero(self.indicator == width)
        self._starts = np.append(0, self._intercepts[:-1] + 1)
        self._nth_group = np.searchsorted(self._intercepts, np.arange(len(terms)))
        weight = self._design.T @ weights
        self._varies = (weight > 0) & (weight < weight[self._intercepts][self._nth_group])

    def step(self) -> None:
        """For each group and class, add the one regression that best fits the working response."""
        classes = self.scores.shape[1]
        proba = softmax(self.scores, axis=1)
        residual = -proba
        residual[self._rows, self._targets] += 1
        # p(1 - p), raised where the response (y - p) / p(1 - p) would pass its bound.
        curvature = np.maximum(proba * (1 - proba), np.abs(residual) / _MAX_RESPONSE)
        sum_on = self._design.T @ (residual * self._weights)
        weight_on = self._design.T @ (curvature * self._weights)
        sum_off = sum_on[self._intercepts][self._nth_group] - sum_on
        weight_off = weight_on[self._intercepts][self._nth_group] - weight_on
        mean_on = sum_on / (weight_on + _NEGLIGIBLE)
        mean_off = sum_off / (np.maximum(weight_off, 0) + _NEGLIGIBLE)
        explained = mean_on * sum_on + mean_off * sum_off
        explained[~self._varies] = -1

        term, label = self._best_terms(explained)
        on, off = (
            mean[term, label].clip(-_MAX_RESPONSE, _MAX_RESPONSE) * (classes - 1) / classes
            for mean in (mean_on, mean_off)
        )
        # The published step also centres the scores, which leaves the probabilities as they are.
        change = np.zeros_like(self.coefficients)
        change[term, label] = on - off
        change[self._intercepts[self._nth_group[term]], label] = off
        self.coefficients += change
        self.scores += self._design @ change

    def _best_terms(self, explained: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The first best term of each group and class; none for a group where nothing varies."""
        most = np.maximum.reduceat(explained, self._starts).clip(min=0)
        term, label = np.nonzero(explained == most[self._nth_group])
        _, first = np.unique(self._nth_group[term] * explained.shape[1] + label, return_index=True)
        return term[first], label[first]
