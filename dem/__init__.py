"""Dynamic ensembles of named-entity taggers. Everything public is imported from here."""

from importlib import import_module
from typing import Any

# Each name is imported on first use, so that the command line starts quickly.
_HOMES = {
    "C45Classifier": "dem.trees.c45",
    "Combiner": "dem.combiners.base",
    "Corpus": "corpora.model",
    "DemError": "corpora.errors",
    "Entity": "corpora.passages",
    "Learner": "learners.base",
    "Prediction": "learners.prediction",
    "Predictor": "predictors.base",
    "Sentence": "corpora.model",
    "Span": "corpora.model",
    "check_learner": "learners.check",
    "compare": "dem.analysis",
    "correlate": "dem.analysis",
    "experiment": "dem.grids",
    "combine": "dem.combining",
    "load": "dem.model",
    "load_combination": "dem.combination",
    "load_corpus": "corpora.loading",
    "make_learner": "learners.registry",
    "open_run": "experiments.run_folder",
    "run": "dem.running",
    "suggest": "dem.suggesting",
    "train": "dem.training",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'dem' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
