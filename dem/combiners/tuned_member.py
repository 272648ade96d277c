"""The fair baselines `tuned-member` and `tuned-mean`: plain confidences at a tuned operating point."""

from dataclasses import dataclass
from typing import ClassVar

from numpy.typing import NDArray

from dem.combiners.operating_point import Lesson
from dem.combiners.tuned import Tuned
from dem.learners.panel import Panel
from dem.learners.prediction import Prediction
from dem.predictors.candidates import Candidates
from dem.predictors.span import span


@dataclass(kw_only=True)
class TunedMean(Tuned):
    is_calibrated: ClassVar[bool] = False

    def source(self, panel: Panel) -> Prediction:
        return panel.mean

    def learn(self, lesson: Lesson) -> NDArray:
        if lesson.on_spans:
            return self.span_chances(lesson.panel, lesson.candidates)
        return self.token_shares(lesson.panel)

    def token_shares(self, panel: Panel) -> NDArray:
        return self.source(panel).class_confidences if panel.io else self.source(panel).confidences

    def span_chances(self, panel: Panel, candidates: Candidates) -> NDArray:
        return span(self.source(panel), candidates)


@dataclass(kw_only=True)
class TunedMember(TunedMean):
    """The member that is best on the held-out text once it is tuned."""

    def source(self, panel: Panel) -> Prediction:
        return panel.members[self.member_]

    def learn(self, lesson: Lesson) -> NDArray:
        scores = {}
        for name in lesson.panel.members:
            self.member_ = name
            scores[name] = self.tuning(lesson, super().learn(lesson)).f1
        self.member_ = max(scores, key=scores.__getitem__)
        return super().learn(lesson)
