"""The outcome of a run: named predictions on one test corpus, and all that analysing them needs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

import pandas as pd

from dem.corpora.model import Corpus
from dem.learners import scores
from dem.learners.panel import Panel
from dem.learners.prediction import Prediction

Kind = Literal["learner", "static", "dynamic", "oracle"]
STATIC: tuple[Kind, ...] = ("learner", "static")  # the best of these is what a dynamic ensemble has to beat
FAIR_BASELINES = ("tuned-member", "tuned-mean", "stack")
_GAP_FROM_BEST_LEARNER = ("0.1.", "0.2.", "0.3.")  # releases


class Overlap(NamedTuple):
    """How many of the test sentences also occur in the training data."""

    shared: int
    sentences: int


@dataclass(frozen=True)
class System:
    kind: Kind
    prediction: Prediction  # on the test corpus
    settings: Mapping[str, Any] = field(default_factory=dict)
    description: str = ""  # what it learned, such as a tree, as text
    method: str = ""  # an ensemble's name in the registry, or module:Class; empty before format 3


@dataclass(frozen=True)
class HeldOut:
    """What the ensembles were fitted on: the members' predictions on text that they didn't train on."""

    panel: Panel
    gold: Prediction
    shifted: Panel | None = None  # the same from members that saw fewer of its names, if they saw too many

    def fitting(self, shifted: bool) -> Panel:
        return self.shifted if shifted and self.shifted else self.panel


@dataclass(frozen=True, repr=False)
class RunResults:
    test: Corpus
    systems: Mapping[str, System]
    held_out: HeldOut | None
    info: Mapping[str, Any]  # JSON: settings, data, versions and notes

    def __repr__(self) -> str:
        return f"<Run on {self.test.name}: {', '.join(self.systems)}>"

    @cached_property
    def gold(self) -> Prediction:
        return Prediction.from_spans(self.test.sentences)

    @property
    def headline(self) -> scores.Level:
        return scores.headline_level(self.test.io)

    @property
    def overlap(self) -> Overlap:
        """Of the whole test text, even in a slice of the run."""
        data = self.info.get("data", {})
        whole = data.get("test") or {"sentences": len(self.test)}
        return Overlap(data.get("shared_sentences", 0), whole["sentences"])

    @property
    def lacks_fair_baselines(self) -> bool:
        methods = {system.method for system in self.systems.values()}
        return bool(self.named("dynamic")) and methods.isdisjoint(FAIR_BASELINES)

    def named(self, *kinds: Kind) -> list[str]:
        return [name for name, system in self.systems.items() if system.kind in kinds]

    @cached_property
    def panel(self) -> Panel:
        """The learners' predictions on the test corpus, as the ensembles saw them."""
        members = {name: self.systems[name].prediction for name in self.named("learner")}
        if self.held_out is None:
            return Panel.of(members, (), self.test.io, self.test.sentences)
        return Panel.of(members, self.held_out.panel.types, self.held_out.panel.io, self.test.sentences)

    @cached_property
    def scores(self) -> dict[str, dict[str, Any]]:
        """For each system: `kind`, `token` and `span` scores, and for ensembles `gap_closed`."""
        found = {
            name: {"kind": system.kind, **scores.score(self.gold, system.prediction, self.test.io)}
            for name, system in self.systems.items()
        }
        f1 = {name: figures[self.headline]["f1"] for name, figures in found.items()}
        # A stored run keeps the figures that it recorded.
        is_old = self.info.get("versions", {}).get("dem-ner", "").startswith(_GAP_FROM_BEST_LEARNER)
        rival = max(f1[name] for name in (self.named("learner") if is_old else self.named(*STATIC)))
        bound = max((f1[name] for name in self.named("oracle")), default=0.0)
        for name in self.named("static", "dynamic"):
            found[name]["gap_closed"] = scores.gap_closed(f1[name], rival, bound)
        return found

    def best(self, *kinds: Kind) -> str | None:
        """The system of these kinds with the highest headline F1."""
        return max(self.named(*kinds), key=lambda name: self.scores[name][self.headline]["f1"], default=None)

    def table(self) -> pd.DataFrame:
        """One row a system; scores are fractions."""
        rows = {
            name: {
                "kind": figures["kind"],
                **{
                    f"{level} {measure}": figures[level][measure]
                    for level in scores.LEVELS
                    for measure in ("precision", "recall", "f1", "macro_f1")
                },
                "gap closed": figures.get("gap_closed"),
            }
            for name, figures in self.scores.items()
        }
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("system")
