"""The learners that have a name."""

from collections.abc import Mapping
from typing import Any

from dem.learners.base import Learner
from dem.learners.plugins import Registry

LEARNERS = Registry(
    "learner",
    Learner,  # type: ignore[type-abstract]
    {
        "pattern": "dem.learners.pattern:PatternLearner",
        "crf": "dem.learners.crf:CrfLearner",
        "svm": "dem.learners.svm:SvmLearner",
        "lr": "dem.learners.lr:LogisticLearner",
        "dt": "dem.learners.dt:TreeLearner",
        "gazetteer": "dem.learners.gazetteer:GazetteerLearner",
        "encoder": "dem.learners.encoder.learner:EncoderLearner",
        "window": "dem.learners.neural.window:WindowLearner",
        "polyglot": "dem.learners.neural.polyglot:PolyglotLearner",
        "lstm-softmax": "dem.learners.neural.lstm:LstmSoftmaxLearner",
        "lstm-crf": "dem.learners.neural.lstm:LstmCrfLearner",
        "lstm-pn": "dem.learners.neural.lstm:LstmPointerLearner",
        "ba-bnn": "dem.learners.neural.lstm:BaBnnLearner",
        "transformer": "dem.learners.neural.transformer:TransformerLearner",
    },
)


def make_learner(
    kind: str, settings: Mapping[str, Any] | None = None, seed: int = 0, device: str = "auto"
) -> Learner:
    """An unfitted learner by its name, such as `crf`, or as `module:Class`."""
    return LEARNERS.make(kind, settings, seed=seed, device=device)
