"""The search for numeric thresholds, over attributes that are sorted only once."""

import numpy as np

from dem.trees import scans
from dem.trees.nodes import TOLERANCE, Cases


class ThresholdSearch:
    """Finds each numeric attribute's best cut, and hands the sorted rows from parent to child."""

    def __init__(self, cases: Cases, numeric: np.ndarray, min_cases: float) -> None:
        self._examples = examples = cases.examples
        self._numeric = numeric
        self._min_cases = float(min_cases)
        self._targets = examples.targets.astype(np.uint32)
        self._weights = np.zeros(len(examples.targets))
        self._wanted = np.zeros(len(examples.targets), dtype=np.uint8)
        self._sides = np.empty((2, len(examples.classes)))
        self._distinct = {}
        self.root_order = np.empty((len(numeric), len(cases.rows)), dtype=np.uint32)
        for line, index in enumerate(numeric):
            column = examples.values[index][cases.rows]
            # Rows of equal value stay in order, which the processor's cache repays in every scan.
            ranking = np.argsort(column, kind="stable")
            self.root_order[line] = cases.rows[ranking]
            column = column[ranking]
            self._distinct[index] = column[np.append(True, column[1:] != column[:-1])]

    def cuts(self, cases: Cases, order: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each attribute's gain, the weights of its two branches and the midpoint between them."""
        found = np.zeros((len(self._numeric), 4))
        self._weights[cases.rows] = cases.weights
        scans.best_cuts(
            self._examples.values,
            self._numeric,
            order,
            self._targets,
            self._weights,
            cases.counts,
            self._min_cases,
            self._sides,
            found,
        )
        return found[:, 0], found[:, 1:3], found[:, 3]

    def threshold(self, tested: int, midpoint: float) -> float:
        """The greatest value in the whole training set that does not exceed the midpoint."""
        distinct = self._distinct[tested]
        return float(distinct[np.searchsorted(distinct, midpoint + TOLERANCE, side="right") - 1])

    def hand_down(self, order: np.ndarray, parts: list[Cases]) -> list[np.ndarray]:
        """The order of each part. The largest part's overwrites the parent's."""
        if not parts:
            return []
        largest = max(parts, key=lambda part: len(part.rows))
        others = [part.rows for part in parts if part is not largest]
        # Narrowing first to all the small parts saves a pass over the parent for each of them.
        source = self._keep(order, np.unique(np.concatenate(others))) if len(others) > 1 else order
        orders = {part: self._keep(source, part.rows) for part in parts if part is not largest}
        orders[largest] = self._keep(order, largest.rows, in_place=True)
        return [orders[part] for part in parts]

    def _keep(self, order: np.ndarray, rows: np.ndarray, in_place: bool = False) -> np.ndarray:
        size = len(order) * len(rows)
        kept = order.ravel()[:size] if in_place else np.empty(size, dtype=order.dtype)
        self._wanted[rows] = 1
        scans.keep_rows(order.ravel(), self._wanted, kept)
        self._wanted[rows] = 0
        return kept.reshape(len(order), len(rows))
