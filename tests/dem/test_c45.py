import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.utils.estimator_checks import parametrize_with_checks

from dem import C45Classifier
from dem.trees.pruning import estimated_errors
from dem.trees.tree import Tree


@pytest.fixture
def golf():
    """The running example of Quinlan's book."""
    table = pd.DataFrame(
        {
            "outlook": pd.Categorical(
                ["sunny"] * 5 + ["overcast"] * 4 + ["rain"] * 5, ["sunny", "overcast", "rain", "snow"]
            ),
            "temperature": [75, 80, 85, 72, 69, 72, 83, 64, 81, 71, 65, 75, 68, 70],
            "humidity": [70, 90, 85, 95, 70, 90, 78, 65, 75, 80, 70, 80, 80, 96],
            "windy": [bool(int(digit)) for digit in "11000101011000"],
        }
    )
    return table, np.array([("stay", "play")[int(digit)] for digit in "10001111100111"])


def noisy(rows, seed, missing=0.0):
    random = np.random.default_rng(seed)
    x, y, kind = random.normal(size=rows), random.integers(9, size=rows), random.integers(4, size=rows)
    table = pd.DataFrame({"x": x, "y": y, "kind": pd.Categorical(kind)})
    classes = np.digitize(x + (kind % 2) * y / 4 + random.normal(size=rows), [0, 1.5])
    return table.mask(random.random(table.shape) < missing), classes


@parametrize_with_checks([C45Classifier()])
def test_is_a_scikit_learn_estimator(estimator, check):
    check(estimator)


def test_learns_the_books_tree(golf):
    assert C45Classifier().fit(*golf).describe().splitlines() == [
        "outlook = sunny",
        "|   humidity <= 75: play (2)",
        "|   humidity > 75: stay (3)",
        "outlook = overcast: play (4)",
        "outlook = rain",
        "|   windy = False: play (3)",
        "|   windy = True: stay (2)",
        "outlook = snow: play (0)",
    ]


def test_a_case_without_the_value_is_shared_among_the_branches(golf):
    table, classes = golf
    table.loc[5, "outlook"] = None
    model = C45Classifier().fit(table, classes)
    assert "humidity > 75: stay (3.38/0.38)" in model.describe()
    unknown_humidity = table.iloc[[0]].assign(humidity=np.nan)
    assert model.predict_proba(unknown_humidity)[0] == pytest.approx([0.44, 0.56], abs=0.005)


def test_empty_branches_and_new_categories_answer_as_the_node_does(golf):
    table, classes = golf
    model = C45Classifier().fit(table, classes)
    rows = table.iloc[[2, 2]].assign(outlook=["snow", "fog"])
    assert model.predict_proba(rows) == pytest.approx(np.array([[9 / 14, 5 / 14]] * 2))


def test_categories_are_matched_by_name(golf):
    table, classes = golf
    model = C45Classifier().fit(table, classes)
    reordered = table.assign(
        outlook=table.outlook.cat.reorder_categories(["snow", "rain", "sunny", "overcast"])
    )
    assert list(model.predict(reordered)) == list(classes)
    assert list(model.predict(table.astype({"outlook": str}))) == list(classes)


def test_path(golf):
    table, classes = golf
    model = C45Classifier().fit(table, classes)
    assert model.path(table, 1) == ["outlook = sunny", "humidity > 75"]
    assert model.path(table, 11) == ["outlook = rain", "windy = False"]
    assert model.path(table.assign(humidity=np.nan)) == ["outlook = sunny", "humidity is unknown"]


def test_categorical_classes_break_ties_in_their_own_order():
    table = pd.DataFrame({"x": [1, 1, 1, 1]})
    model = C45Classifier().fit(table, pd.Categorical(["O", "LOC", "O", "LOC"], ["ORG", "O", "LOC"]))
    assert model.tree_.classes == ("ORG", "O", "LOC")
    assert list(model.classes_) == ["LOC", "O"]
    assert list(model.predict(table[:1])) == ["O"]
    assert model.describe() == "O (4/2)"


@pytest.mark.parametrize("missing", [0, 0.1])
def test_weights_are_repeated_rows(missing):
    table, classes = noisy(300, 0, missing)
    weights = np.random.default_rng(1).integers(4, size=300)
    rows = np.repeat(np.arange(300), weights)
    weighted = C45Classifier().fit(table, classes, weights)
    assert weighted.tree_.leaves > 10
    assert weighted.describe() == C45Classifier().fit(table.iloc[rows], classes[rows]).describe()


@pytest.mark.parametrize("seed", range(3))
def test_leaves_count_the_rows_that_prediction_sends_there(seed):
    table, classes = noisy(2000, seed)
    model = C45Classifier().fit(table, classes)
    leaves = model.tree_.counts[model.tree_.tested < 0]
    assert leaves.max(axis=1).sum() == (model.predict(table) == classes).sum()


def test_settings_shrink_the_tree():
    data = noisy(2000, 0)
    settings = [{"prune": False}, {}, {"confidence": 0.15}, {"min_cases": 300}]
    sizes = [C45Classifier(**setting).fit(*data).tree_.size for setting in settings]
    assert sizes == sorted(set(sizes), reverse=True)


def test_a_tree_may_be_deeper_than_pythons_stack():
    x = np.arange(2400)[:, None]
    model = C45Classifier().fit(x, x[:, 0] // 2 % 2, np.full(2400, 50))
    assert max(len(model.path(x, row)) for row in (0, 2399)) > sys.getrecursionlimit()
    assert model.score(x, x[:, 0] // 2 % 2) == 1
    assert len(model.describe().splitlines()) == model.tree_.size - 1


def test_neighbouring_huge_numbers_are_told_apart():
    low = np.nextafter(1e17, np.inf)
    x = np.repeat([low, np.nextafter(low, np.inf)], 5)[:, None]
    assert C45Classifier().fit(x, x[:, 0] > low).score(x, x[:, 0] > low) == 1


def test_the_books_error_limits():
    limits = [estimated_errors(cases, 0, 0.25) / cases for cases in (6, 9, 1)]
    assert limits == pytest.approx([0.206, 0.143, 0.750], abs=0.0005)


def test_state_is_plain_and_restores():
    table, classes = noisy(500, 0, missing=0.1)
    tree = C45Classifier().fit(table, classes).tree_
    state = {
        k: v if isinstance(v, np.ndarray) else json.loads(json.dumps(v)) for k, v in tree.state().items()
    }
    restored = Tree.restore(state)
    assert np.array_equal(restored.predict_proba(table), tree.predict_proba(table))
    assert restored.predict_proba(table).sum(axis=1) == pytest.approx(1)
    assert str(restored) == str(tree)


def test_prediction_needs_neither_numba_nor_scikit_learn():
    check = "import sys, dem.trees.tree; sys.exit('numba' in sys.modules or 'sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


@pytest.mark.parametrize("setting", [{"confidence": 0}, {"confidence": 0.6}, {"min_cases": 0}])
def test_bad_settings_are_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        C45Classifier(**setting).fit(*load_iris(return_X_y=True))
