"""How often C45Classifier and Weka's J48 give a held-out row the same class.

python -m benchmarks.c45_agreement [RUN]
"""

import argparse
import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks import weka
from benchmarks.run_tables import predictor_tables
from dem import C45Classifier

EXAMPLES = ["iris", "glass", "diabetes", "ionosphere", "credit-g", "segment-challenge"]
EXAMPLES += ["soybean", "vote", "labor"]  # these have missing values
FOLDS = 5


class Agreement(NamedTuple):
    rows: int
    same: int
    our_nodes: int
    j48_nodes: int

    def __str__(self) -> str:
        return f"{self.rows:>8,} {self.same / self.rows:>8.2%} {self.our_nodes:>10,} {self.j48_nodes:>10,}"


def compared(train: weka.Labelled, test: weka.Labelled, options: str = "", **settings: Any) -> Agreement:
    ours = C45Classifier(**settings).fit(train.table, train.classes)
    theirs = weka.classify(f"{weka.J48} {options}", train, test)
    same = int((ours.predict(test.table) == train.classes.categories[theirs.predicted]).sum())
    (size,) = re.findall(r"Size of the tree :\s+(\d+)", theirs.printout)
    return Agreement(len(test.table), same, ours.tree_.size, int(size))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", nargs="?", type=Path, help="a run folder, for its ensemble table")
    run = parser.parse_args().run
    print(f"{'table':<20} {'rows':>8} {'same':>8} {'our nodes':>10} {'J48 nodes':>10}")
    for name in EXAMPLES:
        data = weka.example(name)
        fold_of = np.random.default_rng(0).permutation(len(data.table)) % FOLDS
        folds = [compared(data[fold_of != fold], data[fold_of == fold]) for fold in range(FOLDS)]
        print(f"{name:<20} {Agreement(*np.sum(folds, axis=0))}", flush=True)
    if run:
        print(f"{'dem-paper':<20} {compared(*predictor_tables(run))}")


if __name__ == "__main__":
    main()
