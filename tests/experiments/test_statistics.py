import numpy as np
import pytest
from scipy import stats

from dem.experiments.analysis.statistics import (
    corrected_t,
    holm,
    paired_bootstrap,
    pearson,
    percentile_interval,
    resampled_f1,
)
from dem.learners.scores import ratios


def two_systems(random, recalls, sentences=150):
    """Counts for one run. Sentences differ in difficulty, which the systems share."""
    gold, difficulty = random.poisson(3, sentences), random.uniform(-0.2, 0.2, sentences)
    columns = []
    for recall in recalls:
        correct = random.binomial(gold, recall + difficulty)
        columns.append(np.column_stack([correct, correct + random.poisson(0.4, sentences), gold]))
    return np.stack(columns, axis=1)[None]


def bootstrap_test(counts, seed=0):
    f1, resampled = ratios(counts[0].sum(axis=0))[2], resampled_f1(counts, 400, seed)
    differing = (counts[0, :, 0] != counts[0, :, 1]).any(axis=1).sum()
    return paired_bootstrap(f1[0] - f1[1], resampled[:, 0] - resampled[:, 1], int(differing))


def test_equal_systems_are_told_apart_at_the_nominal_rate():
    random = np.random.default_rng(0)
    found = [bootstrap_test(two_systems(random, (0.7, 0.7)), seed) for seed in range(1000)]
    assert 0.03 < np.mean([one.p < 0.05 for one in found]) < 0.07
    assert 0.17 < np.mean([one.p < 0.2 for one in found]) < 0.23
    assert 0.925 < np.mean([one.low <= 0 <= one.high for one in found]) < 0.97


def test_a_real_difference_is_found():
    random = np.random.default_rng(0)
    assert np.mean([bootstrap_test(two_systems(random, (0.78, 0.62))).p < 0.05 for _ in range(50)]) > 0.9


def test_one_sentence_proves_nothing():
    assert bootstrap_test(np.array([[[[5, 5, 5], [0, 5, 5]]]])).p == 1


def test_intervals_match_scipy():
    counts = two_systems(np.random.default_rng(0), (0.7,))
    found = percentile_interval(0, resampled_f1(counts)[:, 0])
    expected = stats.bootstrap(
        counts[0, :, 0].T,
        lambda correct, predicted, gold, axis: 2 * correct.sum(axis) / (predicted + gold).sum(axis),
        paired=True,
        method="percentile",
        random_state=0,
    ).confidence_interval
    assert (found.low, found.high) == pytest.approx(tuple(expected), abs=0.002)


def test_the_spread_between_seeds_widens_an_interval():
    random = np.random.default_rng(0)
    runs = [two_systems(random, (recall,), 2000) for recall in (0.5, 0.6, 0.7)]
    assert resampled_f1(np.concatenate(runs), 500).std() > 3 * resampled_f1(runs[1], 500).std()


def test_the_corrected_t_test_shrinks_the_paired_statistic():
    differences = np.random.default_rng(0).normal(0.01, 0.02, 30)
    plain = stats.ttest_1samp(differences, 0)
    assert corrected_t(differences, 0).p == pytest.approx(plain.pvalue)
    assert corrected_t(differences, 0)[1:3] == pytest.approx(tuple(plain.confidence_interval()))
    shrunk = plain.statistic / np.sqrt(1 + 30 / 9)
    assert corrected_t(differences, 1 / 9).p == pytest.approx(2 * stats.t.sf(abs(shrunk), 29))
    assert corrected_t([0, 0, 0], 0.5).p == 1
    assert corrected_t([0.1], 0.5).p is None


def test_holm():
    assert holm([0.04, 0.005, 0.03, 0.01, 0.9]) == pytest.approx([0.09, 0.025, 0.09, 0.04, 0.9])
    assert holm([]) == []


@pytest.mark.parametrize("size", [2, 3, 20, 500])
def test_pearson_matches_scipy(size):
    x, noise = np.random.default_rng(size).normal(size=(2, size))
    assert pearson(x, x + 3 * noise)[:2] == pytest.approx(tuple(stats.pearsonr(x, x + 3 * noise)))


def test_a_constant_has_no_correlation_even_with_rounding_noise():
    noisy = np.array([1, 1 - 6e-8, 1, 1 + 1e-7], dtype=np.float32)
    assert pearson(noisy, np.arange(4)) == (None, None, 4)
    assert pearson(np.zeros(0), np.zeros(0)) == (None, None, 0)
