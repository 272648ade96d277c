"""Dynamic selection: trust the members that were right on the most similar training tokens."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from dem.combiners.base import Combiner
from dem.learners.panel import Panel
from dem.learners.prediction import Prediction
from dem.learners.settings import PositiveInt

# Tokens × members × labels that are remembered. It bounds the search and the model file.
_MEMORY_CELLS = 16_000_000
# The meta-classifier has some forty parameters: more tokens than this would only cost time.
_META_TOKENS = 10_000
_PROFILE_NEIGHBOURS = 5


@dataclass(frozen=True, eq=False)
class Memory:
    """The dynamic selection set, DSEL: training tokens, placed by all members' confidences."""

    confidences: NDArray  # tokens × members × labels
    right: NDArray  # tokens × members
    gold: NDArray

    @cached_property
    def _index(self) -> KDTree:
        # Splitting at midpoints copes far better than at medians with most tokens being a sure O.
        return KDTree(self.confidences.reshape(len(self.gold), -1), leafsize=32, balanced_tree=False)

    def nearest(self, confidences: NDArray, count: int) -> NDArray:
        """Tokens × neighbours, nearest first."""
        ranks = np.arange(min(count, len(self.gold))) + 1
        # Members that give only 0 and 1 put most tokens on one point, which is slow to search around.
        points, copy_of = np.unique(confidences.reshape(len(confidences), -1), axis=0, return_inverse=True)
        return self._index.query(points, ranks)[1][copy_of.ravel()]


@dataclass
class _Selection(Combiner):
    """Confidences are shares of the selected members' votes."""

    kind = "dynamic"
    neighbours: PositiveInt = 7
    seed: int = 0

    @abstractmethod
    def _vote_weights(self, confidences: NDArray, region: NDArray) -> NDArray:
        """Tokens × members: the weight of each vote, given each token's region of competence."""

    def fit(self, panel: Panel, gold: NDArray) -> Self:
        rows = self._sample(len(gold), _MEMORY_CELLS // (len(panel.members) * len(panel.labels)))
        self._memory = Memory(panel.confidences[rows], panel.votes[rows] == gold[rows, None], gold[rows])
        return self

    def probabilities(self, panel: Panel) -> NDArray:
        vote_weights = np.ones(panel.votes.shape)
        disputed = (panel.votes != panel.votes[:, :1]).any(axis=1)
        if disputed.any():
            confidences = panel.confidences[disputed]
            vote_weights[disputed] = self._vote_weights(
                confidences, self._memory.nearest(confidences, self.neighbours)
            )
        vote_weights[~vote_weights.any(axis=1)] = 1
        support = np.zeros((len(vote_weights), len(panel.labels)))
        for votes, weights in zip(panel.votes.T, vote_weights.T, strict=True):
            support[np.arange(len(vote_weights)), votes] += weights
        return support / vote_weights.sum(axis=1, keepdims=True)

    def predict(self, panel: Panel) -> Prediction:
        # Most shares are 0 or 1, so a search for the best valid sequence would be decided by ties.
        shares = self.probabilities(panel)
        return Prediction.from_confidences(panel.offsets, panel.labels, shares, shares.argmax(axis=1))

    def state(self) -> dict[str, Any]:
        memory = self._memory
        return super().state() | {
            "confidences": memory.confidences,
            "right": memory.right,
            "gold": memory.gold,
        }

    def restore(self, state: Mapping[str, Any]) -> Self:
        rest = dict(state)
        self._memory = Memory(rest.pop("confidences"), rest.pop("right"), rest.pop("gold"))
        return super().restore(rest)

    def _sample(self, tokens: int, most: int) -> NDArray:
        return np.sort(np.random.default_rng(self.seed).permutation(tokens)[:most])


class Ola(_Selection):
    """Overall local accuracy (Woods et al., 1997): the one member most often right in the region."""

    def _vote_weights(self, confidences: NDArray, region: NDArray) -> NDArray:
        accuracy = self._memory.right[region].mean(axis=1)
        return np.eye(accuracy.shape[1])[accuracy.argmax(axis=1)]


class KnoraE(_Selection):
    """KNORA-Eliminate (Ko et al., 2008): members right on the whole region, shrunk until one is."""

    def _vote_weights(self, confidences: NDArray, region: NDArray) -> NDArray:
        flawless = self._memory.right[region].cumprod(axis=1).sum(axis=1)
        return flawless == flawless.max(axis=1, keepdims=True)


class KnoraU(_Selection):
    """KNORA-Union (Ko et al., 2008): one vote for each neighbour that a member got right."""

    def _vote_weights(self, confidences: NDArray, region: NDArray) -> NDArray:
        return self._memory.right[region].sum(axis=1)


class MetaDes(_Selection):
    """META-DES (Cruz et al., 2015): members that a naive Bayes meta-classifier expects to be right."""

    def fit(self, panel: Panel, gold: NDArray) -> Self:
        from sklearn.naive_bayes import MultinomialNB

        memory = super().fit(panel, gold)._memory
        rows = self._sample(len(memory.gold), _META_TOKENS)
        right = memory.right[rows].ravel()
        self.log_odds_, self.prior_log_odds_ = None, 0.0
        if len(rows) > self.neighbours and right.any() and not right.all():
            # The nearest token is the token itself.
            region = memory.nearest(memory.confidences[rows], self.neighbours + 1)[:, 1:]
            features = self._meta_features(memory.confidences[rows], region)
            model = MultinomialNB().fit(features.reshape(len(right), -1), right)
            self.log_odds_ = model.feature_log_prob_[1] - model.feature_log_prob_[0]
            self.prior_log_odds_ = float(model.class_log_prior_[1] - model.class_log_prior_[0])
        return self

    def _vote_weights(self, confidences: NDArray, region: NDArray) -> NDArray:
        if self.log_odds_ is None:
            return np.ones(confidences.shape[:2])
        return self._meta_features(confidences, region) @ self.log_odds_ + self.prior_log_odds_ > 0

    def _meta_features(self, confidences: NDArray, region: NDArray) -> NDArray:
        """Tokens × members × the paper's f1 to f5, in tenths."""
        memory = self._memory
        right = memory.right[region]
        features = [
            right,
            memory.confidences[region, :, memory.gold[region]],
            right.mean(axis=1, keepdims=True),
            # Regions are already in the space of output profiles, so these neighbours are the same.
            right[:, :_PROFILE_NEIGHBOURS],
            confidences.max(axis=2)[:, None],
        ]
        return np.digitize(np.concatenate(features, axis=1), np.linspace(0.1, 1, 10)).swapaxes(1, 2)
