"""Simulated members for the tests of combiners."""

import numpy as np
from scipy.special import softmax

from dem.learners.panel import Panel
from dem.learners.prediction import Prediction


def simulated(tokens, members=4, types=3, seed=0, noise=1.0):
    """An IO panel and its gold labels. Members err partly together, and later ones more."""
    random = np.random.default_rng(seed)
    labels = ["O", *(f"T{index:02}" for index in range(types))]
    frequency = np.append(3.0 * (1 / np.arange(1, types + 1)).sum(), 1 / np.arange(1, types + 1))
    gold = random.choice(len(labels), tokens, p=frequency / frequency.sum())
    offsets = np.append(np.arange(0, tokens, 10), tokens)
    shape = (tokens, len(labels))
    evidence = 4 * np.eye(len(labels))[gold] + np.log(frequency) + noise * random.normal(size=shape)
    predictions = {
        f"m{index}": Prediction.from_confidences(
            offsets,
            labels,
            softmax(2 * (evidence + noise * (0.6 + 0.2 * index) * random.normal(size=shape)), axis=1),
        )
        for index in range(members)
    }
    return Panel.of(predictions, labels[1:], io=True), gold
