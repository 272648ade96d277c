"""The search for numeric thresholds."""

import math

import numpy as np

from dem.trees.compiling import compiled
from dem.trees.gain import n_log_n
from dem.trees.nodes import TOLERANCE, Cases
from dem.trees.tallies import Cells, Tally

# C4.5 puts no threshold between values that are closer than this.
_RESOLUTION = 1e-5


class ThresholdSearch:
    def __init__(self, cells: Cells, root: Cases, numeric: np.ndarray, min_cases: float) -> None:
        self._cells, self._numeric, self._min_cases = cells, numeric, float(min_cases)
        self._by_halves = n_log_n(np.arange(2 * len(root.rows) + 1) / 2)

    def cuts(self, tally: Tally, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each attribute's gain, the weights of its two branches and the midpoint between them."""
        found, bounds = np.zeros((len(self._numeric), 4)), self._cells.bounds(tally)
        present = counts > 0
        _best_cuts(
            self._cells.values.take(tally.cells),
            (present.cumsum() - 1).take(self._cells.classes.take(tally.cells)),
            tally.weights,
            bounds[self._numeric],
            bounds[self._numeric + 1],
            counts[present],
            len(counts),
            self._min_cases,
            self._by_halves,
            np.empty((2, present.sum())),
            found,
        )
        return found[:, 0], found[:, 1:3], found[:, 3]

    def threshold(self, tested: int, midpoint: float) -> float:
        """The greatest value in the whole training set that does not exceed the midpoint."""
        values = self._cells.values[self._cells.firsts[tested] : self._cells.firsts[tested + 1]]
        return float(values[np.searchsorted(values, midpoint + TOLERANCE, side="right") - 1])


@compiled()
def _n_log_n(weight: float, by_halves: np.ndarray) -> float:
    """Most weights are whole or half numbers, and a logarithm costs more than all the rest of a scan."""
    halves = int(2 * weight)
    if halves == 2 * weight and 0 <= halves < len(by_halves):
        return by_halves[halves]
    return weight * math.log2(weight) if weight > TOLERANCE else 0.0


@compiled(error_model="numpy")
def _best_cuts(
    values: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    counts: np.ndarray,
    all_classes: int,
    min_cases: float,
    by_halves: np.ndarray,
    sides: np.ndarray,
    found: np.ndarray,
) -> None:
    """Fill a line of `found` for each attribute that some cut gains information on.

    An attribute has the cells from its start up to its end. A line holds the gain (after the release 8
    correction), the weights below and above the cut, and the midpoint of the cut. `by_halves` is n log n of
    0, 0.5, 1 and so on, and `sides` is 2 × classes of scratch. Plain loops keep the compilation short.
    """
    classes, total, commonest = len(counts), 0.0, 0
    for label in range(classes):
        total += counts[label]
        commonest = label if counts[label] > counts[commonest] else commonest
    below, known = sides[0], sides[1]
    for line in range(len(starts)):
        for label in range(classes):
            below[label], known[label] = 0.0, counts[label]
        start, end, known_total = starts[line], ends[line], total
        while end > start and math.isnan(values[end - 1]):
            end -= 1
            known[targets[end]] -= weights[end]
            known_total -= weights[end]
        if end - start < 2 or values[start] == values[end - 1]:
            continue
        least = 0.1 * known_total / all_classes
        least = (min_cases if least <= min_cases else min(least, 25.0)) - TOLERANCE
        before = _n_log_n(known_total, by_halves)
        for label in range(classes):
            before -= _n_log_n(known[label], by_halves)

        # Most cells are of one class. The others' terms are kept until one of them passes.
        common_below, common_known, others_below, others_terms, stale = 0.0, known[commonest], 0.0, 0.0, True
        cuts, best_gain, best_below, best_cell = 0, 0.0, 0.0, 0
        previous = values[start]
        for cell in range(start, end):
            weight_below = common_below + others_below
            if previous + _RESOLUTION < values[cell] and weight_below >= least:
                if known_total - weight_below < least:
                    break
                if stale:
                    others_terms, stale = 0.0, False
                    for label in range(classes):
                        if label != commonest:
                            others_terms += _parted(below[label], known[label], by_halves)
                after = _parted(weight_below, known_total, by_halves) - others_terms
                gain = (before - (after - _parted(common_below, common_known, by_halves))) / total
                cuts += 1
                if gain > best_gain + TOLERANCE:
                    best_gain, best_below, best_cell = gain, weight_below, cell
            if targets[cell] == commonest:
                common_below += weights[cell]
            else:
                below[targets[cell]] += weights[cell]
                others_below, stale = others_below + weights[cell], True
            previous = values[cell]
        if best_cell:
            low, high = values[best_cell - 1], values[best_cell]
            middle = low / 2 + high / 2
            found[line, 0] = best_gain - math.log2(cuts) / total
            found[line, 1] = best_below
            found[line, 2] = known_total - best_below
            found[line, 3] = middle if middle < high else low


@compiled()
def _parted(below: float, whole: float, by_halves: np.ndarray) -> float:
    return _n_log_n(below, by_halves) + _n_log_n(whole - below, by_halves)
