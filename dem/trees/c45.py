"""Quinlan's C4.5, release 8, as a scikit-learn classifier."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_array, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from dem.trees.attributes import attributes_of, encode
from dem.trees.induction import c45_tree
from dem.trees.nodes import Examples
from dem.trees.printing import outline


class C45Classifier(ClassifierMixin, BaseEstimator):
    """A C4.5 decision tree, with the defaults of Weka's J48.

    In a DataFrame, categorical, text and boolean columns get one branch a category, and numeric
    columns a threshold. An array is all numbers. Values may be missing.

    confidence: the lower, the harder the tree is pruned; above 0 and at most 0.5.
    min_cases: the weight of cases that at least two branches of every test must get.
    prune: whether to prune by estimated errors.
    subtree_raising: whether pruning may replace a subtree by its largest branch.

    After `fit`, `tree_` is the `Tree`. Its classes are the categories of `y` if `y` is
    categorical, and their order breaks ties; otherwise they are `classes_`, as text.
    """

    def __init__(
        self,
        confidence: float = 0.25,
        min_cases: float = 2,
        prune: bool = True,
        subtree_raising: bool = True,
    ) -> None:
        self.confidence = confidence
        self.min_cases = min_cases
        self.prune = prune
        self.subtree_raising = subtree_raising

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """A row of weight 3 counts as three rows."""
        if not 0 < self.confidence <= 0.5:
            raise ValueError(f"confidence must be above 0 and at most 0.5, not {self.confidence}.")
        if not self.min_cases > 0:
            raise ValueError(f"min_cases must be above 0, not {self.min_cases}.")
        table = self._table(X, reset=True)
        targets = self._learn_classes(y)
        weights = _checked_weights(sample_weight, len(table))
        check_consistent_length(table, targets, weights)
        attributes = attributes_of(table)
        values = encode(table, attributes)
        if np.isinf(values).any():
            raise ValueError("X contains infinity.")
        examples = Examples(attributes, tuple(map(str, self._declared)), values, targets)
        self.tree_ = c45_tree(examples.cases(weights), **self.get_params())
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """Rows × `classes_`: the shares of the classes in the leaf that each row reaches."""
        table = self._table(X)
        return self.tree_.predict_proba(table)[:, self._declared.get_indexer(self.classes_)]

    def predict(self, X: Any) -> np.ndarray:
        table = self._table(X)
        winners = self.tree_.predict_proba(table).argmax(axis=1)
        return self.classes_[pd.Index(self.classes_).get_indexer(self._declared)[winners]]

    def describe(self) -> str:
        """The tree as indented text, one line a branch."""
        check_is_fitted(self)
        return outline(self.tree_)

    def path(self, X: Any, row: int = 0) -> list[str]:
        """The tests that decide the row at this position of X, from the root down."""
        table = self._table(X)
        return self.tree_.path(table, row)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _table(self, X: Any, reset: bool = False) -> pd.DataFrame:
        if not reset:
            check_is_fitted(self)
        if isinstance(X, pd.DataFrame):
            validate_data(self, X, reset=reset, skip_check_array=True)
            if reset and X.empty:
                raise ValueError(f"X needs at least one row and one column, not {X.shape}.")
        else:
            X = pd.DataFrame(validate_data(self, X, reset=reset, ensure_all_finite="allow-nan"))
        unnamed = [f"x{index}" for index in range(X.shape[1])]
        return X.set_axis(getattr(self, "feature_names_in_", unnamed), axis="columns")

    def _learn_classes(self, y: Any) -> np.ndarray:
        """Each row's position among the tree's classes."""
        if isinstance(getattr(y, "dtype", None), pd.CategoricalDtype):
            labels = pd.Categorical(y)
        else:
            y = column_or_1d(y, warn=True)
            labels = pd.Categorical(y)
        if labels.isna().any():
            raise ValueError("y contains NaN: every row needs a class.")
        present = np.asarray(labels.unique())
        check_classification_targets(np.repeat(present, 2))
        self.classes_ = np.sort(present)
        self._declared = labels.categories
        return labels.codes.astype(np.intp)


def _checked_weights(sample_weight: Any, rows: int) -> np.ndarray:
    if sample_weight is None:
        return np.ones(rows)
    weights = check_array(sample_weight, ensure_2d=False, dtype=np.float64)
    if weights.ndim != 1 or (weights < 0).any():
        raise ValueError("sample_weight must be one number a row, none of them negative.")
    if not weights.any():
        raise ValueError("sample_weight is zero for every row.")
    return weights
