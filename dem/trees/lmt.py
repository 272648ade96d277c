"""The logistic model tree of Landwehr, Hall and Frank, over categories with no missing values."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import softmax

from dem.trees.cost_complexity import collapse_prices, leaves_at
from dem.trees.growing import grow
from dem.trees.indicators import indicators_of
from dem.trees.logitboost import LogitBoost
from dem.trees.nodes import Cases
from dem.trees.resampling import reweighted, stratified_folds
from dem.trees.tree import Tree

_FOLDS = 5
_MIN_CASES = 15
_MAX_ITERATIONS = 200
_PATIENCE = 50
_ARRAYS = ("node", "indicator", "coefficients")


@dataclass(frozen=True, eq=False)
class ModelTree:
    """A tree whose leaves score each class by the sum of the terms on their path.

    A term belongs to a `node`, applies when its `indicator` is 1, and adds its line of
    `coefficients`. Indicators number the categories of all attributes; the last is always 1.
    """

    tree: Tree
    node: np.ndarray
    indicator: np.ndarray
    coefficients: np.ndarray

    def proba_of(self, values: np.ndarray) -> np.ndarray:
        """Rows × classes, for an encoded attributes × rows matrix."""
        indicators, width = indicators_of(values, self.tree.attributes)
        scores = np.zeros((values.shape[1], len(self.tree.classes)))
        rows, leaves, _ = self.tree.reach(values)
        for leaf in np.unique(leaves):
            path = [leaf]
            while path[-1]:
                path.append(self.tree.parent[path[-1]])
            terms = np.isin(self.node, path)
            model = np.zeros((width + 1, scores.shape[1]))
            np.add.at(model, self.indicator[terms], self.coefficients[terms])
            here = rows[leaves == leaf]
            scores[here] = model[width] + model[indicators[:, here]].sum(axis=0)
        return softmax(scores, axis=1)

    def state(self) -> dict[str, Any]:
        return {"tree": self.tree.state(), **{name: getattr(self, name) for name in _ARRAYS}}

    @classmethod
    def restore(cls, state: Mapping[str, Any]) -> Self:
        return cls(Tree.restore(state["tree"]), *(state[name] for name in _ARRAYS))


def model_tree(cases: Cases, random: np.random.Generator) -> ModelTree:
    """Cross-validation chooses the boosting iterations, once at the root, and then the pruning."""
    folds = stratified_folds(cases, _FOLDS, random)
    iterations = _best_iterations(cases, folds) if cases.weights.sum() >= _FOLDS else 1
    full = _Grown(cases, np.zeros(len(cases.rows)), iterations)
    prices = np.unique(full.prices)
    if len(prices) == 1:
        return full.pruned(prices[0])
    # Each pruning of the full tree is best over a range of prices: try the middle of each.
    trials = np.append(np.sqrt(prices[:-1] * prices[1:]), np.inf)
    errors = sum(_Grown(cases, held_out, iterations).held_out_errors(trials) for held_out in folds)
    return full.pruned(prices[::-1][np.asarray(errors)[::-1].argmin()])


def _best_iterations(cases: Cases, folds: np.ndarray) -> int:
    indicators, width, targets = _design(cases)
    start = np.zeros((len(targets), len(cases.examples.classes)))
    errors = np.zeros(_MAX_ITERATIONS)
    for held_out in folds:
        training = cases.weights - held_out
        boost = LogitBoost(indicators, width, np.zeros_like(targets), targets, training, start)
        curve: list[float] = []
        while len(curve) < len(errors) and (not curve or np.argmin(curve) + _PATIENCE > len(curve)):
            boost.step()
            curve.append(held_out[boost.scores.argmax(axis=1) != targets].sum())
        errors = errors[: len(curve)] + curve
    return int(errors.argmin()) + 1


def _design(cases: Cases) -> tuple[np.ndarray, int, np.ndarray]:
    return *indicators_of(cases.values, cases.examples.attributes), cases.targets


class _Grown:
    """An unpruned tree with a model at every node, fitted without the held-out weights."""

    def __init__(self, cases: Cases, held_out: np.ndarray, iterations: int) -> None:
        training = cases.weights - held_out
        self._examples = examples = cases.examples
        self._root = grow(reweighted(cases, training), _MIN_CASES)
        self._tree = tree = self._root.freeze(examples)
        self._terms = []
        self._held_out_errors, errors = np.zeros(tree.size), np.zeros(tree.size)

        indicators, width, targets = _design(cases)
        scores = np.zeros((len(targets), len(examples.classes)))
        rows, nodes = np.arange(len(targets)), np.zeros_like(targets)
        while len(rows):
            refined = (tree.counts[nodes].sum(axis=1) >= _FOLDS) | (nodes == 0)
            some, groups = rows[refined], nodes[refined]
            boost = LogitBoost(
                indicators[:, some], width, groups, targets[some], training[some], scores[some]
            )
            for _ in range(iterations):
                boost.step()
            scores[some] = boost.scores
            self._terms.append((boost.group, boost.indicator, boost.coefficients))
            wrong = scores[rows].argmax(axis=1) != targets[rows]
            errors += np.bincount(nodes, training[rows] * wrong, tree.size)
            self._held_out_errors += np.bincount(nodes, held_out[rows] * wrong, tree.size)
            rows, nodes = rows[tree.tested[nodes] >= 0], nodes[tree.tested[nodes] >= 0]
            branches = examples.values[tree.tested[nodes], cases.rows[rows]].astype(np.intp)
            nodes = tree.first_child[nodes] + branches
        self.prices = collapse_prices(tree, errors / training.sum())

    def held_out_errors(self, prices: np.ndarray) -> np.ndarray:
        leaves = (leaves_at(self._tree, self.prices, price) for price in prices)
        return np.array([self._held_out_errors[which].sum() for which in leaves])

    def pruned(self, price: float) -> ModelTree:
        nodes = self._root.level_order()
        for index in np.flatnonzero(leaves_at(self._tree, self.prices, price)):
            nodes[index].make_leaf()
        number = {node: index for index, node in enumerate(self._root.level_order())}
        renumbered = np.array([number.get(node, -1) for node in nodes])
        node, indicator, coefficients = map(np.concatenate, zip(*self._terms, strict=True))
        kept = (renumbered[node] >= 0) & coefficients.any(axis=1)
        tree = self._root.freeze(self._examples)
        return ModelTree(tree, renumbered[node[kept]], indicator[kept], coefficients[kept])
