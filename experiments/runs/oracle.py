"""The oracle: the bound on any method that picks, for each token, one member's class."""

from collections.abc import Iterable

import numpy as np

from dem.learners.prediction import Prediction, align


def oracle(members: Iterable[Prediction], gold: Prediction) -> Prediction:
    """Definition 6.1: the gold class where any member has it, and O elsewhere."""
    gold, *aligned = align([gold, *members])
    found = np.any([member.classes == gold.classes for member in aligned], axis=0)
    return Prediction.from_tags(gold.types, gold.tags * found, gold.offsets)
