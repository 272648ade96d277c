"""The data behind a run page's interactive parts: calibration, confusion, trees and the error browser."""

from collections import Counter
from typing import Any

import numpy as np

from dem.corpora.direction import direction_of
from dem.corpora.model import OUTSIDE
from dem.experiments.runs.results import RunResults
from dem.learners.prediction import Prediction, align
from dem.learners.scores import confusion

_BINS = 10
_DIRECTION_SAMPLE = 2000  # tokens


def reliability(prediction: Prediction, gold: Prediction) -> list[tuple[float, float, int]]:
    """For each tenth of confidence: its mean, the share right, and the count, of tokens put in an entity."""
    found = np.flatnonzero(prediction.classes)
    classes = prediction.classes[found]
    confidence = np.clip(prediction.class_confidences[found, classes], 0, 1)
    bins = np.minimum((confidence * _BINS).astype(int), _BINS - 1)
    sums = [
        np.bincount(bins, weights, _BINS) for weights in (confidence, classes == gold.classes[found], None)
    ]
    return [
        (round(total / n, 4), round(right / n, 4), int(n)) for total, right, n in zip(*sums, strict=True) if n
    ]


def _packed_entities(prediction: Prediction, io: bool) -> list[int]:
    """Three small numbers an entity: its distance from the last one's start, its length and its class."""
    starts, ends = (prediction.as_io() if io else prediction).entities
    return (
        np.column_stack([np.diff(starts, prepend=0), ends - starts, prediction.classes[starts]])
        .ravel()
        .tolist()
    )


def details(run: RunResults, first: str) -> dict[str, Any]:
    """`first` is the system that the page opens with."""
    gold, *predictions = align([run.gold, *(system.prediction for system in run.systems.values())])
    tokens = [token for sentence in run.test for token in sentence.tokens]
    vocabulary = {word: index for index, (word, _) in enumerate(Counter(tokens).most_common())}
    systems = [
        {
            "name": name,
            "kind": system.kind,
            "entities": _packed_entities(prediction, run.test.io),
            "reliability": reliability(prediction, gold),
            "confusion": confusion(gold, prediction).tolist(),
            "tree": system.description,
        }
        for (name, system), prediction in zip(run.systems.items(), predictions, strict=True)
    ]
    return {
        "first": first,
        "direction": direction_of("".join(tokens[:: 1 + len(tokens) // _DIRECTION_SAMPLE])),
        "classes": [OUTSIDE, *gold.types],
        "vocabulary": list(vocabulary),
        "tokens": [vocabulary[token] for token in tokens],
        "lengths": gold.lengths.tolist(),
        "lines": [sentence.lines[0] if sentence.lines else 0 for sentence in run.test],
        "gold": _packed_entities(gold, run.test.io),
        "systems": systems,
    }
