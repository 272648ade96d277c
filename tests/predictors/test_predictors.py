import numpy as np
import pytest

import dem
from dem.predictors.registry import PAPER_PREDICTORS, find_predictors

CLASSES = ["PERS", "LOC", "ORG", "O"]
SHERLOCK = [dem.Sentence(("Sherlock", "Holmes", "lives", "on", "Baker", "Street"))]


def measured(name, prediction, divided=False):
    (predictor,) = find_predictors([name], ["LOC", "ORG", "PERS"])
    return predictor.values(prediction, divided).tolist()


def confident(rows):
    return dem.Prediction.from_confidences(SHERLOCK, CLASSES, rows)


def tagged(*spans):
    return dem.Prediction.from_spans([dem.Sentence(SHERLOCK[0].tokens, tuple(dem.Span(*s) for s in spans))])


def test_table_1_token_predictors():
    prediction = confident([[0.9, 0.7, 0.8, 0.3]] * 6)
    assert measured("MCT", prediction) == pytest.approx([0.9] * 6)
    assert measured("DCT", prediction) == pytest.approx([0.1] * 6, abs=1e-6)


def test_table_1_dcs():
    prediction = confident([[0.9, 0.7, 0.5, 0.3]] * 6)
    assert measured("DCS", prediction) == pytest.approx([6 * (0.9 - 0.7)])
    assert measured("DCS", prediction, divided=True) == pytest.approx([0.2])


def test_table_1_bd_prefers_the_tagger_that_is_sure_of_more_tokens():
    def sure_of(count):
        return confident([[1, 0, 0, 0]] * count + [[0.6, 0, 0, 0.4]] * (5 - count) + [[0.3, 0.2, 0.2, 0.2]])

    assert measured("BD", sure_of(2)) == pytest.approx([3 * 0.4 + 0.3])
    assert measured("BD", sure_of(3)) == pytest.approx([2 * 0.4 + 0.3])


def test_table_1_counts():
    prediction = tagged((0, 2, "PERS"))
    assert [measured(name, prediction) for name in ("SNN", "SNP", "SNO", "SNL")] == [[2], [2], [0], [0]]
    assert measured("SNN", prediction, divided=True) == pytest.approx([2 / 6])


def test_table_1_sld():
    assert measured("SLD", tagged((0, 2, "PERS"), (4, 5, "LOC"))) == pytest.approx([2 / 3])
    assert measured("SLD", tagged()) == [0]


def test_begin_and_inside_of_one_type_are_summed():
    prediction = dem.Prediction.from_confidences(SHERLOCK, ["O", "B-LOC", "I-LOC"], [[0.4, 0.3, 0.3]] * 6)
    assert measured("MCT", prediction) == pytest.approx([0.6] * 6)


def test_there_is_one_count_for_each_type_of_any_task():
    names = [predictor.name for predictor in find_predictors(PAPER_PREDICTORS, ["DNA", "period", "person"])]
    assert names == ["MCT", "DCT", "BD", "DCS", "SNN", "SN-DNA", "SN-period", "SNP", "SLD"]


def test_sentences_are_kept_apart_even_when_one_is_empty():
    sentences = [dem.Sentence(("a",), (dem.Span(0, 1, "LOC"),)), dem.Sentence(()), dem.Sentence(("b", "c"))]
    (snn,) = find_predictors(["SNN"], ["LOC"])
    prediction = dem.Prediction.from_spans(sentences)
    assert snn.values(prediction, divided=True).tolist() == [1, 0, 0]
    assert np.array_equal(snn.token_values(prediction), [1, 0, 0])
