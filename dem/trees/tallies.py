"""A node's cases as the weight of each attribute's each value and class, which is all that a test needs.

Most splits take a few cases off a large node, whose tally then follows by subtraction.
"""

from typing import NamedTuple

import numpy as np

from dem.learners.lazy import pd
from dem.trees.nodes import Cases

_RESIDUE = 1e-9  # of a weight, where subtraction should have left none


class Tally(NamedTuple):
    cells: np.ndarray  # those that the node's cases fall in, in order
    weights: np.ndarray


class Cells:
    """Each (attribute, value, class) of the root's cases, numbered in order. Missing values come last."""

    def __init__(self, root: Cases) -> None:
        examples, classes, targets = root.examples, len(root.examples.classes), root.targets
        self._of_row = np.zeros(examples.values.shape, np.int32)
        values, labels, self.firsts = [], [], np.zeros(len(examples.values) + 1, np.intp)
        for index, column in enumerate(examples.values):
            ranks, distinct = pd.factorize(column.take(root.rows), sort=True, use_na_sentinel=False)
            cells, pairs = _numbered(ranks * classes + targets, len(distinct) * classes)
            self._of_row[index, root.rows] = self.firsts[index] + cells
            self.firsts[index + 1] = self.firsts[index] + len(pairs)
            values.append(distinct[pairs // classes])
            labels.append(pairs % classes)
        self.values, self.classes = np.concatenate(values), np.concatenate(labels)

    def tally(self, cases: Cases) -> Tally:
        of_case = self._of_row.take(cases.rows, axis=1)
        if 10 * of_case.size < len(self.values):
            cells, places = np.unique(of_case.ravel(), return_inverse=True)
            return Tally(cells.astype(np.intp), np.bincount(places, np.tile(cases.weights, len(of_case))))
        lines = zip(of_case, self.firsts, np.diff(self.firsts), strict=False)
        weights = np.concatenate(
            [np.bincount(own - first, cases.weights, size) for own, first, size in lines]
        )
        return Tally(np.flatnonzero(weights), weights[weights > 0])

    def tallies(self, parent: Tally, parts: list[Cases]) -> list[Tally]:
        """Of all the parts that the parent's cases were divided into."""
        largest = max(parts, key=lambda part: len(part.rows))
        found, rest = {}, parent.weights.copy()
        for part in parts:
            if part is not largest and len(part.rows):
                found[part] = self.tally(part)
                rest[np.searchsorted(parent.cells, found[part].cells)] -= found[part].weights
        left = np.flatnonzero(rest > _RESIDUE * parent.weights)
        found[largest] = Tally(parent.cells.take(left), rest.take(left))
        return [found.get(part, Tally(left[:0], rest[:0])) for part in parts]

    def bounds(self, tally: Tally) -> np.ndarray:
        """Attribute i has the tally's places from bounds[i] up to bounds[i + 1]."""
        return np.searchsorted(tally.cells, self.firsts)


def _numbered(keys: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Each key's rank among the distinct ones, and those. All are below `size`."""
    occurs = np.zeros(size, dtype=bool)
    occurs[keys] = True
    distinct = np.flatnonzero(occurs)
    ranks = np.empty(size, np.int32)
    ranks[distinct] = np.arange(len(distinct))
    return ranks.take(keys), distinct
