"""What a tree is made of while it is grown and pruned: training cases and linked nodes."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from dem.trees.attributes import Attribute
from dem.trees.tree import Tree, branch_of

# Sums of fractional weights, and gains, that are closer than this count as equal.
TOLERANCE = 1e-6


@dataclass(frozen=True, eq=False)
class Examples:
    """A training table: an attributes × rows matrix, and each row's position in `classes`."""

    attributes: tuple[Attribute, ...]
    classes: tuple[str, ...]
    values: np.ndarray
    targets: np.ndarray

    def cases(self, weights: np.ndarray) -> "Cases":
        rows = np.flatnonzero(weights > 0)
        return Cases(self, rows, weights[rows].astype(np.float64))

    @cached_property
    def incomplete(self) -> bool:
        return bool(np.isnan(self.values).any())


@dataclass(frozen=True, eq=False)
class Cases:
    """The rows that reach a node, and the weight with which each arrives."""

    examples: Examples
    rows: np.ndarray
    weights: np.ndarray

    def __getitem__(self, which: np.ndarray | slice) -> "Cases":
        return Cases(self.examples, self.rows[which], self.weights[which])

    @property
    def values(self) -> np.ndarray:
        return self.examples.values[:, self.rows]

    @property
    def targets(self) -> np.ndarray:
        return self.examples.targets.take(self.rows)

    @cached_property
    def counts(self) -> np.ndarray:
        """The weight of each class."""
        return np.bincount(self.targets, self.weights, len(self.examples.classes))

    def branches(self, tested: int, threshold: float) -> np.ndarray:
        return branch_of(self.examples.values[tested].take(self.rows), threshold)

    def divide(self, tested: int, threshold: float) -> list["Cases"]:
        """The cases of each branch. Those that lack the value are shared out in proportion."""
        width = self.examples.attributes[tested].branches
        branches = self.branches(tested, threshold)
        unknown = branches < 0
        if not unknown.any():
            parts = [self[:0]] * width  # one object for all the empty ones, of which there may be hundreds
            for branch in np.flatnonzero(np.bincount(branches)).tolist():
                parts[branch] = self[np.flatnonzero(branches == branch)]
            return parts
        known = np.bincount(branches[~unknown], self.weights[~unknown], width)
        shares = known / known.sum() if known.any() else np.full(width, 1 / width)
        parts = []
        for branch, share in enumerate(shares):
            weights = self.weights * np.where(unknown, share, branches == branch)
            parts.append(replace(self, weights=weights)[weights > 0])
        return parts


@dataclass(eq=False)
class Node:
    """A leaf, or a test with one child a branch. The fields mean what they do in `Tree`."""

    counts: np.ndarray
    tested: int = -1
    threshold: float = np.nan
    children: list["Node"] = field(default_factory=list, repr=False)

    def make_leaf(self) -> None:
        self.tested, self.threshold, self.children = -1, np.nan, []

    def level_order(self) -> list["Node"]:
        """This node and all below it, parents before children."""
        nodes = [self]
        for node in nodes:
            nodes.extend(node.children)
        return nodes

    def freeze(self, examples: Examples) -> Tree:
        nodes = self.level_order()
        widths = np.array([len(node.children) for node in nodes])
        return Tree(
            examples.attributes,
            examples.classes,
            tested=np.array([node.tested for node in nodes], dtype=np.int64),
            threshold=np.array([node.threshold for node in nodes], dtype=np.float64),
            first_child=np.where(widths > 0, 1 + widths.cumsum() - widths, -1).astype(np.int64),
            counts=np.array([node.counts for node in nodes], dtype=np.float64),
        )


def misclassified(counts: np.ndarray) -> float:
    """The weight of the cases that are not of the commonest class."""
    return float(counts.sum() - counts.max())
