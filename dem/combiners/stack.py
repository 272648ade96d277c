"""The fair baseline `stack`: logistic regression over the members' votes and confidences."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dem.combiners.blocked_forest import BlockedRows
from dem.combiners.blocked_models import fit_models, mean_answers
from dem.combiners.evidence import votes_and_confidences, with_log_odds
from dem.combiners.operating_point import Lesson
from dem.combiners.tuned import Tuned
from dem.learners.panel import Panel
from dem.predictors.candidates import Candidates


@dataclass(kw_only=True)
class Stack(Tuned):
    def learn(self, lesson: Lesson) -> NDArray:
        self.models_, held_out = fitted_stack(lesson)
        return held_out

    def token_shares(self, panel: Panel) -> NDArray:
        return mean_answers(self.models_, _token_table(panel))

    def span_chances(self, panel: Panel, candidates: Candidates) -> NDArray:
        return mean_answers(self.models_, votes_and_confidences(panel, candidates))[:, 1]


def fitted_stack(lesson: Lesson) -> tuple[dict[str, Any], NDArray]:
    """The regressions, and their held-out answers."""
    panel = lesson.panel
    table = votes_and_confidences(panel, lesson.candidates) if lesson.on_spans else _token_table(panel)
    models, held_out = fit_models(BlockedRows.of(lesson, table), 0, np.random.default_rng(0))
    return models, held_out[:, 1] if lesson.on_spans else held_out


def _token_table(panel: Panel) -> NDArray:
    shape = len(panel.votes), len(panel.members) * len(panel.labels)
    votes = (panel.votes[:, :, None] == np.arange(len(panel.labels))).reshape(shape)
    return np.hstack([votes, with_log_odds(panel.confidences.reshape(shape))], dtype=np.float32)
