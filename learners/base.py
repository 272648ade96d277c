"""What a learner is."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Self

from corpora.model import Corpus, Sentence
from learners.prediction import Prediction


class Component:
    """Something with settings and a fitted state, both plain data so that storing it needs no pickle.

    The constructor only stores its arguments, under their own names; a dataclass does just that.
    Plain data is None, numbers, strings and NumPy arrays, in lists and in dicts with string keys.
    """

    def settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def state(self) -> dict[str, Any]:
        """What fitting learned: by default, the attributes whose names end in an underscore."""
        return {name[:-1]: value for name, value in vars(self).items() if name.endswith("_")}

    def restore(self, state: Mapping[str, Any]) -> Self:
        """Take back what `state` gave. Tuples come back as lists."""
        for name, value in state.items():
            setattr(self, f"{name}_", value)
        return self


class Learner(Component, ABC):
    """A tagger. One with a `seed` or a `device` setting is given the run's."""

    def validate(self) -> None:
        """Raise DemError for settings that can't work. Called before anything is trained."""

    @abstractmethod
    def fit(self, corpus: Corpus) -> Self: ...

    @abstractmethod
    def predict(self, sentences: Sequence[Sentence]) -> Prediction: ...
