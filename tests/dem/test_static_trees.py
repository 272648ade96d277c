"""The algorithms behind the static ensembles."""

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.tree import DecisionTreeClassifier

from dem.trees.attributes import Attribute
from dem.trees.cost_complexity import collapse_prices, leaves_at
from dem.trees.forest import random_forest
from dem.trees.growing import grow
from dem.trees.indicators import indicators_of, one_hot
from dem.trees.lmt import model_tree
from dem.trees.logitboost import LogitBoost
from dem.trees.nodes import Examples
from dem.trees.reptree import rep_tree
from dem.trees.resampling import bootstrap, stratified_folds

RANDOM = np.random.default_rng


def cases_of(rule, noise=0.1, rows=3000, weight=1):
    random = RANDOM(0)
    values = random.integers(3, size=(5, rows))
    targets = np.where(random.random(rows) < noise, random.integers(3, size=rows), rule(values))
    attributes = tuple(Attribute(f"a{index}", tuple("xyz")) for index in range(5))
    return Examples(attributes, tuple("xyz"), values.astype(float), targets).cases(np.full(rows, weight))


def copy_first(values):
    return values[0]


def switch(values):
    """No linear model gets this right."""
    return np.where(values[0] == 0, values[1], np.where(values[0] == 1, 2 - values[1], 0))


def test_lmt_is_one_logistic_model_where_that_is_enough():
    assert model_tree(cases_of(copy_first), RANDOM(0)).tree.size == 1


def test_lmt_splits_where_attributes_interact():
    cases = cases_of(switch)
    model = model_tree(cases, RANDOM(0))
    assert 1 < model.tree.leaves <= 9
    assert np.array_equal(model.proba_of(cases.values).argmax(axis=1), switch(cases.values))


def test_logitboost_takes_the_published_step_in_each_group():
    cases = cases_of(switch, rows=200)
    table = one_hot(cases.values, cases.examples.attributes)
    groups, weights = np.arange(200) % 2 * 5, RANDOM(1).integers(1, 4, 200).astype(float)
    scores = RANDOM(2).normal(size=(200, 3))
    boost = LogitBoost(
        *indicators_of(cases.values, cases.examples.attributes), groups, cases.targets, weights, scores
    )
    boost.step()

    p, y = softmax(scores, axis=1), np.eye(3)[cases.targets]
    z = ((y - p) / (p * (1 - p))).clip(-3, 3)
    w = (y - p) / z * weights[:, None]
    for rows in (groups == 0, groups == 5):
        for label in range(3):
            zs, ws = z[rows, label], w[rows, label]
            fits = [np.polyval(np.polyfit(x, zs, 1, w=ws**0.5), x) for x in table[rows].T.astype(float)]
            scores[rows, label] += 2 / 3 * min(fits, key=lambda fit: ws @ (zs - fit) ** 2)
    assert softmax(boost.scores, axis=1) == pytest.approx(softmax(scores, axis=1))


def test_cost_complexity_pruning_is_optimal_at_every_price():
    cases = cases_of(switch, noise=0.6, rows=600)
    tree = grow(cases, 2).freeze(cases.examples)
    errors = (tree.counts.sum(axis=1) - tree.counts.max(axis=1)) / 600
    prices = collapse_prices(tree, errors)
    for price in np.geomspace(1e-4, 0.1, 20):
        cost = errors + price * tree.counts.any(axis=1)
        best = cost.copy()
        for node in np.flatnonzero(tree.tested >= 0)[::-1]:
            best[node] = min(cost[node], best[tree.children(node)].sum())
        assert cost[leaves_at(tree, prices, price)].sum() == pytest.approx(best[0])


def test_reduced_error_pruning_removes_noise_and_counts_every_case():
    cases = cases_of(copy_first)
    tree = rep_tree(cases, RANDOM(0))
    assert (tree.tested[0], tree.leaves) == (0, 3)
    assert tree.counts[1:].sum(axis=0) == pytest.approx(cases.counts)


def test_forest_arrays_predict_as_scikit_learn_does():
    cases = cases_of(switch, noise=0.5, rows=400)
    table = one_hot(cases.values, cases.examples.attributes)
    samples, random = [cases[np.arange(400) < 200], cases[cases.targets > 0]], RANDOM(0)
    expected = np.zeros((400, 3))
    for sample in samples:
        tree = DecisionTreeClassifier(
            criterion="entropy", max_features=4, random_state=random.integers(2**31)
        )
        tree.fit(table[sample.rows], sample.targets)
        expected[:, tree.classes_] += tree.predict_proba(table) / 2
    assert random_forest(cases.examples, samples, RANDOM(0)).proba_of(table, 3) == pytest.approx(expected)


def test_samples_treat_weights_as_repeated_rows():
    cases = cases_of(copy_first, rows=20, weight=50)
    assert bootstrap(cases, RANDOM(0)).weights.sum() == 1000
    folds = stratified_folds(cases, 5, RANDOM(0))
    assert np.array_equal(folds.sum(axis=0), cases.weights)
    assert all(np.array_equal(np.bincount(cases.targets, fold), cases.counts / 5) for fold in folds)
