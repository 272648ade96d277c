"""A table with one row for each entity label that a member considers for a token.

No column belongs to a type, so what is learned about one type holds for the others. That is what a small
sample needs, since it may have a hundred people and no place at all.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dem.learners.panel import Panel
from dem.learners.tagset import begin_tag, classes_of, inside_tag, is_begin
from dem.predictors.context import at_neighbours, at_other_mentions

_CONSIDERED = 0.02  # some member's confidence
_LEAST_O = 0.01


class LabelRows(NamedTuple):
    tokens: NDArray
    labels: NDArray  # indices into the panel's
    table: NDArray

    @classmethod
    def of(cls, panel: Panel) -> "LabelRows":
        tokens, labels = np.nonzero(panel.confidences[:, :, 1:].max(axis=1) > _CONSIDERED)
        labels = labels + 1
        members, mean = panel.mean, panel.mean_confidences
        classes = labels if panel.io else classes_of(labels)
        elsewhere = at_other_mentions(members, members.class_confidences)
        columns = [
            *(panel.confidences[tokens, :, labels], panel.confidences[tokens, :, 0]),
            *(mean[tokens, labels], mean[tokens, 0]),
            *(elsewhere[tokens, classes], elsewhere[tokens, 0]),
        ]
        for beside in (at_neighbours(members, mean, -1), at_neighbours(members, mean, 1)):
            own = [labels] if panel.io else [begin_tag(classes), inside_tag(classes)]
            columns += [beside[tokens, label] for label in (0, *own)]
        if not panel.io:
            columns += [is_begin(labels), members.class_confidences[tokens, classes]]
        return cls(tokens, labels, np.column_stack(columns).astype(np.float32))

    def shares(self, panel: Panel, chances: NDArray) -> NDArray:
        """Tokens × labels, from each candidate's chance of being right. O has the rest."""
        shares = panel.mean_confidences.astype(float)
        shares[self.tokens, self.labels] = chances
        shares[:, 0] = np.maximum(1 - shares[:, 1:].sum(axis=1), _LEAST_O)
        return shares / shares.sum(axis=1, keepdims=True)
