"""Growing a C4.5 tree: at each node, the test with the best gain ratio among those of good gain."""

from typing import TYPE_CHECKING

import numpy as np

from dem.trees.gain import category_gains, information
from dem.trees.nodes import TOLERANCE, Cases, Node, misclassified
from dem.trees.tallies import Cells, Tally

if TYPE_CHECKING:
    from dem.trees.thresholds import ThresholdSearch

# C4.5's slack when it compares a gain with the average gain, or two counts of training errors.
_SLACK = 1e-3


def grow(cases: Cases, min_cases: float) -> Node:
    """The unpruned tree, in which every test gives at least two branches `min_cases` each."""
    cells = Cells(cases)
    chooser = _Chooser(cells, cases, min_cases)
    root = Node(cases.counts)
    pending = [(root, cases, cells.tally(cases))]
    while pending:
        node, cases, tally = pending.pop()
        test = chooser.best_test(cases, tally)
        if test is None:
            continue
        node.tested, node.threshold = test
        parts = cases.divide(*test)
        node.children = [Node(part.counts) for part in parts]
        divisible = [branch for branch, part in enumerate(parts) if chooser.divisible(part)]
        tallies = cells.tallies(tally, parts) if divisible else []
        pending += [(node.children[branch], parts[branch], tallies[branch]) for branch in divisible]
    return root


def collapse(root: Node) -> None:
    """Turn into a leaf every subtree that gets no more training cases right than a leaf would."""
    errors: dict[Node, float] = {}
    for node in reversed(root.level_order()):
        as_leaf = misclassified(node.counts)
        errors[node] = sum(errors[child] for child in node.children) if node.children else as_leaf
        if errors[node] >= as_leaf - _SLACK:
            node.make_leaf()


class _Chooser:
    def __init__(self, cells: Cells, cases: Cases, min_cases: float) -> None:
        attributes = cases.examples.attributes
        is_numeric = np.array([attribute.categories is None for attribute in attributes])
        widths = np.array([attribute.branches for attribute in attributes])
        self._cells, self._min_cases = cells, min_cases
        self._numeric, self._categorical = np.flatnonzero(is_numeric), np.flatnonzero(~is_numeric)
        # An attribute with nearly a category a case has a huge gain that would skew the average.
        many_valued = ~is_numeric & (widths >= 0.3 * cases.weights.sum() - TOLERANCE)
        self._averaged = ~many_valued | many_valued.all()
        self._search: ThresholdSearch | None = None
        if is_numeric.any():
            from dem.trees import thresholds  # numba is slow to import

            self._search = thresholds.ThresholdSearch(cells, cases, self._numeric, min_cases)

    def divisible(self, cases: Cases) -> bool:
        enough = cases.counts.sum() >= 2 * self._min_cases - TOLERANCE
        return bool(enough) and misclassified(cases.counts) > TOLERANCE

    def best_test(self, cases: Cases, tally: Tally) -> tuple[int, float] | None:
        """The attribute to test and its threshold (NaN for categories), if any test is of use."""
        size, total = len(self._averaged), cases.counts.sum()
        gains, split_info, allowed = np.zeros(size), np.zeros(size), np.zeros(size, dtype=bool)
        midpoints = np.full(size, np.nan)
        if len(self._categorical):
            gains[self._categorical], branches = category_gains(self._cells, tally, cases, self._categorical)
            split_info[self._categorical] = _split_information(branches, total)
            allowed[self._categorical] = (branches >= self._min_cases - TOLERANCE).sum(axis=1) >= 2
        if self._search:
            gains[self._numeric], branches, midpoints[self._numeric] = self._search.cuts(tally, cases.counts)
            split_info[self._numeric] = _split_information(branches, total)
            allowed[self._numeric] = gains[self._numeric] > TOLERANCE
        if not (allowed & self._averaged).any():
            return None
        good = allowed & (gains >= gains[allowed & self._averaged].mean() - _SLACK)
        best, best_ratio = -1, 0.0
        for index in np.flatnonzero(good & (split_info > 0)):
            if (ratio := gains[index] / split_info[index]) > best_ratio + TOLERANCE:
                best, best_ratio = int(index), ratio
        if best < 0:
            return None
        if self._search and not np.isnan(midpoints[best]):
            return best, self._search.threshold(best, midpoints[best])
        return best, np.nan


def _split_information(branches: np.ndarray, total: float) -> np.ndarray:
    """The cases that lack the value count as one more branch."""
    return information(np.column_stack([branches, total - branches.sum(axis=1)])) / total
