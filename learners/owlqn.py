"""OWL-QN (Andrew and Gao, 2007): L-BFGS with an L1 penalty. Its constants are CRFsuite's defaults."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_MEMORY = 6
_TRIALS = 20  # of a step, each half as long as the last
_SUFFICIENT_DECREASE = 1e-4
_FLAT, _PERIOD = 1e-5, 10  # it stops at so small a slope, or at so small a gain over that many iterations

Objective = Callable[[NDArray], tuple[float, NDArray]]  # the value and the gradient, without the L1 penalty


class _Update(NamedTuple):
    step: NDArray
    change: NDArray  # of the gradient
    curvature: float


def minimum(objective: Objective, size: int, l1: float, iterations: int) -> NDArray:
    """The weights, from a start at zero."""
    weights = np.zeros(size)
    value, gradient = objective(weights)
    values, updates = [value], deque[_Update](maxlen=_MEMORY)
    for _ in range(iterations):
        slope = _pseudo_gradient(weights, gradient, l1)
        steepness = float(np.linalg.norm(slope))
        has_levelled = len(values) > _PERIOD and values[-1 - _PERIOD] - value < _FLAT * value
        if has_levelled or steepness <= _FLAT * max(1.0, float(np.linalg.norm(weights))):
            break
        direction = _newton_direction(slope, updates) if updates else -slope / steepness
        if l1:
            direction *= direction * slope < 0
        for _ in range(_TRIALS):
            trial = weights + direction
            if l1:  # no weight crosses zero
                trial *= trial * weights >= 0
            value, new_gradient = objective(trial)
            value += l1 * np.abs(trial).sum()
            step = trial - weights
            if value <= values[-1] + _SUFFICIENT_DECREASE * (step @ slope):
                break
            direction /= 2
        else:
            break
        change = new_gradient - gradient
        if (curvature := step @ change) > 0:
            updates.append(_Update(step, change, curvature))
        weights, gradient = trial, new_gradient
        values.append(value)
    return weights


def _pseudo_gradient(weights: NDArray, gradient: NDArray, l1: float) -> NDArray:
    """At a weight of zero, the penalty takes up as much of the gradient as it can."""
    return gradient + l1 * np.sign(weights) - (weights == 0) * gradient.clip(-l1, l1)


def _newton_direction(slope: NDArray, updates: Sequence[_Update]) -> NDArray:
    """By the two-loop recursion."""
    direction, shares = -slope, []
    for step, change, curvature in reversed(updates):
        shares.append(step @ direction / curvature)
        direction -= shares[-1] * change
    direction *= updates[-1].curvature / (updates[-1].change @ updates[-1].change)
    for step, change, curvature in updates:
        direction += (shares.pop() - change @ direction / curvature) * step
    return direction
