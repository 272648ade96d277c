"""A decision tree (CART) over the shared features."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from dem.corpora.model import Sentence
from dem.learners.featured import FeaturedLearner, most_telling
from dem.learners.prediction import Prediction
from dem.learners.settings import PositiveInt

_PRIOR_CASES = 1.0  # a leaf's confidences lean this much on the whole corpus's label shares
_BLOCK = 4096  # tokens, so that the work stays in the CPU's cache


@dataclass
class TreeLearner(FeaturedLearner):
    min_cases: PositiveInt = 2
    features: PositiveInt = 3000  # the tree picks among this many, those most associated with the labels
    seed: int = 0  # each split looks at a random tenth of them, which is far quicker

    def _fit(self, sentences: Sequence[Sentence], gold: NDArray) -> None:
        from sklearn.tree import DecisionTreeClassifier

        matrix = self.space_.matrix(sentences)
        useful = most_telling(matrix, gold, self.features)
        model = DecisionTreeClassifier(
            min_samples_leaf=self.min_cases, max_features=0.1, random_state=self.seed
        )
        tree = model.fit(matrix[:, useful], gold).tree_
        self.test_ = np.where(tree.feature >= 0, useful[np.maximum(tree.feature, 0)], -1)
        self.absent_, self.present_ = tree.children_left, tree.children_right
        vars(self).pop("_chains", None)
        cases = tree.n_node_samples[:, None]
        shares = tree.value[:, 0]
        self.shares_ = ((cases * shares + _PRIOR_CASES * shares[0]) / (cases + _PRIOR_CASES)).astype(
            np.float32
        )

    def predict(self, sentences: Sequence[Sentence]) -> Prediction:
        table = self.space_.table(sentences)
        blocks = (table[start : start + _BLOCK] for start in range(0, max(len(table), 1), _BLOCK))
        leaves = np.concatenate([self._chains.leaves(block) for block in blocks])
        return Prediction.from_confidences(sentences, self.labels_, self.shares_.take(leaves, axis=0))

    def restore(self, state: Mapping[str, Any]) -> Self:
        vars(self).pop("_chains", None)
        return super().restore(state)

    @cached_property
    def _chains(self) -> "_Chains":
        return _Chains(self.test_.tolist(), self.absent_.tolist(), self.present_.tolist(), self.space_.size)


class _Chains:
    """The tree as chains of tests that fail, each down to a leaf. A token passes a whole chain at once.

    It has few of the features, so it would otherwise visit hundreds of nodes.
    """

    def __init__(self, test: list[int], absent: list[int], present: list[int], features: int) -> None:
        tested = sorted({*test} - {-1})
        self._slots = np.zeros(features, np.intp)  # 0 for a feature that no node tests
        self._slots[tested] = np.arange(1, len(tested) + 1)
        heads = [0]
        chains: list[list[int]] = []  # each from its leaf up to its head
        onward = np.full(len(test), -1)  # the chain that a node's feature leads to
        for head in heads:
            nodes = [head]
            while test[node := nodes[-1]] >= 0:
                onward[node] = len(heads)
                heads.append(present[node])
                nodes.append(absent[node])
            chains.append(nodes[::-1])
        self._nodes, self._onward = np.concatenate(chains), onward
        self._firsts = np.cumsum([0, *map(len, chains)])
        # Chains × slots: how far above the leaf the feature is tested.
        self._heights = np.zeros((len(chains), len(tested) + 1), np.min_scalar_type(len(tested)))
        for heights, nodes in zip(self._heights, chains, strict=True):
            heights[self._slots[[test[node] for node in nodes[1:]]]] = range(1, len(nodes))

    def leaves(self, table: NDArray) -> NDArray:
        slots, tokens = self._slots.take(table.T), np.arange(len(table))
        chain, leaves = np.zeros((2, len(table)), np.intp)
        while len(tokens):
            height = self._heights.take(slots + chain * self._heights.shape[1]).max(axis=0)
            leaves[tokens] = nodes = self._nodes[self._firsts[chain] + height]
            going = height > 0
            tokens, slots, chain = tokens[going], slots.compress(going, axis=1), self._onward[nodes[going]]
        return leaves
