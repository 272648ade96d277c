"""The combiners that have a name, in the order in which they are reported."""

from collections.abc import Mapping
from typing import Any

from corpora.errors import DemError
from dem.combiners.base import Combiner
from learners.plugins import Registry, build

COMBINERS = Registry(
    "ensemble",
    {
        "vote": "dem.combiners.voting:Vote",
        "weighted-vote": "dem.combiners.voting:WeightedVote",
        "mean": "dem.combiners.voting:Mean",
        "c45": "dem.combiners.tree:StaticTree",
        "nb": "dem.combiners.linear:NaiveBayes",
        "smo": "dem.combiners.linear:Smo",
        "lmt": "dem.combiners.linear:LogisticModelTree",
        "bag-reptree": "dem.combiners.committees:BaggedRepTrees",
        "bag-forest": "dem.combiners.committees:BaggedForests",
        "bag-c45": "dem.combiners.committees:BaggedC45",
        "adaboost-c45": "dem.combiners.committees:BoostedC45",
        "ola": "dem.combiners.selection:Ola",
        "knora-e": "dem.combiners.selection:KnoraE",
        "knora-u": "dem.combiners.selection:KnoraU",
        "meta-des": "dem.combiners.selection:MetaDes",
        "dem-paper": "dem.combiners.tree:PaperDem",
        "dem": "dem.combiners.robust:Dem",
        "dem-plus": "dem.combiners.plus:DemPlus",
    },
)


def make_combiner(name: str, settings: Mapping[str, Any] | None = None, seed: int = 0) -> Combiner:
    cls = COMBINERS.find(name)
    if not (isinstance(cls, type) and issubclass(cls, Combiner)):
        raise DemError(f"{name} is not an ensemble: it must be a subclass of dem.Combiner.")
    return build(cls, name, settings or {}, seed=seed)
