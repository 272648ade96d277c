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
from dem.models.skipping import Skipping, filled_in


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
    skipping: Skipping | None = field(default=None, kw_only=True)  # for long running text

    @property
    def ensemble(self) -> Ensemble:
        return next(iter(self.ensembles.values()))

    def using(self, ensemble: str) -> Self:
        """The same model, tagging with another of its ensembles."""
        require_known("ensemble in this model", [ensemble], self.ensembles)
        return replace(self, ensembles={ensemble: self.ensembles[ensemble], **self.ensembles})

    def panel(self, sentences: Sequence[Sentence], skipping: Skipping | None = None) -> Panel:
        """What each member says."""
        dear = skipping.dear if skipping else ()
        said = self._predictions([name for name in self.members if name not in dear], sentences)
        if skipping:
            doubtful = skipping.doubtful(said[skipping.scout])
            for name, found in self._predictions(dear, [sentences[index] for index in doubtful]).items():
                said[name] = filled_in(said[skipping.scout], doubtful, found)
        return Panel.of({name: said[name] for name in self.members}, self.types, self.io, sentences)

    def _predictions(self, names: Sequence[str], sentences: Sequence[Sentence]) -> dict[str, Prediction]:
        encode_together((self.members[name].learner for name in names), sentences)
        return {name: predict_checked(self.members[name].learner, sentences) for name in names}

    def predict(self, sentences: Sequence[Sentence]) -> Prediction:
        """The ensemble's tags for text that is already cut into tokens."""
        return self.ensemble.combiner.predict(self.panel(sentences))
