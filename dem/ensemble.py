"""Fitting combiners on held-out predictions, each with the calibration of its entities."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from dem.calibration import Calibration
from dem.combiners.base import Combiner
from dem.combiners.registry import COMBINERS
from experiments.oracle import oracle
from experiments.panel import Panel
from experiments.run import HeldOut, System
from experiments.workers import Progress, Workers
from learners.prediction import Prediction
from predictors.registry import require_registered

_CALIBRATION_SENTENCES = 2000


@dataclass(frozen=True)
class Ensemble:
    combiner: Combiner
    calibration: Calibration

    def system(self, prediction: Prediction) -> System:
        return System(self.combiner.kind, prediction, self.combiner.settings(), self.combiner.describe())

    def state(self) -> dict[str, Any]:
        combiner = self.combiner
        return {
            "settings": combiner.settings(),
            "state": combiner.state(),
            "calibration": self.calibration.weights,
        }

    @classmethod
    def restore(cls, name: str, stored: Mapping[str, Any]) -> "Ensemble":
        COMBINERS.require_registered(name)
        require_registered(stored["settings"].get("predictors", ()))
        combiner = COMBINERS.find(name)(**stored["settings"]).restore(stored["state"])
        return cls(combiner, Calibration(stored["calibration"]))


def _fit(combiner: Combiner, held_out: HeldOut) -> Ensemble:
    panel, gold = held_out.fitting(combiner.shifted), held_out.gold
    combiner.fit(panel, panel.codes(gold))
    spread = np.arange(0, len(gold.lengths), 1 + len(gold.lengths) // _CALIBRATION_SENTENCES)
    sample = panel.select(spread)
    return Ensemble(combiner, Calibration.fit(sample, combiner.predict(sample), gold.select(spread)))


def fit_ensembles(
    combiners: Mapping[str, Combiner], held_out: HeldOut, workers: Workers, progress: Progress
) -> dict[str, Ensemble]:
    fitted: dict[int, Ensemble] = {}
    progress("Fitting ensembles", 0, len(combiners))
    for index, ensemble in workers.each(_fit, [(combiner, held_out) for combiner in combiners.values()]):
        fitted[index] = ensemble
        progress("Fitting ensembles", len(fitted), len(combiners))
    return {name: fitted[index] for index, name in enumerate(combiners)}


def in_report_order(systems: Mapping[str, System], panel: Panel, gold: Prediction) -> dict[str, System]:
    """The learners, the static ensembles, the dynamic ones, and last the panel's oracle."""
    kinds, names = ["learner", "static", "dynamic"], list(COMBINERS.built_in)

    def place(name: str) -> tuple[int, int]:
        kind = systems[name].kind
        return kinds.index(kind), names.index(name) if kind != "learner" and name in names else len(names)

    bound = System("oracle", oracle(panel.members.values(), gold))
    return {name: systems[name] for name in sorted(systems, key=place)} | {"oracle": bound}
