import numpy as np
import pytest

from benchmarks.selection_against_deslib import RIVALS, deslib_labels
from dem.combiners import selection
from dem.combiners.registry import make_combiner
from tests.support.panels import simulated


@pytest.mark.parametrize("name", RIVALS)
def test_same_labels_as_deslib(name):
    train, gold = simulated(2000, noise=2)
    test, _ = simulated(2000, seed=1, noise=2)
    ours = make_combiner(name).fit(train, gold).probabilities(test).argmax(axis=1)
    assert np.array_equal(ours, deslib_labels(name, train, gold, test))


def test_a_large_training_set_is_sampled(monkeypatch):
    monkeypatch.setattr(selection, "_MEMORY_CELLS", 1600)
    state = make_combiner("ola").fit(*simulated(1000, members=4, types=3)).state()
    assert state["confidences"].shape == (100, 4, 4)
