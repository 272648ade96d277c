"""Fitted learners and ensembles: all that it takes to tag sentences."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from dem.corpora.errors import require_known
from dem.corpora.model import Sentence
from dem.learners.base import Learner, predict_checked
from dem.learners.panel import Panel
from dem.learners.prediction import Prediction
from dem.learners.shared_encoding import encode_together
from dem.models.ensemble import Ensemble
from dem.models.habits import Habits


class Member(NamedTuple):
    kind: str  # its name in the registry, or module:Class
    learner: Learner
    one_a_corpus: bool = False  # with several training corpora, a copy also trains on each alone


@dataclass(frozen=True, repr=False)
class Tagger:
    members: Mapping[str, Member]
    ensembles: Mapping[str, Ensemble]  # the first is the one that tags
    types: tuple[str, ...]
    io: bool
    habits: Habits = field(default=Habits(), kw_only=True)

    @property
    def ensemble(self) -> Ensemble:
        return next(iter(self.ensembles.values()))

    def using(self, ensemble: str) -> Self:
        """The same model, tagging with another of its ensembles."""
        require_known("ensemble in this model", [ensemble], self.ensembles)
        return replace(self, ensembles={ensemble: self.ensembles[ensemble], **self.ensembles})

    def panel(self, sentences: Sequence[Sentence]) -> Panel:
        """What each member says."""
        encode_together((member.learner for member in self.members.values()), sentences)
        predictions = {
            name: predict_checked(member.learner, sentences) for name, member in self.members.items()
        }
        return Panel.of(predictions, self.types, self.io, sentences)

    def predict(self, sentences: Sequence[Sentence]) -> Prediction:
        """The ensemble's tags for text that is already cut into tokens."""
        return self.ensemble.combiner.predict(self.panel(sentences))
