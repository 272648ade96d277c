"""Saving work: dear members read only the sentences that a cheap one has doubts about."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from dem.learners.prediction import Prediction, align


@dataclass(frozen=True)
class Skipping:
    scout: str  # the cheap member, whose answer stands for a dear one's on the other sentences
    dear: Sequence[str]
    least_doubt: float

    def doubtful(self, scouted: Prediction) -> NDArray:
        """The sentences in which the scout expects at least `least_doubt` wrong tags."""
        doubts = np.bincount(
            scouted.sentence_of_token, 1 - scouted.confidences.max(axis=1), len(scouted.lengths)
        )
        return np.flatnonzero(doubts >= self.least_doubt)


def filled_in(scouted: Prediction, sentences: NDArray, found: Prediction) -> Prediction:
    """The scout's prediction, with `found` in its place on these sentences."""
    scouted, found = align([scouted, found])
    rows, _ = scouted.rows_of(sentences)
    confidences, tags = scouted.confidences.copy(), scouted.tags.copy()
    confidences[rows], tags[rows] = found.confidences, found.tags
    return replace(scouted, confidences=confidences, tags=tags)
