"""The strongest dynamic combiner: extremely randomised trees over all confidences and the predictors."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from corpora.errors import DemError
from dem.combiners.base import Combiner
from dem.combiners.evidence import predictor_columns, telling_rows
from dem.combiners.operating_point import blocks, f1_of, first_affordable, weights_to_try
from dem.trees.forest import Forest
from experiments.panel import Panel
from learners.base import require_positive
from learners.prediction import Prediction
from predictors.context import at_other_mentions

_BLOCKS = 4
_HALF_TRUST = 50  # with this many entity tokens to learn from, the forest and the members' mean count alike


@dataclass
class DemPlus(Combiner):
    """Each tree leaves out one contiguous block, which gives held-out scores to choose O's weight by."""

    predictors: Sequence[str] = ("elsewhere", "before", "after")
    trees: int = 60
    o_weight: float = 0.0
    consistency: float = 0.3  # how far a decision moves towards those on the same word elsewhere
    shifted: bool = True
    seed: int = 0

    kind = "dynamic"

    def validate(self) -> None:
        require_positive("dem-plus", trees=self.trees)
        weights_to_try(self.o_weight)
        if not 0 <= self.consistency <= 1:
            raise DemError(f"dem-plus.consistency must be from 0 to 1, not {self.consistency}.")

    def _table(self, panel: Panel) -> NDArray:
        confidences = panel.confidences.reshape(len(panel.votes), len(panel.members) * len(panel.labels))
        predictors = predictor_columns(panel, self.predictors, divided=True).values()
        return np.column_stack([confidences, panel.pool_confidences, *predictors]).astype(
            np.float32, copy=False
        )

    def fit(self, panel: Panel, gold: NDArray) -> Self:
        from sklearn.tree import ExtraTreeClassifier

        table, (rows, weights) = self._table(panel), telling_rows(panel, gold)
        random = np.random.default_rng(self.seed)
        block = blocks(len(gold), _BLOCKS)
        leaf_size = int(np.clip(len(rows) ** 0.5 / 30, 2, 10))
        trees, held_out = [], panel.pool_confidences.astype(float)
        for left_out in np.unique(block):
            kept = (block[rows] != left_out) | (block[rows] == left_out).all()
            cases = np.asfortranarray(table[rows[kept]]), gold[rows[kept]], weights[kept]
            grown = [
                ExtraTreeClassifier(min_samples_leaf=leaf_size, random_state=seed).fit(
                    *cases, check_input=False
                )
                for seed in random.integers(2**31, size=-(-self.trees // _BLOCKS))
            ]
            unseen = block == left_out
            held_out[unseen] = 0
            held_out[np.ix_(unseen, grown[0].classes_)] = np.mean(
                [t.predict_proba(table[unseen]) for t in grown], axis=0
            )
            trees += grown
        self.forest_ = vars(Forest.of(trees))
        self.trust_ = 1 - _HALF_TRUST / (_HALF_TRUST + int(np.count_nonzero(gold)))
        tried = weights_to_try(self.o_weight)
        adjusted = (self._adjusted(panel, held_out, weight) for weight in tried)
        predictions = [
            Prediction.from_confidences(panel.offsets, panel.labels, shares) for shares in adjusted
        ]
        self.o_weight_ = tried[first_affordable(f1_of(predictions, panel, gold), panel, gold)]
        return self

    def _adjusted(self, panel: Panel, shares: NDArray, o_weight: float) -> NDArray:
        mixed = self.trust_ * shares + (1 - self.trust_) * panel.pool_confidences
        if panel.io:  # on spans it measured no better
            elsewhere = np.column_stack([at_other_mentions(panel.pool, column) for column in mixed.T])
            mixed += self.consistency * (elsewhere - mixed)
        mixed[:, 0] *= o_weight
        return mixed / np.maximum(mixed.sum(axis=1, keepdims=True), 1e-12)

    def probabilities(self, panel: Panel) -> NDArray:
        shares = Forest(**self.forest_).proba_of(self._table(panel), len(panel.labels))
        return self._adjusted(panel, shares, self.o_weight_)
