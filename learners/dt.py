"""A decision tree (CART) over the shared features."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dem.corpora.model import Sentence
from dem.learners.featured import FeaturedLearner, most_telling
from dem.learners.prediction import Prediction
from dem.learners.settings import PositiveInt

_PRIOR_CASES = 1.0  # a leaf's confidences lean this much on the whole corpus's label shares


@dataclass
class TreeLearner(FeaturedLearner):
    min_cases: PositiveInt = 2
    features: PositiveInt = 3000  # the tree picks among this many, those most associated with the labels
    seed: int = 0  # each split looks at a random tenth of them, which is far quicker

    def _fit(self, sentences: Sequence[Sentence], gold: NDArray) -> None:
        from sklearn.tree import DecisionTreeClassifier

        present = np.unique(gold)
        self.labels_ = [self.labels_[index] for index in present]
        matrix = self.space_.matrix(sentences)
        useful = most_telling(matrix, gold, self.features)
        model = DecisionTreeClassifier(
            min_samples_leaf=self.min_cases, max_features=0.1, random_state=self.seed
        )
        tree = model.fit(matrix[:, useful], gold).tree_
        self.test_ = np.where(tree.feature >= 0, useful[np.maximum(tree.feature, 0)], -1)
        self.absent_, self.present_ = tree.children_left, tree.children_right
        cases = tree.n_node_samples[:, None]
        shares = tree.value[:, 0]
        self.shares_ = ((cases * shares + _PRIOR_CASES * shares[0]) / (cases + _PRIOR_CASES)).astype(
            np.float32
        )

    def predict(self, sentences: Sequence[Sentence]) -> Prediction:
        leaves = self._leaves(self.space_.table(sentences))
        return Prediction.from_confidences(sentences, self.labels_, self.shares_[leaves])

    def _leaves(self, table: NDArray) -> NDArray:
        column = self.space_.column_of(self.test_)
        leaves = np.zeros(len(table), dtype=int)
        pending = [(0, np.arange(len(table)))]
        columns = np.ascontiguousarray(table.T)
        while pending:
            node, rows = pending.pop()
            if self.test_[node] < 0:
                leaves[rows] = node
            elif len(rows):
                present = columns[column[node]].take(rows) == self.test_[node]
                pending += [(self.absent_[node], rows[~present]), (self.present_[node], rows[present])]
        return leaves
