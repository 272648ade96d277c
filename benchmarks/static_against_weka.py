"""The eight static baselines beside Weka's own, on the same table of a run's members' labels.

python -m benchmarks.static_against_weka RUN [NAME ...]
"""

import argparse
import subprocess
import time
from pathlib import Path

import numpy as np

from benchmarks import weka
from benchmarks.run_tables import Judged, train_and_test
from dem import Prediction
from dem.combiners.registry import make_combiner
from dem.learners.panel import Panel
from dem.learners.scores import tally

SCHEMES = {
    "nb": "weka.classifiers.bayes.NaiveBayes",
    "smo": "weka.classifiers.functions.SMO",
    "lmt": "weka.classifiers.trees.LMT",
    "bag-reptree": "weka.classifiers.meta.Bagging -W weka.classifiers.trees.REPTree",
    "bag-forest": "weka.classifiers.meta.Bagging -W weka.classifiers.trees.RandomForest",
    "bag-c45": f"weka.classifiers.meta.Bagging -W {weka.J48}",
    "c45": weka.J48,
    "adaboost-c45": f"weka.classifiers.meta.AdaBoostM1 -W {weka.J48}",
}
# Weka is too slow on a whole table with these, so both sides get about this many rows of it.
FEWER_ROWS = {"lmt": 50_000, "bag-forest": 50_000}
ALLOWED_GAP = 0.5


def token_f1(test: Judged, labels: np.ndarray) -> float:
    names = test.panel.labels
    predicted = Prediction.from_confidences(test.panel.offsets, names, np.eye(len(names))[labels], labels)
    return 100 * tally(test.truth, predicted, "token").f1


def compare(name: str, train: Judged, test: Judged, limit: float) -> bool:
    """Print one line, and say whether the two scores are close enough."""
    print(f"{name:<13} {len(train.gold):>8,}", end=" ", flush=True)
    combiner = make_combiner(name)
    start = time.process_time()
    combiner.fit(train.panel, train.gold)
    seconds = time.process_time() - start
    ours = combiner.probabilities(test.panel).argmax(axis=1)
    tables = train.labelled(Panel.label_table), test.labelled(Panel.label_table)
    try:
        theirs = weka.classify(SCHEMES[name], *tables, limit)
    except subprocess.TimeoutExpired:
        print(f"Weka had not finished after {limit:.0f} s")
        return False
    our_f1, their_f1 = token_f1(test, ours), token_f1(test, theirs.predicted)
    same = (ours == theirs.predicted).mean()
    print(
        f"{our_f1:>7.2f} {their_f1:>7.2f} {our_f1 - their_f1:>+6.2f} {same:>8.2%}",
        f"{seconds:>9.1f} {theirs.process_cpu_seconds:>10.1f}",
    )
    return abs(our_f1 - their_f1) <= ALLOWED_GAP


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("names", nargs="*", default=list(SCHEMES), help="of: " + ", ".join(SCHEMES))
    parser.add_argument("--rows", type=int, help="training rows for every scheme")
    parser.add_argument("--limit", type=float, default=600, help="seconds that Weka gets for each")
    arguments = parser.parse_args()
    train, test = train_and_test(arguments.run)
    print("ensemble          rows  our F1 Weka F1    gap     same our CPU s Weka CPU s")
    close = []
    for name in arguments.names:
        rows = arguments.rows or FEWER_ROWS.get(name, len(train.gold))
        close.append(compare(name, train.thinned(rows), test, arguments.limit))
    raise SystemExit(0 if all(close) else f"Not all are shown to be within {ALLOWED_GAP} F1 of Weka.")


if __name__ == "__main__":
    main()
