"""Any scikit-learn classifier as a learner over the shared features."""

import inspect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from dem.corpora.errors import DemError, require_known
from dem.corpora.model import Sentence
from dem.learners.featured import FeaturedLearner, most_telling
from dem.learners.prediction import Prediction

_DENSE_FEATURES = 500


class Classifier(Protocol):
    def fit(self, X: Any, y: Any, /) -> Any: ...

    def get_params(self) -> Any: ...


def is_estimator(given: Any) -> bool:
    """Whether it is scikit-learn's kind of estimator, or a class of them."""
    return hasattr(given, "get_params") and hasattr(given, "fit")


@dataclass
class ClassifierLearner(FeaturedLearner):
    """A classifier that takes no sparse matrix gets the features most associated with the labels."""

    classifier: Any

    @classmethod
    def of(cls, given: Any, name: str, settings: Mapping[str, Any], seed: int) -> "ClassifierLearner":
        """`settings` are the classifier's parameters. Each `random_state` that is None gets the seed."""
        from sklearn.base import clone, is_classifier

        try:
            classifier: Any = given() if inspect.isclass(given) else clone(given)
        except TypeError as error:
            raise DemError(f"Could not make {name}: {error}") from None
        if not is_classifier(classifier):
            raise DemError(f"{name} is not a learner: it is not one of scikit-learn's classifiers.")
        parameters = classifier.get_params()
        require_known(f"setting of {name}", settings, parameters)
        unseeded = [
            key for key, value in parameters.items() if key.endswith("random_state") and value is None
        ]
        return cls(classifier.set_params(**{**dict.fromkeys(unseeded, seed), **settings}))

    def _fit(self, sentences: Sequence[Sentence], gold: NDArray) -> None:
        from sklearn.base import clone
        from sklearn.dummy import DummyClassifier
        from sklearn.utils import get_tags

        self.columns_ = None
        if not get_tags(self.classifier).input_tags.sparse:
            self.columns_ = most_telling(self.space_.matrix(sentences), gold, _DENSE_FEATURES)
        self.fitted_ = clone(self.classifier) if len(self.labels_) > 1 else DummyClassifier()
        try:
            self.fitted_.fit(self._features(sentences), gold)
        except (ValueError, TypeError) as error:
            raise DemError(f"{type(self.classifier).__name__} could not be fitted: {error}") from error

    def _features(self, sentences: Sequence[Sentence]) -> Any:
        matrix = self.space_.matrix(sentences)
        return matrix if self.columns_ is None else matrix[:, self.columns_].toarray()

    def predict(self, sentences: Sequence[Sentence]) -> Prediction:
        features = self._features(sentences)
        shares = self._shares(features) if features.shape[0] else np.zeros(0)
        return Prediction.from_confidences(sentences, self.labels_, shares)

    def _shares(self, features: Any) -> NDArray:
        if hasattr(self.fitted_, "predict_proba"):
            return self.fitted_.predict_proba(features)
        if not hasattr(self.fitted_, "decision_function"):
            return np.eye(len(self.labels_))[self.fitted_.predict(features)]
        scores = self.fitted_.decision_function(features)
        if scores.ndim == 1:  # one score tells two classes apart
            scores = np.column_stack([-scores, scores]) / 2
        return softmax(scores, axis=1)
