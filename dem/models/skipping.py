"""Saving work: costly members read only the sentences that a cheap scout has doubts about."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from dem.learners.prediction import Prediction, align
from dem.predictors.context import span

if TYPE_CHECKING:
    from dem.learners.encoder.student import Student


@dataclass(frozen=True)
class Skipping:
    scout: str  # the member whose answer stands for the costly ones' on the other sentences
    costly: Sequence[str]
    least_doubt: float
    student: "Student | None" = None  # of the scout, which then answers for it

    def doubtful(self, scouted: Prediction) -> NDArray:
        """The sentences in which the predictor `span` falls short of 1 by more than `least_doubt`."""
        return np.unique(scouted.sentence_of_token[1 - span(scouted) > self.least_doubt])

    def state(self) -> dict[str, Any]:
        student = self.student and self.student.state()
        return {"scout": self.scout, "dear": self.costly, "least_doubt": self.least_doubt, "student": student}

    @classmethod
    def restore(cls, state: Mapping[str, Any]) -> "Skipping":
        student = None
        if state.get("student"):
            from dem.learners.encoder.student import Student  # other models needn't import ONNX Runtime

            student = Student(**state["student"])
        return cls(state["scout"], state["dear"], state["least_doubt"], student)


def filled_in(scouted: Prediction, sentences: NDArray, found: Prediction) -> Prediction:
    """The scout's prediction, with `found` in its place on these sentences."""
    scouted, found = align([scouted, found])
    rows, _ = scouted.rows_of(sentences)
    confidences, tags = scouted.confidences.copy(), scouted.tags.copy()
    confidences[rows], tags[rows] = found.confidences, found.tags
    return replace(scouted, confidences=confidences, tags=tags)
