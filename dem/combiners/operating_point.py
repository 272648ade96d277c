"""How much O counts against the entity labels.

On new text, members keep their precision and lose recall, and held-out folds don't show by how much.
So a dynamic combiner leans as far towards entities as it can at almost no cost in held-out F1.
"""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from annotated_types import Ge, Le
from numpy.typing import NDArray

from dem.learners.panel import Panel
from dem.learners.prediction import Prediction
from dem.learners.scores import headline_level, tally
from dem.learners.tagset import inside_tag, is_begin

_WEIGHTS = (0.25, 0.35, 0.5, 0.7, 1.0)
_AFFORDABLE_TOKEN_F1 = 0.005  # not for spans, where leaning further gives wrong extents rather than recall
_MOST_FOR_RARITY = 3.0

OWeight = Annotated[float, Ge(0), Le(100)]


def weights_to_try(o_weight: float) -> tuple[float, ...]:
    """Lowest first, for the setting `o_weight`, of which 0 means that it is to be chosen."""
    return (o_weight,) if o_weight else _WEIGHTS


def blocks(tokens: int, count: int) -> NDArray:
    """Each token's contiguous block, for scoring a combiner on rows that it wasn't fitted on."""
    return np.arange(tokens) * count // tokens


def f1_of(predictions: Sequence[Prediction], panel: Panel, gold: NDArray) -> NDArray:
    wanted = Prediction.from_tags(panel.types, inside_tag(gold) if panel.io else gold, panel.offsets)
    return np.array([tally(wanted, found, headline_level(panel.io), panel.io).f1 for found in predictions])


def first_affordable(f1: NDArray, panel: Panel, gold: NDArray) -> int:
    """The first candidate whose F1 is within half a standard error of the best, or a little more by token."""
    scored = np.count_nonzero(gold if panel.io else is_begin(gold))
    half_error = np.sqrt(f1.max() * (1 - f1.max()) / max(scored, 1)) / 2
    return int(np.argmax(f1 >= f1.max() - max(half_error, _AFFORDABLE_TOKEN_F1 * panel.io)))


def weight_for_f1(f1: float) -> float:
    """For text like the held-out one, which is often too short to tell the weights apart by their scores.

    F1 is highest when a label is given from a chance of F1 / 2 (Lipton, Elkan and Narayanaswamy, 2014).
    """
    return max(_WEIGHTS[0], float(f1 / (2 - f1)))


def rarity_weights(panel: Panel, gold: NDArray, power: float) -> NDArray:
    """For each label but O. The rarer a type is in training, the more of its recall new text takes."""
    counts = np.maximum(np.bincount(gold, minlength=len(panel.labels))[1:], 1)
    if not panel.io:  # on spans it measured worse
        return np.ones(len(counts))
    return np.minimum((counts.max(initial=1) / counts) ** power, _MOST_FOR_RARITY)
