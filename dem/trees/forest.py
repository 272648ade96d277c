"""A forest of scikit-learn's trees, kept as plain arrays."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from dem.trees.indicators import one_hot
from dem.trees.nodes import Cases, Examples

_BATCH_WALKS = 250_000


@dataclass(frozen=True, eq=False)
class Forest:
    """The nodes of all trees in one numbering, each tree starting at one of the `roots`.

    A node leads to `children[node, 1]` if the column that it has `tested` is above its `threshold`.
    A leaf has tested -1. Most leaves are pure, so their shares of the classes are kept sparse:
    each `leaf` gives a `share` to a `label`.
    """

    roots: np.ndarray
    tested: np.ndarray
    children: np.ndarray
    leaf: np.ndarray
    label: np.ndarray
    threshold: np.ndarray
    share: np.ndarray

    @classmethod
    def of(cls, fitted: Iterable[Any]) -> "Forest":
        """From scikit-learn's tree classifiers, whose classes are numbers from 0."""
        parts, root = [], 0
        for learner in fitted:
            tree = learner.tree_
            is_leaf = tree.children_left < 0
            leaf, label = np.nonzero(tree.value[:, 0] * is_leaf[:, None])
            children = np.column_stack([tree.children_left, tree.children_right]) + root
            children[is_leaf] = -1
            tested = np.where(is_leaf, -1, tree.feature)
            numbers = ([root], tested, children, leaf + root, learner.classes_[label])
            parts.append(
                [*(np.array(n, np.int32) for n in numbers), tree.threshold, tree.value[leaf, 0, label]]
            )
            root += tree.node_count
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def proba_of(self, table: np.ndarray, classes: int) -> np.ndarray:
        """The mean over the trees, rows × classes."""
        shares = sparse.csr_array((self.share, (self.leaf, self.label)), (len(self.tested), classes))
        trees = len(self.roots)
        parts = []
        for batch in np.array_split(table, 1 + len(table) * trees // _BATCH_WALKS):
            leaves = self._leaves(batch.astype(np.float32))
            reached = (np.ones(len(leaves)), leaves, np.arange(len(batch) + 1) * trees)
            parts.append((sparse.csr_array(reached, (len(batch), len(self.tested))) @ shares).toarray())
        return np.concatenate(parts) / trees

    def _leaves(self, table: np.ndarray) -> np.ndarray:
        """Flat rows × trees."""
        leaves = np.tile(self.roots, len(table))
        walks, nodes = np.arange(len(leaves)), leaves.copy()
        cells, children = table.ravel(), self.children.ravel()
        row_starts = walks // len(self.roots) * table.shape[1]
        while len(walks):
            tested = self.tested[nodes]
            arrived = tested < 0
            leaves[walks[arrived]] = nodes[arrived]
            walks, nodes, tested = walks[~arrived], nodes[~arrived], tested[~arrived]
            nodes = children[2 * nodes + (cells[row_starts[walks] + tested] > self.threshold[nodes])]
        return leaves


def random_forest(examples: Examples, samples: Iterable[Cases], random: np.random.Generator) -> Forest:
    """One unpruned tree a sample, trying log2(F) + 1 of the F indicators at a node, as Breiman does."""
    from sklearn.tree import DecisionTreeClassifier

    table = one_hot(examples.values, examples.attributes)
    tried = int(np.log2(table.shape[1])) + 1

    def grown(sample: Cases) -> Any:
        learner = DecisionTreeClassifier(
            criterion="entropy", max_features=tried, random_state=random.integers(2**31)
        )
        # Unchecked, since scikit-learn takes few rows of many classes for a regression and warns.
        return learner.fit(table[sample.rows], sample.targets, sample.weights, check_input=False)

    return Forest.of(map(grown, samples))
