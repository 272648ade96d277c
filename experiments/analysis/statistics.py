"""Intervals, tests and correlations, on plain arrays."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtr, stdtrit

from dem.learners.scores import ratios

ALPHA = 0.05
RESAMPLES = 10_000
_BATCH_CELLS = 1 << 20
_ROUNDING = 1e-6  # confidences are float32, so a constant may vary by this share of itself


class Estimate(NamedTuple):
    """A value, its 95% interval and, for a difference, the two-sided p of there being none."""

    value: float
    low: float | None = None
    high: float | None = None
    p: float | None = None


class Correlation(NamedTuple):
    r: float | None
    p: float | None
    n: int


def resampled_f1(counts: NDArray, resamples: int = RESAMPLES, seed: int = 0) -> NDArray:
    """Resamples × systems, from counts of runs × sentences × systems × (correct, predicted, gold).

    Each is the mean F1 of redrawn runs on redrawn sentences. Equal seeds and sizes give equal draws,
    so the results of separate calls are paired.
    """
    runs, sentences, systems, _ = counts.shape
    table = counts.transpose(1, 0, 2, 3).reshape(sentences, -1).astype(np.float64)
    random, step = np.random.default_rng([seed, 0]), max(1, _BATCH_CELLS // sentences)
    totals = []
    for start in range(0, resamples, step):
        drawn = random.integers(sentences, size=(min(step, resamples - start), sentences), dtype=np.int32)
        totals.append(np.array([np.bincount(row, minlength=sentences) for row in drawn], float) @ table)
    f1 = ratios(np.concatenate(totals).reshape(resamples, runs, systems, 3))[2]
    drawn_runs = np.random.default_rng([seed, 1]).integers(runs, size=(resamples, runs, 1))
    return np.take_along_axis(f1, drawn_runs, axis=1).mean(axis=1)


def percentile_interval(value: float, resampled: NDArray) -> Estimate:
    return Estimate(value, *np.quantile(resampled, [ALPHA / 2, 1 - ALPHA / 2]).tolist())


def paired_bootstrap(difference: float, resampled: NDArray, differing: int) -> Estimate:
    """p is the share of resampled differences that stray from the observed one by its own size or more.

    A bootstrap is too sure of a few sentences, so p is never below the least that a sign test could give
    on the `differing` ones.
    """
    as_far = np.count_nonzero(np.abs(resampled - difference) >= abs(difference) - 1e-12)
    p = max((as_far + 1) / (len(resampled) + 1), 2.0 ** (1 - differing))
    return percentile_interval(difference, resampled)._replace(p=min(float(p), 1.0))


def corrected_t(values: ArrayLike, test_to_train: float) -> Estimate:
    """Nadeau and Bengio's corrected resampled t-test of a mean over folds, which share training data."""
    sample = np.asarray(values, dtype=float)
    mean, freedom = float(sample.mean()), len(sample) - 1
    if not freedom:
        return Estimate(mean)
    error = float(np.sqrt((1 / len(sample) + test_to_train) * sample.var(ddof=1)))
    reach = error * float(stdtrit(freedom, 1 - ALPHA / 2))
    p = 2 * float(stdtr(freedom, -abs(mean) / error)) if error else float(mean == 0)
    return Estimate(mean, mean - reach, mean + reach, p)


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down correction for the number of tests."""
    order = np.argsort(p_values)
    stepped = np.maximum.accumulate(np.take(p_values, order) * np.arange(len(order), 0, -1))
    return np.minimum(stepped, 1.0)[np.argsort(order)].tolist()


def is_constant(values: NDArray) -> bool:
    if not len(values):
        return True
    low, high = float(values.min()), float(values.max())
    return not high - low > _ROUNDING * max(abs(low), abs(high))


def pearson(first: NDArray, second: NDArray) -> Correlation:
    """Against a yes-or-no variable this is the point-biserial correlation. A constant has none."""
    n = len(first)
    if is_constant(first) or is_constant(second):
        return Correlation(None, None, n)
    x, y = (values - values.mean(dtype=np.float64) for values in (first, second))
    r = float(np.clip(x @ y / np.sqrt((x @ x) * (y @ y)), -1, 1))
    if n == 2 or abs(r) == 1:
        return Correlation(r, float(n == 2), n)
    return Correlation(r, 2 * float(stdtr(n - 2, -abs(r) * np.sqrt((n - 2) / (1 - r * r)))), n)
