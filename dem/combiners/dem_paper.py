"""The dynamic ensemble `dem-paper`: Majadly and Sagi's method."""

from collections.abc import Container
from dataclasses import dataclass

from dem.combiners.c45 import StaticTree
from dem.combiners.evidence import predictor_columns
from dem.learners.lazy import pd
from dem.learners.panel import Panel
from dem.predictors.registry import PAPER_PREDICTORS, PredictorList


@dataclass
class PaperDem(StaticTree):
    """The paper to the letter: Table 1's sums and counts, and J48's defaults."""

    predictors: PredictorList = PAPER_PREDICTORS

    kind = "dynamic"

    def table(self, panel: Panel, only: Container[str] | None = None) -> "pd.DataFrame":
        columns = predictor_columns(panel, self.predictors, divided=False, only=only)
        return pd.DataFrame({**panel.label_table(), **columns}, copy=False)
