import numpy as np
import pytest
from scipy import stats

from dem.corpora.model import Sentence
from dem.experiments.analysis.resampling import Units, estimate, paired_test, resampled_f1
from dem.experiments.analysis.statistics import corrected_t, holm, pearson

SENTENCES = 480


def units_of(sources):
    return Units.of([Sentence(("word",), source=str(source)) for source in sources])


UNMARKED = units_of([""] * SENTENCES)


def documents(random, count):
    """Each sentence's document. The longest is up to three times the shortest."""
    ends = np.cumsum(random.uniform(0.5, 1.5, count))
    return np.searchsorted(ends / ends[-1], (np.arange(SENTENCES) + 0.5) / SENTENCES)


def two_systems(random, recalls, document_of=0, luck=0.0):
    """Counts for one run. The systems share each sentence's difficulty, but not their luck in a document."""
    gold, difficulty = random.poisson(2, SENTENCES), random.uniform(-0.1, 0.1, SENTENCES)
    columns = []
    for recall in recalls:
        chance = recall + difficulty + random.uniform(-luck, luck, SENTENCES)[document_of]
        correct = random.binomial(gold, chance)
        columns.append(np.column_stack([correct, correct + random.poisson(0.4, SENTENCES), gold]))
    return np.stack(columns, axis=1)[None]


def bootstrap_test(counts, units):
    first, second = resampled_f1(counts, units, 300)
    differing = (counts[0, :, 0] != counts[0, :, 1]).any(axis=1).sum()
    return paired_test(first.less(second), units, int(differing))


def share_significant(recalls, count, luck, marked, trials):
    random, significant = np.random.default_rng(0), 0
    for _ in range(trials):
        document_of = documents(random, count)
        units = Units(UNMARKED.lengths, document_of, are_documents=True) if marked else UNMARKED
        found = bootstrap_test(two_systems(random, recalls, document_of, luck), units)
        assert (found.p < 0.05) == (not found.low <= 0 <= found.high)
        significant += found.p < 0.05
    return significant / trials


@pytest.mark.parametrize("marked", [True, False])
@pytest.mark.parametrize(("count", "luck"), [(12, 0), (12, 0.25), (40, 0.25)])
def test_equal_systems_are_told_apart_at_the_nominal_rate(count, luck, marked):
    assert 0.02 < share_significant((0.6, 0.6), count, luck, marked, 800) < 0.07


def test_redrawing_sentences_would_not_do_for_such_systems():
    random, alone = np.random.default_rng(0), Units(UNMARKED.lengths, np.arange(SENTENCES), True)
    found = [
        bootstrap_test(two_systems(random, (0.6, 0.6), documents(random, 12), 0.25), alone) for _ in range(50)
    ]
    assert np.mean([one.p < 0.05 for one in found]) > 0.3


@pytest.mark.parametrize("marked", [True, False])
def test_a_real_difference_is_found(marked):
    assert share_significant((0.65, 0.56), 12, 0, marked, 100) > 0.85
    assert share_significant((0.65, 0.45), 40, 0.25, marked, 100) > 0.85


def test_files_are_the_units_where_there_are_enough_of_a_size():
    assert str(units_of(np.repeat(range(12), 5))) == "12 documents"
    for sizes in ([30, 30], [100, *[1] * 11], [1] * 500):
        assert str(units_of(np.repeat(range(len(sizes)), sizes))) == "20 blocks of sentences"


@pytest.mark.parametrize("sentences", [1, 3])
def test_a_few_sentences_prove_nothing(sentences):
    counts = np.array([[[[5, 5, 5], [0, 5, 5]]] * sentences])
    assert bootstrap_test(counts, units_of([""] * sentences)).p == 2 ** (1 - sentences)


def test_the_standard_error_matches_scipys():
    counts = two_systems(np.random.default_rng(0), (0.7,))
    [found] = resampled_f1(counts, UNMARKED)
    expected = stats.bootstrap(
        counts[0, :, 0].reshape(20, -1, 3).sum(axis=1).T,
        lambda correct, predicted, gold, axis: 2 * correct.sum(axis) / (predicted + gold).sum(axis),
        paired=True,
        method="percentile",
        random_state=0,
    )
    assert found.redrawn.std() == pytest.approx(expected.standard_error, rel=0.03)


def test_the_spread_between_seeds_widens_an_interval():
    random = np.random.default_rng(0)
    runs = [two_systems(random, (recall,)) for recall in (0.4, 0.6, 0.8)]
    of_all, of_one = (
        estimate(resampled_f1(c, UNMARKED)[0], UNMARKED) for c in (np.concatenate(runs), runs[1])
    )
    assert of_all.high - of_all.low > 3 * (of_one.high - of_one.low)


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
