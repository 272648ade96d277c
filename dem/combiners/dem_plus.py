"""The dynamic ensemble `dem-plus`: the strongest that we have, at the price of being unreadable."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dem.combiners.blocked_forest import BlockedRows, grow_forest
from dem.combiners.blocked_models import fit_models, mean_answers
from dem.combiners.evidence import candidate_columns, predictor_columns, votes_and_confidences, with_log_odds
from dem.combiners.label_rows import LabelRows
from dem.combiners.operating_point import Lesson
from dem.combiners.tuned import Tuned, smallness
from dem.learners.panel import Panel
from dem.learners.settings import PositiveInt
from dem.predictors.candidates import Candidates
from dem.predictors.registry import PredictorList
from dem.predictors.span import span
from dem.trees.forest import Forest

_HIDDEN = 32
_NEGLIGIBLE = 0.05
_MEAN_WORTH = 10  # the members' mean counts as much as this many entity tokens or candidates


@dataclass(kw_only=True)
class DemPlus(Tuned):
    """Candidate names are judged by small neural networks, and tokens by extremely randomised trees.

    With few tokens to learn from, the forest over all labels gives way to one that all types share.
    """

    predictors: PredictorList = (
        *("elsewhere", "before", "after", "opening", "beyond", "repeats"),
        *("mentions", "neighbours", "nearby", "margin", "length"),
    )
    trees: PositiveInt = 60
    shared: bool = True
    seed: int = 0

    kind = "dynamic"
    takes_predictors = True

    def learn(self, lesson: Lesson) -> NDArray:
        random = np.random.default_rng(self.seed)
        if not lesson.on_spans:
            return self._learn_tokens(lesson, random)
        rows = BlockedRows.of(lesson, self._span_table(lesson.panel, lesson.candidates))
        self.networks_, held_out = fit_models(rows, _HIDDEN, random)
        self.trust_ = len(held_out) / (len(held_out) + _MEAN_WORTH)
        return self._with_mean(held_out[:, 1], span(lesson.panel.mean, lesson.candidates))

    def span_chances(self, panel: Panel, candidates: Candidates) -> NDArray:
        chances = mean_answers(self.networks_, self._span_table(panel, candidates))[:, 1]
        return self._with_mean(chances, span(panel.mean, candidates))

    def _span_table(self, panel: Panel, candidates: Candidates) -> NDArray:
        columns = candidate_columns(panel, candidates, self.predictors).values()
        predictors = with_log_odds(np.column_stack([np.zeros((len(candidates), 0)), *columns]))
        return np.hstack([votes_and_confidences(panel, candidates), predictors], dtype=np.float32)

    def _token_table(self, panel: Panel) -> NDArray:
        confidences = panel.confidences.reshape(len(panel.votes), len(panel.members) * len(panel.labels))
        predictors = predictor_columns(panel, self.predictors, divided=True).values()
        return np.column_stack([confidences, panel.mean_confidences, *predictors]).astype(
            np.float32, copy=False
        )

    def _learn_tokens(self, lesson: Lesson, random: np.random.Generator) -> NDArray:
        panel, entities = lesson.panel, int(np.count_nonzero(lesson.gold))
        rows = BlockedRows.of(lesson, self._token_table(panel))
        leaf_size = int(np.clip(np.count_nonzero(rows.weights) ** 0.5 / 30, 2, 10))
        forest, held_out = grow_forest(rows, self.trees, leaf_size, random)
        self.forest_ = vars(forest)
        self.shared_forest_: dict[str, NDArray] | None = None
        self.trust_, self.share_ = entities / (entities + _MEAN_WORTH), smallness(lesson)
        if self.shared and self.share_ > _NEGLIGIBLE:
            held_out += self.share_ * (self._learn_shared(panel, rows, random) - held_out)
        return self._with_mean(held_out, panel.mean_confidences)

    def _learn_shared(self, panel: Panel, by_token: BlockedRows, random: np.random.Generator) -> NDArray:
        """Its held-out answers, tokens × labels."""
        considered = LabelRows.of(panel)
        tokens, labels, table = considered
        weights = by_token.weights[tokens]
        if not weights.any():
            return panel.mean_confidences
        right = (by_token.targets[tokens] == labels).astype(int)
        leaf_size = int(np.clip(np.count_nonzero(weights) ** 0.5 / 15, 3, 20))
        rows = BlockedRows(table, right, 2, by_token.block[tokens], weights)
        forest, held_out = grow_forest(rows, self.trees, leaf_size, random)
        self.shared_forest_ = vars(forest)
        return considered.shares(panel, held_out[:, 1])

    def token_shares(self, panel: Panel) -> NDArray:
        shares = Forest(**self.forest_).proba_of(self._token_table(panel), len(panel.labels))
        if self.shared_forest_:
            considered = LabelRows.of(panel)
            chances = Forest(**self.shared_forest_).proba_of(considered.table, 2)[:, 1]
            shares += self.share_ * (considered.shares(panel, chances) - shares)
        return self._with_mean(shares, panel.mean_confidences)

    def _with_mean(self, answers: NDArray, mean: NDArray) -> NDArray:
        return self.trust_ * answers + (1 - self.trust_) * mean
