"""The two passes over sorted numeric attributes that take most of C4.5's time, compiled.

`order` is always a matrix with one line an attribute: a node's rows sorted by that attribute's
value, missing values last. Plain loops keep the first compilation short.
"""

import math

import numpy as np

from dem.trees.compiling import compiled
from dem.trees.nodes import TOLERANCE

# C4.5 puts no threshold between values that are closer than this.
_RESOLUTION = 1e-5


@compiled()
def keep_rows(order: np.ndarray, wanted: np.ndarray, kept: np.ndarray) -> None:
    """Copy the wanted rows of flat `order` to `kept`, which may be the start of `order`."""
    filled = 0
    for row in order:
        if filled == len(kept):
            break
        kept[filled] = row
        filled += wanted[row]


@compiled()
def _n_log_n(weight: float) -> float:
    return weight * math.log2(weight) if weight > TOLERANCE else 0.0


@compiled(error_model="numpy")
def best_cuts(
    values: np.ndarray,
    numeric: np.ndarray,
    order: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray,
    counts: np.ndarray,
    min_cases: float,
    sides: np.ndarray,
    found: np.ndarray,
) -> None:
    """Fill a line of `found` for each numeric attribute that some cut gains information on.

    A line holds the gain (after the release 8 correction), the weights below and above the
    cut, and the midpoint of the cut. `sides` is 2 × classes of scratch.
    """
    classes, total, commonest = len(counts), 0.0, 0
    for label in range(classes):
        total += counts[label]
        commonest = label if counts[label] > counts[commonest] else commonest
    below, known = sides[0], sides[1]
    for line in range(len(numeric)):
        column, rows = values[numeric[line]], order[line]
        for label in range(classes):
            below[label], known[label] = 0.0, counts[label]
        end, known_total = len(rows), total
        while end > 0 and math.isnan(column[rows[end - 1]]):
            end -= 1
            known[targets[rows[end]]] -= weights[rows[end]]
            known_total -= weights[rows[end]]
        if end < 2 or column[rows[0]] == column[rows[end - 1]]:
            continue
        least = 0.1 * known_total / classes
        least = (min_cases if least <= min_cases else min(least, 25.0)) - TOLERANCE
        before = _n_log_n(known_total)
        for label in range(classes):
            before -= _n_log_n(known[label])

        # Most rows are of one class. The others' terms are kept until one of them passes.
        common_below, common_known, others_below, others_terms, stale = 0.0, known[commonest], 0.0, 0.0, True
        cuts, best_gain, best_below, best_position = 0, 0.0, 0.0, 0
        previous = column[rows[0]]
        for position in range(end):
            row = rows[position]
            value = column[row]
            weight_below = common_below + others_below
            if previous + _RESOLUTION < value and weight_below >= least:
                if known_total - weight_below < least:
                    break
                if stale:
                    others_terms, stale = 0.0, False
                    for label in range(classes):
                        if label != commonest:
                            others_terms += _n_log_n(below[label]) + _n_log_n(known[label] - below[label])
                after = _n_log_n(weight_below) + _n_log_n(known_total - weight_below) - others_terms
                after -= _n_log_n(common_below) + _n_log_n(common_known - common_below)
                gain = (before - after) / total
                cuts += 1
                if gain > best_gain + TOLERANCE:
                    best_gain, best_below, best_position = gain, weight_below, position
            if targets[row] == commonest:
                common_below += weights[row]
            else:
                below[targets[row]] += weights[row]
                others_below, stale = others_below + weights[row], True
            previous = value
        if best_position:
            low, high = column[rows[best_position - 1]], column[rows[best_position]]
            middle = low / 2 + high / 2
            found[line, 0] = best_gain - math.log2(cuts) / total
            found[line, 1] = best_below
            found[line, 2] = known_total - best_below
            found[line, 3] = middle if middle < high else low
