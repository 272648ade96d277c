"""The fair baseline `stack`: logistic regression over the members' votes and confidences."""

from dataclasses import dataclass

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
        panel = lesson.panel
        table = votes_and_confidences(panel, lesson.candidates) if lesson.on_spans else _token_table(panel)
        self.models_, held_out = fit_models(BlockedRows.of(lesson, table), 0, np.random.default_rng(0))
        return held_out[:, 1] if lesson.on_spans else held_out

    def token_shares(self, panel: Panel) -> NDArray:
        return mean_answers(self.models_, _token_table(panel))

    def span_chances(self, panel: Panel, candidates: Candidates) -> NDArray:
        return mean_answers(self.models_, votes_and_confidences(panel, candidates))[:, 1]


def _token_table(panel: Panel) -> NDArray:
    shape = len(panel.votes), len(panel.members) * len(panel.labels)
    votes = (panel.votes[:, :, None] == np.arange(len(panel.labels))).reshape(shape)
    return np.hstack([votes, with_log_odds(panel.confidences.reshape(shape))], dtype=np.float32)
