"""A fitted combiner, with the calibration of its entities."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from dem.combiners.base import Combiner
from dem.combiners.registry import COMBINERS, restored_combiner, stored_settings
from dem.learners.plugins import Plugins
from dem.models.calibration import Calibration


@dataclass(frozen=True)
class Ensemble:
    combiner: Combiner
    calibration: Calibration

    def state(self) -> dict[str, Any]:
        return {
            "kind": COMBINERS.name_of(type(self.combiner)),
            "settings": stored_settings(self.combiner),
            "state": self.combiner.state(),
            "calibration": self.calibration.weights,
        }

    @classmethod
    def restore(cls, name: str, stored: Mapping[str, Any], plugins: Plugins = ()) -> "Ensemble":
        kind = stored.get("kind", name)  # before format 3, an ensemble's name was its kind
        combiner = restored_combiner(kind, stored["settings"], plugins)
        return cls(combiner.restore(stored["state"]), Calibration(stored["calibration"]))
