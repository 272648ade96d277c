"""Our DEM: the paper's method, made to hold up on text unlike its training data. It is still one tree."""

from collections.abc import Container
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dem.combiners.c45 import PruningConfidence
from dem.combiners.dem_paper import PaperDem
from dem.combiners.evidence import predictor_columns, telling_rows
from dem.combiners.operating_point import OWeight, blocks, f1_of, first_affordable, weights_to_try
from dem.learners.panel import POOL, Panel
from dem.learners.prediction import Prediction
from dem.learners.settings import NotNegative
from dem.learners.tagset import without_orphans
from dem.predictors.registry import PAPER_PREDICTORS, PredictorList
from dem.trees.attributes import Attribute
from dem.trees.tree import Tree

_BLOCKS = 3


@dataclass(kw_only=True)
class Dem(PaperDem):
    confidence: PruningConfidence = 0.05
    min_cases: NotNegative = 0.0  # 0: by the size of the table
    predictors: PredictorList = (*PAPER_PREDICTORS, "span", "entity", "elsewhere")
    o_weight: OWeight = 0.0  # 0: chosen by cross-validation
    whole_spans: bool = True
    shifted: bool = True

    takes_predictors = True

    def table(self, panel: Panel, only: Container[str] | None = None) -> pd.DataFrame:
        # The label to give a token that no member tags but that the tree takes for an entity.
        guess = panel.categorical(1 + panel.mean_confidences[:, 1:].argmax(axis=1))
        columns = predictor_columns(panel, self.predictors, divided=True, only=only)
        return pd.DataFrame({**panel.label_table(), f"{POOL}.guess": guess, **columns}, copy=False)

    def fit(self, panel: Panel, gold: NDArray) -> Self:
        """Where no tree holds up against the best member in cross-validation, the tree just follows it."""
        from dem.trees.c45 import C45Classifier

        table, (rows, weights) = self.table(panel), telling_rows(panel, gold)
        # Tokens come in sentences and names repeat, so a table holds far fewer independent cases than rows.
        classifier = C45Classifier(self.confidence, self.min_cases or max(2, round(len(gold) ** 0.5 / 15)))

        def grow(o_weight: float, kept: NDArray | slice) -> Tree:
            classes = gold[rows[kept]]
            weighted = weights[kept] * np.where(classes == 0, o_weight, 1)
            return classifier.fit(table.iloc[rows[kept]], panel.categorical(classes), weighted).tree_

        def cross_validated(o_weight: float) -> Prediction:
            block = blocks(len(gold), _BLOCKS)
            parts = [
                grow(o_weight, (block[rows] != b) | (block[rows] == b).all()).predict_proba(table[block == b])
                for b in np.unique(block)
            ]
            return self._decode(panel, np.concatenate(parts))

        tried = weights_to_try(self.o_weight)
        members = f1_of(list(panel.members.values()), panel, gold)
        trees = f1_of([cross_validated(weight) for weight in tried], panel, gold)
        chosen = first_affordable(np.append(trees, members.max()), panel, gold)
        if chosen < len(tried):
            self.o_weight_, self.tree_ = tried[chosen], grow(tried[chosen], slice(None))
        else:
            self.o_weight_, self.tree_ = 1.0, _following(panel, int(members.argmax()))
        return self

    def predict(self, panel: Panel) -> Prediction:
        return self._decode(panel, self.probabilities(panel))

    def _decode(self, panel: Panel, probabilities: NDArray) -> Prediction:
        """A span stands only if each of its tags, from the B- on, is more likely than not."""
        if panel.io or not self.whole_spans:
            return Prediction.from_confidences(panel.offsets, panel.labels, probabilities)
        likely = probabilities.argmax(axis=1) * (probabilities.max(axis=1) > 0.5)
        chosen = without_orphans(likely, panel.offsets)
        return Prediction.from_confidences(panel.offsets, panel.labels, probabilities, chosen)


def _following(panel: Panel, member: int) -> Tree:
    """The tree of one test that gives one member's label."""
    size = len(panel.labels)
    counts = np.diag(np.maximum(np.bincount(panel.votes[:, member], minlength=size), 1.0))
    return Tree(
        attributes=(Attribute(list(panel.members)[member], panel.labels),),
        classes=panel.labels,
        tested=np.array([0, *[-1] * size]),
        threshold=np.full(size + 1, np.nan),
        first_child=np.array([1, *[0] * size]),
        counts=np.vstack([counts.sum(axis=0), counts]),
    )
