"""The strongest dynamic combiner: extremely randomised trees over all confidences and the predictors."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from dem.combiners.base import Combiner
from dem.combiners.blocked_forest import BLOCKS, BlockedRows, grow_forest
from dem.combiners.candidates import Candidates
from dem.combiners.evidence import predictor_columns, telling_rows
from dem.combiners.operating_point import (
    OWeight,
    blocks,
    f1_of,
    first_affordable,
    rarity_weights,
    weight_for_f1,
    weights_to_try,
)
from dem.learners.panel import Panel
from dem.learners.prediction import Prediction
from dem.learners.settings import PositiveInt, Share
from dem.predictors.context import at_other_mentions
from dem.predictors.registry import PredictorList
from dem.trees.forest import Forest

_HALF_SHARE = 1000  # with this many entity tokens to learn from, the two forests count alike
_NEGLIGIBLE = 0.05
_MEAN_WORTH = 10  # the members' mean counts as much as this many entity tokens


@dataclass
class DemPlus(Combiner):
    """One forest chooses among the labels. With little data it gives way to one that all types share."""

    predictors: PredictorList = ("elsewhere", "before", "after")
    trees: PositiveInt = 60
    o_weight: OWeight = 0.0
    consistency: Share = 0.3  # how far a decision moves towards those on the same word elsewhere
    shifted: bool = True
    lean: bool = True  # whether the text to come is unlike the one that it is fitted on
    rarity: Share = 0.25
    shared: bool = True
    seed: int = 0

    kind = "dynamic"
    takes_predictors = True
    when_adapting: ClassVar = {"lean": False}

    def _table(self, panel: Panel) -> NDArray:
        confidences = panel.confidences.reshape(len(panel.votes), len(panel.members) * len(panel.labels))
        predictors = predictor_columns(panel, self.predictors, divided=True).values()
        return np.column_stack([confidences, panel.mean_confidences, *predictors]).astype(
            np.float32, copy=False
        )

    def fit(self, panel: Panel, gold: NDArray) -> Self:
        random, block = np.random.default_rng(self.seed), blocks(len(gold), BLOCKS)
        rows, own_weights = telling_rows(panel, gold)
        weights = np.bincount(rows, own_weights, len(gold))
        cases = BlockedRows(self._table(panel), gold, len(panel.labels), block, weights)
        forest, held_out = grow_forest(cases, self.trees, int(np.clip(len(rows) ** 0.5 / 30, 2, 10)), random)
        entities = int(np.count_nonzero(gold))
        self.forest_ = vars(forest)
        self.shared_forest_: dict[str, NDArray] | None = None
        self.trust_ = entities / (entities + _MEAN_WORTH)
        self.share_ = _HALF_SHARE / (_HALF_SHARE + entities)
        if self.shared and self.share_ > _NEGLIGIBLE:
            held_out += self.share_ * (self._fit_shared(panel, cases, random) - held_out)
        # The larger a sample of the text to come, the less recall its rare types have to make up.
        self.type_weights_ = rarity_weights(panel, gold, self.rarity * (1 if self.lean else self.share_))
        self.o_weight_ = self.o_weight or self._o_weight(panel, gold, held_out)
        return self

    def _fit_shared(self, panel: Panel, by_token: BlockedRows, random: np.random.Generator) -> NDArray:
        """Its held-out answers, tokens × labels."""
        candidates = Candidates.of(panel)
        tokens, labels, table = candidates
        weights = by_token.weights[tokens]
        if not weights.any():
            return panel.mean_confidences
        right = (by_token.targets[tokens] == labels).astype(int)
        leaf_size = int(np.clip(np.count_nonzero(weights) ** 0.5 / 15, 3, 20))
        cases = BlockedRows(table, right, 2, by_token.block[tokens], weights)
        forest, held_out = grow_forest(cases, self.trees, leaf_size, random)
        self.shared_forest_ = vars(forest)
        return candidates.shares(panel, held_out[:, 1])

    def _o_weight(self, panel: Panel, gold: NDArray, held_out: NDArray) -> float:
        tried = weights_to_try(0)
        adjusted = (self._adjusted(panel, held_out, weight) for weight in tried)
        f1 = f1_of(
            [Prediction.from_confidences(panel.offsets, panel.labels, s) for s in adjusted], panel, gold
        )
        return tried[first_affordable(f1, panel, gold)] if self.lean else weight_for_f1(f1.max())

    def _adjusted(self, panel: Panel, shares: NDArray, o_weight: float) -> NDArray:
        mixed = self.trust_ * shares + (1 - self.trust_) * panel.mean_confidences
        if panel.io:  # on spans it measured no better
            mixed += self.consistency * (at_other_mentions(panel.mean, mixed) - mixed)
        mixed[:, 0] *= o_weight
        mixed[:, 1:] *= self.type_weights_
        return mixed / np.maximum(mixed.sum(axis=1, keepdims=True), 1e-12)

    def probabilities(self, panel: Panel) -> NDArray:
        shares = Forest(**self.forest_).proba_of(self._table(panel), len(panel.labels))
        if self.shared_forest_:
            candidates = Candidates.of(panel)
            chances = Forest(**self.shared_forest_).proba_of(candidates.table, 2)[:, 1]
            shares += self.share_ * (candidates.shares(panel, chances) - shares)
        return self._adjusted(panel, shares, self.o_weight_)

    def restore(self, state: Mapping[str, Any]) -> Self:
        return super().restore({"shared_forest": None, "type_weights": 1.0, **state})  # format 1 has neither
