"""What `dem`, `dem-plus` and the fair baselines share: all but how they come to their raw answers."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar, NamedTuple, Self

import numpy as np
from annotated_types import Ge, Le
from numpy.typing import NDArray

from dem.combiners.base import Combiner
from dem.combiners.choosing import prediction_of, winners
from dem.combiners.operating_point import SPAN_WEIGHTS, TOKEN_WEIGHTS, Lesson, OperatingPoint, weight_for_f1
from dem.learners.panel import Panel
from dem.learners.prediction import Prediction
from dem.learners.settings import Share
from dem.predictors.candidates import Candidates

_SMALL = 1000  # entity tokens


class Tuning(NamedTuple):
    point: OperatingPoint
    f1: float  # on the held-out text


class Verdicts(NamedTuple):
    candidates: Candidates
    chances: NDArray
    stands: NDArray


def smallness(lesson: Lesson) -> float:
    """1 with no entities to learn from, and towards 0 with many."""
    return _SMALL / (_SMALL + int(np.count_nonzero(lesson.gold)))


@dataclass(kw_only=True)
class Tuned(Combiner):
    """It decides on candidate names where the tags mark spans, and else on tokens."""

    whole_spans: bool = True
    o_weight: Annotated[float, Ge(0), Le(100)] = 0.0  # 0: chosen on the held-out text
    consistency: Share = 0.3
    rarity: Share = 0.25
    lean: bool = True  # whether the text to come is unlike the one that it is fitted on
    shifted: bool = True

    when_adapting: ClassVar = {"lean": False}
    is_calibrated: ClassVar[bool] = True  # whether its raw answers were fitted to be chances

    @abstractmethod
    def learn(self, lesson: Lesson) -> NDArray:
        """Fit, and give raw answers on the lesson from fits that did not see the rows that they answer."""

    @abstractmethod
    def token_shares(self, panel: Panel) -> NDArray:
        """Raw answers, tokens × labels."""

    @abstractmethod
    def span_chances(self, panel: Panel, candidates: Candidates) -> NDArray:
        """Raw answers, one a candidate."""

    def decides_spans(self, panel: Panel) -> bool:
        return self.whole_spans and not panel.io

    @property
    def gives_chances(self) -> bool:
        return self.on_spans_ and self.is_calibrated

    def fit(self, panel: Panel, gold: NDArray) -> Self:
        self.on_spans_ = self.decides_spans(panel)
        lesson = Lesson(panel, gold, self.on_spans_)
        self.settle(lesson, self.tuning(lesson, self.learn(lesson)))
        return self

    def settle(self, lesson: Lesson, tuning: Tuning) -> None:
        self.point_ = tuning.point

    def tuning(self, lesson: Lesson, raw: NDArray) -> Tuning:
        # The larger a sample of the text to come, the less recall its rare types have to make up.
        type_weights = lesson.rarity_weights(self.rarity * (1 if self.lean else smallness(lesson)))
        weights = (self.o_weight,) if self.o_weight else SPAN_WEIGHTS if lesson.on_spans else TOKEN_WEIGHTS
        # IO tags always gain by consistency on new text. Spans get it where the held-out text shows a gain.
        steps = [self.consistency] if lesson.panel.io else [0.0, self.consistency]
        points = [OperatingPoint(1.0, step, type_weights) for step in steps]
        point, f1 = max(
            ((one, lesson.f1_by_weight(raw, one, weights)) for one in points), key=lambda t: t[1].max()
        )
        if self.lean or self.o_weight or not self.is_calibrated:
            chosen = lesson.first_affordable(f1) if self.lean else int(f1.argmax())
            return Tuning(replace(point, o_weight=weights[chosen]), float(f1.max()))
        return Tuning(replace(point, o_weight=weight_for_f1(f1.max())), float(f1.max()))

    def verdicts(self, panel: Panel) -> Verdicts:
        candidates = Candidates.of(panel)
        raw = self.span_chances(panel, candidates) if len(candidates) else np.zeros(0)
        chances = self.point_.chances(panel, candidates, raw)
        return Verdicts(candidates, chances, winners(candidates, chances, self.point_.threshold))

    def probabilities(self, panel: Panel) -> NDArray:
        if self.on_spans_:
            return self.predict(panel).confidences
        return self.point_.shares(panel, self.token_shares(panel))

    def predict(self, panel: Panel) -> Prediction:
        if not self.on_spans_:
            return super().predict(panel)
        candidates, chances, stands = self.verdicts(panel)
        return prediction_of(panel, candidates, stands, chances)

    def state(self) -> dict[str, Any]:
        return super().state() | {"point": vars(self.point_)}

    def restore(self, state: Mapping[str, Any]) -> Self:
        return super().restore({**state, "point": OperatingPoint(**state["point"])})
