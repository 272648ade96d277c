"""Candidate names: spans that some member proposes, or that the members together find likely enough."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from dem.learners.panel import Panel
from dem.learners.prediction import Prediction
from dem.learners.tagset import begin_tag, inside_tag

_LIKELY_ENOUGH = 0.03
_TINY = 1e-6


@dataclass(frozen=True, eq=False)
class Candidates:
    """In the order of the text. Tokens are counted through all sentences, and candidates may overlap."""

    starts: NDArray
    ends: NDArray
    classes: NDArray
    votes: NDArray  # candidates × members: whether the member's own tags have just this entity

    @classmethod
    def of(cls, panel: Panel) -> "Candidates":
        proposed = [entities_of(member) for member in panel.members.values()]
        found = [*proposed, _likely(panel.mean)]
        starts, ends, classes = (np.concatenate(column) for column in zip(*found, strict=True))
        _, first, number = np.unique(keys_of(starts, ends, classes), return_index=True, return_inverse=True)
        source = np.repeat(np.arange(len(found)), [len(one[0]) for one in found])
        votes = np.zeros((len(first), len(found)), dtype=bool)
        votes[number, source] = True
        return cls(starts[first], ends[first], classes[first], votes[:, :-1])

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def lengths(self) -> NDArray:
        return self.ends - self.starts

    @cached_property
    def owners(self) -> NDArray:
        """For each token of each candidate in turn, that candidate."""
        return np.repeat(np.arange(len(self)), self.lengths)

    @cached_property
    def firsts(self) -> NDArray:
        """Where each candidate begins in `tokens`."""
        return self.lengths.cumsum() - self.lengths

    @cached_property
    def tokens(self) -> NDArray:
        """Each token of each candidate in turn."""
        return np.arange(len(self.owners)) + (self.starts - self.firsts)[self.owners]

    def reduced(self, how: np.ufunc, values: NDArray) -> NDArray:
        """One value a candidate, from one for each of `tokens`."""
        return how.reduceat(values, self.firsts) if len(self) else values

    def mean(self, values: NDArray) -> NDArray:
        return self.reduced(np.add, values) / self.lengths

    def are_in(self, prediction: Prediction) -> NDArray:
        """Whether each is one of the prediction's entities."""
        return np.isin(keys_of(self.starts, self.ends, self.classes), keys_of(*entities_of(prediction)))


def entities_of(prediction: Prediction) -> tuple[NDArray, NDArray, NDArray]:
    starts, ends = prediction.entities
    return starts, ends, prediction.classes[starts].astype(int)


def keys_of(starts: NDArray, ends: NDArray, classes: NDArray) -> NDArray:
    """One number an entity, which sorts them in the order of the text."""
    return starts.astype(np.int64) << 32 | (ends - starts) << 12 | classes


def going_on(prediction: Prediction, tokens: NDArray, classes: NDArray) -> NDArray:
    """The chance that an entity of this class at each token goes on to the next.

    An I- implies that the token before has its class, so this is the ratio of the two confidences.
    """
    last = len(prediction.tags) - 1
    following = np.minimum(tokens + 1, last)
    same_sentence = (prediction.sentence_of_token[following] == prediction.sentence_of_token[tokens]) & (
        tokens < last
    )
    inside = prediction.confidences[following, inside_tag(classes)] * same_sentence
    return np.minimum(inside / (prediction.class_confidences[tokens, classes] + _TINY), 1)


def _likely(prediction: Prediction) -> tuple[NDArray, NDArray, NDArray]:
    """Every span whose chance is high enough, found by growing each from its first token."""
    opening = prediction.confidences[:, begin_tag(np.arange(1, len(prediction.types) + 1))]
    starts, types = np.nonzero(opening > _LIKELY_ENOUGH)
    classes, chance, length = types + 1, opening[starts, types], 1
    found = [(starts[:0], starts[:0], classes[:0])]
    while len(starts):
        further = going_on(prediction, starts + length - 1, classes)
        ending, growing = chance * (1 - further) > _LIKELY_ENOUGH, chance * further > _LIKELY_ENOUGH
        found.append((starts[ending], starts[ending] + length, classes[ending]))
        starts, classes, chance, length = (
            starts[growing],
            classes[growing],
            (chance * further)[growing],
            length + 1,
        )
    starts, ends, classes = (np.concatenate(column) for column in zip(*found, strict=True))
    return starts, ends, classes
