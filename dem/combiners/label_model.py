"""Dawid and Skene's model over whole names: each tagger's reliability, learned from their agreement."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from dem.combiners.proposals import Proposals
from dem.learners.prediction import Prediction

_MOST_ROUNDS, _SETTLED = 500, 1e-5
_IMAGINED = 0.5  # cases of each answer, so that none is impossible


def _confusion(said: NDArray, expected: NDArray) -> NDArray:
    """Said × true: the chance of each of a member's answers, given the truth. `expected` is rows × classes.

    It is as likely to find, to mistype and to miss a name of one type as of another. With rates of their
    own, the rare types come to stand for the hard names of a common one.
    """
    types = expected.shape[1] - 1
    counts = np.zeros((types + 1, types + 1))
    np.add.at(counts, said, expected)
    right, missed = np.trace(counts[1:, 1:]), counts[0, 1:].sum()
    mistyped = counts[1:, 1:].sum() - right
    counts[1:, 1:] = np.where(np.eye(types, dtype=bool), right, mistyped / max(types - 1, 1))
    counts[0, 1:] = missed
    counts += _IMAGINED
    return counts / counts.sum(axis=0)


def _chances(votes: NDArray, cases: NDArray, start: NDArray) -> NDArray:
    """Rows × classes, by expectation maximisation. Each row of votes stands for so many `cases`."""
    chances = start
    for _ in range(_MOST_ROUNDS):
        expected = chances * cases[:, None]
        evidence = sum(np.log(_confusion(said, expected))[said] for said in votes.T)
        before, chances = chances, softmax(np.log(expected.sum(axis=0) + 1) + evidence, axis=1)
        if np.abs(chances - before).max() < _SETTLED:
            break
    return chances


@dataclass(frozen=True, eq=False)
class LabelModel:
    proposals: Proposals
    chances: NDArray  # proposals × classes
    names: float  # how many the text is expected to have, with those that no member found

    @classmethod
    def fit(cls, proposals: Proposals) -> Self:
        """A name could start at any token, so the tokens beyond the proposals are cases that all call O."""
        votes, tokens = proposals.votes, int(proposals.panel.offsets[-1])
        distinct, first, copy_of, cases = np.unique(
            votes, axis=0, return_index=True, return_inverse=True, return_counts=True
        )
        shares = proposals.tallies[first] / votes.shape[1]
        distinct = np.vstack([distinct, np.zeros(votes.shape[1], dtype=int)])
        cases = np.append(cases, max(tokens - len(votes), len(votes)))
        chances = _chances(distinct, cases, np.vstack([shares, np.eye(shares.shape[1])[0]]))
        return cls(proposals, chances[copy_of.ravel()], float(cases @ (1 - chances[:, 0])))

    def predict(self) -> Prediction:
        """The likeliest of the proposed names, as many as make the expected F1 highest."""
        support = np.where(self.proposals.tallies > 0, self.chances, 0)[:, 1:]
        ranked = np.sort(support.max(axis=1))[::-1]
        expected_f1 = 2 * np.cumsum(ranked) / (np.arange(1, len(ranked) + 1) + self.names)
        return self.proposals.decided(support, ranked[expected_f1.argmax()])

    def expected_counts(self) -> NDArray:
        """Members × (correct, predicted, gold), as the model expects them to be."""
        votes = self.proposals.votes
        correct = (np.take_along_axis(self.chances, votes, axis=1) * (votes > 0)).sum(axis=0)
        return np.column_stack([correct, (votes > 0).sum(axis=0), np.full(len(correct), self.names)])
