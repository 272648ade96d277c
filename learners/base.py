"""What a learner is."""

import inspect
import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, Protocol, Self

from corpora.errors import DemError
from corpora.model import Corpus, Sentence
from learners.prediction import Prediction


class Component:
    """Something with settings and a fitted state, both plain data so that storing it needs no pickle.

    The constructor only stores its arguments, under their own names; a dataclass does just that.
    Plain data is None, numbers, strings and NumPy arrays, in lists and in dicts with string keys.
    """

    def settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def validate(self) -> None:
        """Raise DemError for settings that can't work. Called before anything is trained."""

    def state(self) -> dict[str, Any]:
        """What fitting learned: by default, the attributes whose names end in an underscore."""
        return {name[:-1]: value for name, value in vars(self).items() if name.endswith("_")}

    def restore(self, state: Mapping[str, Any]) -> Self:
        """Take back what `state` gave. Tuples come back as lists."""
        for name, value in state.items():
            setattr(self, f"{name}_", value)
        return self


def require_positive(name: str, **settings: float) -> None:
    for setting, value in settings.items():
        if not 0 < value < math.inf:
            raise DemError(f"The setting {name}.{setting} must be above 0, not {value}.")


class SentenceEncoder(Protocol):
    """Slow work on each sentence, which is kept on disk. Equal encoders do the same work."""

    def missing(self, sentences: Iterable[Sentence]) -> list[Sentence]:
        """The distinct sentences that it hasn't kept."""

    def keep(self, sentences: Sequence[Sentence]) -> None:
        """Do the work for sentences that are missing."""

    def encode(self, sentences: Sequence[Sentence]) -> Any: ...

    def joined(self, other: "SentenceEncoder") -> "SentenceEncoder | None":
        """One that does the work of both in one pass, if there is one."""


class Learner(Component, ABC):
    """A tagger. One with a `seed` or a `device` setting is given the run's."""

    file_settings: ClassVar[tuple[str, ...]] = ()  # those that may name files, which a cluster must be sent
    fits_further: ClassVar[bool] = False  # whether `fit_further` builds on what was learned before

    def outside_version(self) -> str:
        """The version of whatever else its results depend on, such as a model on a hub. For the cache."""
        return ""

    def sentence_encoder(self) -> SentenceEncoder | None:
        """What it runs on every sentence that it trains on or tags, so that a run can share that work out."""
        return None

    @abstractmethod
    def fit(self, corpus: Corpus) -> Self: ...

    def fit_further(self, corpus: Corpus) -> Self:
        """Go on from `fit` or `restore` with a small corpus."""
        return self.fit(corpus)

    @abstractmethod
    def predict(self, sentences: Sequence[Sentence]) -> Prediction: ...
