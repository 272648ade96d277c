"""Several members' predictions on one text, side by side."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from dem.corpora.model import OUTSIDE, Sentence
from dem.learners.features import word_numbers
from dem.learners.prediction import Prediction
from dem.learners.tagset import CLASS_COLUMNS, repaired

POOL = "pool"  # opens the name of a column that belongs to all the members, as in pool.entity


@dataclass(frozen=True, eq=False)
class Panel:
    """What a combiner is shown: each member's prediction on the same text.

    Make one with `of`, which gives all members the same types.
    """

    members: Mapping[str, Prediction]
    io: bool  # whether the labels to choose from are classes, rather than B- and I- tags
    words: NDArray | None = None  # a number that the tokens of one word share

    @classmethod
    def of(
        cls, members: Mapping[str, Prediction], types: Iterable[str], io: bool, text: Sequence[Sentence] = ()
    ) -> "Panel":
        union = sorted({*types, *(label for member in members.values() for label in member.types)})
        aligned = {name: member.over(union) for name, member in members.items()}
        return cls(aligned, io, word_numbers(text) if len(text) else None)

    @property
    def _first(self) -> Prediction:
        return next(iter(self.members.values()))

    @property
    def types(self) -> tuple[str, ...]:
        return self._first.types

    @property
    def offsets(self) -> NDArray:
        return self._first.offsets

    @property
    def labels(self) -> tuple[str, ...]:
        """What a combiner chooses from; O comes first."""
        return (OUTSIDE, *self.types) if self.io else self._first.labels

    def codes(self, prediction: Prediction) -> NDArray:
        """Each token's index into `labels`."""
        prediction = prediction.over(self.types)
        return prediction.classes if self.io else prediction.tags

    @cached_property
    def votes(self) -> NDArray:
        """Tokens × members: the index of the label that each chose."""
        return np.column_stack([self.codes(member) for member in self.members.values()])

    @cached_property
    def confidences(self) -> NDArray:
        """Tokens × members × labels."""
        members = self.members.values()
        return np.stack([m.class_confidences if self.io else m.confidences for m in members], axis=1)

    @cached_property
    def mean(self) -> Prediction:
        """The mean of the members' confidences."""
        members = self.members.values()
        mean = np.zeros_like(self._first.confidences)
        columns = mean[:, CLASS_COLUMNS] if self.io else mean
        for member in members:
            columns += member.class_confidences if self.io else member.confidences
        mean /= len(members)
        return Prediction(
            self.types, mean, repaired(mean.argmax(axis=1), self.offsets), self.offsets, self.words
        )

    @property
    def mean_confidences(self) -> NDArray:
        """Tokens × labels."""
        return self.mean.class_confidences if self.io else self.mean.confidences

    def categorical(self, codes: NDArray) -> pd.Categorical:
        return pd.Categorical.from_codes(codes, pd.Index(self.labels))

    def label_table(self) -> pd.DataFrame:
        """One categorical column a member."""
        return pd.DataFrame({name: self.categorical(self.votes[:, i]) for i, name in enumerate(self.members)})

    def only(self, names: Sequence[str]) -> "Panel":
        return replace(self, members={name: self.members[name] for name in names})

    def select(self, sentences: ArrayLike) -> "Panel":
        members = {name: member.select(sentences) for name, member in self.members.items()}
        return Panel(
            members, self.io, None if self.words is None else self.words[self._first.rows_of(sentences)[0]]
        )
