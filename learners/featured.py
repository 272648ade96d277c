"""What the learners over the shared features have in common."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from dem.corpora.errors import DemError
from dem.corpora.model import Corpus, Sentence
from dem.learners.base import Learner
from dem.learners.features import FeatureSpace
from dem.learners.tagset import targets


class FeaturedLearner(Learner):
    def fit(self, corpus: Corpus) -> Self:
        if not corpus.token_count:
            raise DemError(f"There is nothing to train on: {corpus.name} holds no tokens.")
        self.space_ = FeatureSpace.of(corpus.sentences)
        labels, gold = targets(corpus)
        present, gold = np.unique(gold, return_inverse=True)
        self.labels_ = [labels[index] for index in present]
        self._fit(corpus.sentences, gold)
        return self

    @abstractmethod
    def _fit(self, sentences: Sequence[Sentence], gold: NDArray) -> None:
        """`gold` is each token's index into `labels_`, which are those that occur."""

    def state(self) -> dict[str, Any]:
        return super().state() | {"space": self.space_.state()}

    def restore(self, state: Mapping[str, Any]) -> Self:
        return super().restore({**state, "space": FeatureSpace.restore(state["space"])})


def most_telling(matrix: Any, gold: NDArray, count: int) -> NDArray:
    """The features most associated with the labels, by chi-squared."""
    from sklearn.feature_selection import chi2

    with np.errstate(invalid="ignore"):  # features that never occur have no score
        return np.argsort(-chi2(matrix, gold)[0], kind="stable")[:count]
