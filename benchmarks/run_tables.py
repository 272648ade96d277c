"""The tables that a run's combiners were fitted and tested on."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

import dem
from benchmarks.weka import Labelled
from dem.combiners.dem_paper import PaperDem
from dem.learners.panel import Panel


class Judged(NamedTuple):
    """The members' predictions on a text, and its gold labels."""

    panel: Panel
    truth: dem.Prediction

    @property
    def gold(self) -> np.ndarray:
        return self.panel.codes(self.truth)

    def thinned(self, tokens: int) -> "Judged":
        """Evenly spaced sentences that come to about so many tokens."""
        step = max(1.0, len(self.gold) / tokens)
        sentences = np.arange(0, len(self.truth.lengths), step).astype(int)
        return Judged(self.panel.select(sentences), self.truth.select(sentences))

    def labelled(self, table: Callable[[Panel], pd.DataFrame]) -> Labelled:
        return Labelled(table(self.panel), self.panel.categorical(self.gold))


def train_and_test(folder: Path) -> tuple[Judged, Judged]:
    run = dem.open_run(folder)
    if run.held_out is None:
        raise SystemExit(f"{folder} is a run without ensembles.")
    types = run.panel.types
    # Types that only the test corpus has can't be predicted; in the tables they count as O.
    known = [replace(s, spans=tuple(span for span in s.spans if span.label in types)) for s in run.test]
    return Judged(run.held_out.panel, run.held_out.gold), Judged(run.panel, dem.Prediction.from_spans(known))


def predictor_tables(folder: Path) -> tuple[Labelled, Labelled]:
    train, test = train_and_test(folder)
    return train.labelled(PaperDem().table), test.labelled(PaperDem().table)
