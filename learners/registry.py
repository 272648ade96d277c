"""The learners that have a name."""

from collections.abc import Mapping
from typing import Any

from corpora.errors import DemError
from learners.base import Learner
from learners.plugins import Registry, build

LEARNERS = Registry(
    "learner",
    {
        "pattern": "learners.pattern:PatternLearner",
        "crf": "learners.crf:CrfLearner",
        "svm": "learners.svm:SvmLearner",
        "lr": "learners.lr:LogisticLearner",
        "dt": "learners.dt:TreeLearner",
        "gazetteer": "learners.gazetteer:GazetteerLearner",
        "window": "learners.neural.window:WindowLearner",
        "polyglot": "learners.neural.polyglot:PolyglotLearner",
        "lstm-softmax": "learners.neural.lstm:LstmSoftmaxLearner",
        "lstm-crf": "learners.neural.lstm:LstmCrfLearner",
        "lstm-pn": "learners.neural.lstm:LstmPointerLearner",
        "ba-bnn": "learners.neural.lstm:BaBnnLearner",
        "transformer": "learners.neural.transformer:TransformerLearner",
    },
)


def make_learner(
    kind: str, settings: Mapping[str, Any] | None = None, seed: int = 0, device: str = "auto"
) -> Learner:
    cls = LEARNERS.find(kind)
    if not (isinstance(cls, type) and issubclass(cls, Learner)):
        raise DemError(f"{kind} is not a learner: it must be a subclass of dem.Learner.")
    return build(cls, kind, settings or {}, seed=seed, device=device)
