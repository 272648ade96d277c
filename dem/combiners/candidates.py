"""A table with one row for each entity label that a member considers for a token.

No column belongs to a type, so what is learned about one type holds for the others. That is what a small
sample needs, since it may have a hundred people and no place at all.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from experiments.panel import Panel
from learners.tagset import classes_of
from predictors.context import at_neighbours, at_other_mentions

_CONSIDERED = 0.02  # some member's confidence
_LEAST_O = 0.01


class Candidates(NamedTuple):
    tokens: NDArray
    labels: NDArray  # indices into the panel's
    table: NDArray

    @classmethod
    def of(cls, panel: Panel) -> "Candidates":
        tokens, labels = np.nonzero(panel.confidences[:, :, 1:].max(axis=1) > _CONSIDERED)
        labels = labels + 1
        pool, mean = panel.pool, panel.pool_confidences
        classes = labels if panel.io else classes_of(labels)
        elsewhere = at_other_mentions(pool, pool.class_confidences)
        columns = [
            *(panel.confidences[tokens, :, labels], panel.confidences[tokens, :, 0]),
            *(mean[tokens, labels], mean[tokens, 0]),
            *(elsewhere[tokens, classes], elsewhere[tokens, 0]),
        ]
        for beside in (at_neighbours(pool, mean, -1), at_neighbours(pool, mean, 1)):
            own = [labels] if panel.io else [2 * classes - 1, 2 * classes]
            columns += [beside[tokens, label] for label in (0, *own)]
        if not panel.io:
            columns += [labels % 2, pool.class_confidences[tokens, classes]]
        return cls(tokens, labels, np.column_stack(columns).astype(np.float32))

    def shares(self, panel: Panel, chances: NDArray) -> NDArray:
        """Tokens × labels, from each candidate's chance of being right. O has the rest."""
        shares = panel.pool_confidences.astype(float)
        shares[self.tokens, self.labels] = chances
        shares[:, 0] = np.maximum(1 - shares[:, 1:].sum(axis=1), _LEAST_O)
        return shares / shares.sum(axis=1, keepdims=True)
