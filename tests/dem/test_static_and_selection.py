"""What holds for every static classifier and every dynamic selection method."""

import numpy as np
import pytest

from dem import DemError, Prediction
from dem.combiners.registry import make_combiner
from dem.learners.panel import Panel
from dem.learners.plain import to_plain
from tests.support.panels import simulated

STATIC = ["nb", "smo", "lmt", "bag-reptree", "bag-forest", "bag-c45", "adaboost-c45"]
DYNAMIC = ["ola", "knora-e", "knora-u", "meta-des"]
every = pytest.mark.parametrize("name", STATIC + DYNAMIC)
pytestmark = pytest.mark.filterwarnings("error")


def small(name, seed=0):
    return make_combiner(name, {"trees": 3} if name == "bag-forest" else {}, seed)


@every
def test_beats_every_member_and_survives_saving(name):
    test, gold = simulated(5000, seed=1)
    fitted = small(name).fit(*simulated(10_000))
    proba = fitted.probabilities(test)
    assert (proba.argmax(axis=1) == gold).mean() > (test.votes == gold[:, None]).mean(axis=0).max()
    assert proba.sum(axis=1) == pytest.approx(1)
    assert np.array_equal(small(name).restore(to_plain(fitted.state())).probabilities(test), proba)


@every
@pytest.mark.parametrize(
    ("tokens", "members", "types"), [(1, 3, 2), (4, 2, 1), (9, 3, 3), (200, 1, 3), (60, 12, 39)]
)
def test_any_size(name, tokens, members, types):
    fitted = small(name).fit(*simulated(tokens, members, types, noise=2))
    test, _ = simulated(100, members, types, seed=1, noise=2)
    proba = fitted.probabilities(test)
    assert proba.shape == (100, types + 1)
    assert proba.sum(axis=1) == pytest.approx(1)
    assert len(fitted.predict(test.select([])).tags) == 0


@every
def test_the_seed_decides(name):
    panel, gold = simulated(500, noise=2)
    first, again, other = (small(name, seed).fit(panel, gold).probabilities(panel) for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not (name.startswith("bag") and np.array_equal(first, other))


@pytest.mark.parametrize("name", STATIC)
def test_static_classifiers_can_give_a_label_that_no_member_gave(name):
    panel, _ = simulated(2000)
    gold = (panel.votes[:, 0] + 1) % len(panel.labels)
    assert (small(name).fit(panel, gold).probabilities(panel).argmax(axis=1) == gold).mean() > 0.93


@pytest.mark.parametrize(("name", "setting"), [("bag-c45", "iterations"), ("ola", "neighbours")])
def test_bad_settings(name, setting):
    with pytest.raises(DemError, match=setting):
        make_combiner(name, {setting: 0}).validate()


@every
def test_begin_and_inside_tags_come_through(name):
    tags = np.tile([0, 1, 2, 1, 0, 3, 4, 4, 0, 0], 40)
    offsets = np.arange(0, 401, 10)
    good, silent = (Prediction.from_tags(("LOC", "PERS"), chosen, offsets) for chosen in (tags, 0 * tags))
    panel = Panel.of({"silent": silent, "good": good}, (), io=False)
    assert np.array_equal(small(name).fit(panel, tags).predict(panel).tags, tags)
