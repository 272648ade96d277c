"""C4.5 as a combiner: over the members' labels alone, and with predictors as the paper's DEM."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from corpora.errors import DemError
from dem.combiners.base import Combiner
from dem.combiners.evidence import predictor_columns
from dem.trees.tree import Tree
from experiments.panel import Panel
from predictors.registry import PAPER_PREDICTORS


@dataclass
class StaticTree(Combiner):
    """C4.5 over the members' labels, with J48's defaults."""

    confidence: float = 0.25
    min_cases: float = 2.0

    kind: ClassVar[Literal["static", "dynamic"]] = "static"

    def validate(self) -> None:
        if not (0 < self.confidence <= 0.5 and self.min_cases > 0):
            raise DemError("A tree's confidence must be above 0 and at most 0.5, and its min_cases above 0.")

    def table(self, panel: Panel, only: Container[str] | None = None) -> pd.DataFrame:
        """One row a token. Predictors outside `only` may be left out."""
        return panel.label_table()

    def fit(self, panel: Panel, gold: NDArray) -> Self:
        from dem.trees.c45 import C45Classifier

        classifier = C45Classifier(self.confidence, self.min_cases)
        self.tree_ = classifier.fit(self.table(panel), panel.categorical(gold)).tree_
        return self

    def probabilities(self, panel: Panel) -> NDArray:
        tested = {self.tree_.attributes[index].name for index in set(self.tree_.tested.tolist()) - {-1}}
        unused = {attribute.name: np.float32(0) for attribute in self.tree_.attributes}
        return self.tree_.predict_proba(pd.DataFrame({**unused, **self.table(panel, tested)}, copy=False))

    def describe(self) -> str:
        return self.tree_.describe()

    def state(self) -> dict[str, Any]:
        return super().state() | {"tree": self.tree_.state()}

    def restore(self, state: Mapping[str, Any]) -> Self:
        return super().restore({**state, "tree": Tree.restore(state["tree"])})


@dataclass
class PaperDem(StaticTree):
    """The paper to the letter: Table 1's sums and counts, and J48's defaults."""

    predictors: Sequence[str] = PAPER_PREDICTORS

    kind = "dynamic"

    def table(self, panel: Panel, only: Container[str] | None = None) -> pd.DataFrame:
        columns = predictor_columns(panel, self.predictors, divided=False, only=only)
        return pd.DataFrame({**panel.label_table(), **columns}, copy=False)
