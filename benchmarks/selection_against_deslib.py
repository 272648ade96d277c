"""How often the dynamic selection methods and DESlib's give a token the same label.

python -m benchmarks.selection_against_deslib RUN
"""

import argparse
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from deslib.base import BaseDS
from deslib.dcs import OLA
from deslib.des import KNORAE, KNORAU, METADES
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import validate_data

from benchmarks.run_tables import train_and_test
from dem import Prediction
from dem.combiners.registry import make_combiner
from dem.learners.panel import Panel

RIVALS = {"ola": OLA, "knora-e": KNORAE, "knora-u": KNORAU, "meta-des": METADES}


class Member(ClassifierMixin, BaseEstimator):
    """A fitted classifier, to DESlib, that reads one member's answer from the row it is shown."""

    def __init__(self, index: int, labels: int) -> None:
        self.index, self.labels = index, labels
        self.classes_ = np.arange(labels)

    def fit(self, rows: np.ndarray, gold: np.ndarray) -> "Member":
        return self

    def predict_proba(self, rows: np.ndarray) -> np.ndarray:
        return rows[:, self.index * self.labels : (self.index + 1) * self.labels]

    def predict(self, rows: np.ndarray) -> np.ndarray:
        return self.predict_proba(rows).argmax(axis=1)


def deslib_labels(name: str, train: Panel, gold: np.ndarray, test: Panel) -> np.ndarray:
    pool = [Member(index, len(train.labels)) for index in range(len(train.members))]
    rival: Any = RIVALS[name](pool, n_jobs=1)
    # DESlib 0.3.7 calls a private method that scikit-learn has since removed.
    with patch.object(BaseDS, "_validate_data", validate_data, create=True):
        rival.fit(train.confidences.reshape(len(gold), -1), gold)
        return rival.predict(test.confidences.reshape(len(test.votes), -1))


def undecoded(panel: Panel) -> Panel:
    """DESlib takes a member's most confident label, which a sequence model need not have chosen."""
    members = {
        name: Prediction.from_confidences(panel.offsets, panel.labels, table, table.argmax(axis=1))
        for name, table in zip(panel.members, panel.confidences.swapaxes(0, 1), strict=True)
    }
    return Panel.of(members, panel.types, panel.io)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("--tokens", type=int, default=10_000, help="training tokens given to both sides")
    arguments = parser.parse_args()
    train, test = train_and_test(arguments.run)
    train = train.thinned(arguments.tokens)
    train, test = (side._replace(panel=undecoded(side.panel)) for side in (train, test))
    votes = test.panel.votes
    disputed = (votes != votes[:, :1]).any(axis=1)
    print(f"{len(train.gold):,} training tokens; the members differ on {disputed.sum():,} of {len(votes):,}")
    print(f"{'method':<10} {'same':>8} {'of disputed':>12}")
    for name in RIVALS:
        ours = make_combiner(name).fit(train.panel, train.gold).probabilities(test.panel).argmax(axis=1)
        same = ours == deslib_labels(name, train.panel, train.gold, test.panel)
        print(f"{name:<10} {same.mean():>8.2%} {same[disputed].mean():>12.2%}", flush=True)


if __name__ == "__main__":
    main()
