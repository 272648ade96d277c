"""`dem` and `dem-plus` as model files of formats 1 and 2 hold them, so that those tag as they did."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from dem.combiners.dem import Dem
from dem.combiners.operating_point import OperatingPoint
from dem.learners.panel import Panel
from dem.learners.prediction import Prediction
from dem.learners.tagset import without_orphans
from dem.trees.tree import Tree


@dataclass(kw_only=True)
class TokenDem(Dem):
    """It decides on tokens, and a span stands only if each of its tags is more likely than not."""

    def predict(self, panel: Panel) -> Prediction:
        if panel.io or not self.whole_spans:
            return super().predict(panel)
        shares = self.probabilities(panel)
        likely = shares.argmax(axis=1) * (shares.max(axis=1) > 0.5)
        return Prediction.from_confidences(
            panel.offsets, panel.labels, shares, without_orphans(likely, panel.offsets)
        )


def migrated(name: str, stored: Mapping[str, Any], io: bool) -> Mapping[str, Any]:
    """An ensemble as format 3 has it. Its name was its kind."""
    kind, state = name, dict(stored["state"])
    if name == "dem":  # the weight of O went into growing the tree
        kind = f"{__name__}:TokenDem"
        shares = Tree.restore(state["tree"]).node_proba
        state = {"tree": state["tree"], "shares": shares, "follows": None, "on_spans": False, "point": {}}
    elif name == "dem-plus":
        consistency = stored["settings"]["consistency"] if io else 0.0
        point = OperatingPoint(state.pop("o_weight"), consistency, state.pop("type_weights", 1.0))
        state = {"shared_forest": None, **state, "on_spans": False, "point": vars(point)}
    elif name == "adaboost-c45":
        state["vote_weights"] = state.pop("say")
    return {**stored, "kind": kind, "state": state}
