"""C4.5 and the ARFF writer, with real Weka on the other side."""

import numpy as np
import pandas as pd
import pytest

from benchmarks import weka
from benchmarks.c45_agreement import EXAMPLES, compared
from dem.refitting.arff import arff_text

needs_weka = pytest.mark.skipif(not weka.INSTALLED, reason="Weka is not installed")


def split(name):
    data = weka.example(name)
    held_out = np.random.default_rng(0).permutation(len(data.table)) % 3 == 0
    return data[~held_out], data[held_out]


@needs_weka
@pytest.mark.parametrize("name", EXAMPLES)
def test_agrees_with_j48(name):
    result = compared(*split(name))
    assert result.same == result.rows
    assert result.our_nodes == result.j48_nodes


@needs_weka
@pytest.mark.parametrize(
    ("options", "settings"),
    [
        ("-U", {"prune": False}),
        ("-S", {"subtree_raising": False}),
        ("-C 0.1 -M 5", {"confidence": 0.1, "min_cases": 5}),
    ],
)
def test_settings_are_j48s(options, settings):
    result = compared(*split("credit-g"), options, **settings)
    assert result.same == result.rows
    assert result.our_nodes == result.j48_nodes


@needs_weka
def test_weka_reads_any_label():
    names = [
        "?",
        "it's",
        'a "b"',
        "a,b",
        "{x}",
        "50%",
        "back\\",
        "\\n",
        "\n",
        "a\tb\r",
        " ",
        "",
        "شخص",
        "\U0001ee00",
    ]
    labels = pd.Categorical(names * 5, names)
    data = weka.Labelled(pd.DataFrame({"class": labels, "% 'odd', name": np.nan}), labels)
    assert list(weka.classify(weka.J48, data, data).predicted) == list(labels.codes)


def test_arff_text():
    table = pd.DataFrame(
        {"crf": pd.Categorical(["O", None], ["O", "PERS"]), "MCT": [0.5, np.nan], "n": [3, 4]}
    )
    assert arff_text(table, ["O", "it's"]).splitlines() == [
        "@relation 'dem'",
        "",
        "@attribute 'crf' {'O','PERS'}",
        "@attribute 'MCT' numeric",
        "@attribute 'n' numeric",
        "@attribute 'class' {'O','it\\'s'}",
        "",
        "@data",
        "'O',0.5,3,'O'",
        "?,?,4,'it\\'s'",
    ]
