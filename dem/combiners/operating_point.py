"""From a combiner's raw answers to its decisions: the consistency step, and how much O counts.

On new text, members keep their precision and lose recall, and held-out folds don't show by how much.
So a combiner leans as far towards entities as it can at almost no cost in held-out F1.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from dem.combiners.choosing import winners
from dem.learners.panel import Panel
from dem.learners.prediction import Prediction
from dem.learners.scores import headline_level, ratios, tally
from dem.predictors.candidates import Candidates
from dem.predictors.context import at_other_mentions
from dem.predictors.span import at_same_name

TOKEN_WEIGHTS = (0.25, 0.35, 0.5, 0.7, 1.0)
SPAN_WEIGHTS = tuple(np.geomspace(1 / 32, 2, 25).round(3).tolist())
_AFFORDABLE_TOKEN_F1 = 0.005  # not for spans, where leaning further gives wrong extents rather than recall
_MOST_FOR_RARITY = 3.0


@dataclass(frozen=True)
class OperatingPoint:
    o_weight: float = 1.0  # against the entity labels, or against a candidate's being right
    consistency: float = 0.0  # how far an answer moves towards those on the same word or name elsewhere
    type_weights: NDArray | float = 1.0

    @property
    def threshold(self) -> float:
        """The chance above which a candidate stands."""
        return self.o_weight / (1 + self.o_weight)

    def shares(self, panel: Panel, raw: NDArray) -> NDArray:
        """Tokens × labels."""
        mixed = (
            raw + self.consistency * (at_other_mentions(panel.mean, raw) - raw)
            if self.consistency
            else raw + 0
        )
        mixed[:, 0] *= self.o_weight
        mixed[:, 1:] *= self.type_weights
        return mixed / np.maximum(mixed.sum(axis=1, keepdims=True), 1e-12)

    def chances(self, panel: Panel, candidates: Candidates, raw: NDArray) -> NDArray:
        if not self.consistency:
            return raw
        return raw + self.consistency * (at_same_name(panel.mean_by_stem, candidates, raw) - raw)


@dataclass(frozen=True, eq=False)
class Lesson:
    """Held-out text with its gold labels, as tokens or as candidate names."""

    panel: Panel
    gold: NDArray  # each token's index into the panel's labels
    on_spans: bool

    @cached_property
    def wanted(self) -> Prediction:
        return self.panel.prediction(self.gold)

    @cached_property
    def candidates(self) -> Candidates:
        return Candidates.of(self.panel)

    @cached_property
    def right(self) -> NDArray:
        """Whether each candidate is a gold entity."""
        return self.candidates.are_in(self.wanted)

    @property
    def size(self) -> int:
        """How many things F1 counts."""
        return int(np.count_nonzero(self.gold) if self.panel.io else len(self.wanted.entities[0]))

    def blocks(self, count: int) -> NDArray:
        """Each token's or candidate's contiguous block, for answers on rows that were not fitted on."""
        places = self.candidates.starts if self.on_spans else np.arange(len(self.gold))
        return places * count // len(self.gold)

    def f1(self, found: Prediction) -> float:
        return tally(self.wanted, found, headline_level(self.panel.io), self.panel.io).f1

    def f1_by_weight(self, raw: NDArray, point: OperatingPoint, weights: tuple[float, ...]) -> NDArray:
        """Of these raw answers, at that point with each weight of O."""
        panel, points = self.panel, [replace(point, o_weight=weight) for weight in weights]
        if not self.on_spans:
            shares = (one.shares(panel, raw) for one in points)
            return np.array(
                [self.f1(Prediction.from_confidences(panel.offsets, panel.labels, s)) for s in shares]
            )
        chances = point.chances(panel, self.candidates, raw)
        stands = winners(self.candidates, chances, points[0].threshold)
        chosen = np.array([stands & (chances > one.threshold) for one in points])
        counts = [(chosen & self.right).sum(axis=1), chosen.sum(axis=1), np.full(len(points), self.size)]
        return ratios(np.column_stack(counts))[2]

    def first_affordable(self, f1: NDArray) -> int:
        """The first whose F1 is within half a standard error of the best, or a little more by token."""
        half_error = np.sqrt(f1.max() * (1 - f1.max()) / max(self.size, 1)) / 2
        return int(np.argmax(f1 >= f1.max() - max(half_error, _AFFORDABLE_TOKEN_F1 * self.panel.io)))

    def rarity_weights(self, power: float) -> NDArray:
        """For each label but O. The rarer a type is in training, the more of its recall new text takes."""
        counts = np.maximum(np.bincount(self.gold, minlength=len(self.panel.labels))[1:], 1)
        if not self.panel.io:  # on spans it measured worse
            return np.ones(len(counts))
        return np.minimum((counts.max(initial=1) / counts) ** power, _MOST_FOR_RARITY)


def weight_for_f1(f1: float) -> float:
    """For text like the held-out one, which is often too short to tell the weights apart by their scores.

    F1 is highest when a label is given from a chance of F1 / 2 (Lipton, Elkan and Narayanaswamy, 2014).
    """
    return max(TOKEN_WEIGHTS[0], float(f1 / (2 - f1)))
