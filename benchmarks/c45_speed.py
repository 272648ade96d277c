"""The time that C45Classifier and Weka's J48 take to build a tree on a run's ensemble table.

python -m benchmarks.c45_speed RUN
"""

import argparse
import time
from pathlib import Path

from benchmarks import weka
from benchmarks.run_tables import predictor_tables
from dem import C45Classifier


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    train, test = predictor_tables(parser.parse_args().run)
    print("{:,} rows, {} attributes".format(*train.table.shape))

    # The first fit in a process also imports numba and loads, or compiles, the scan.
    for attempt in ("first fit", "second fit"):
        clock, cpu = time.perf_counter(), time.process_time()
        model = C45Classifier().fit(train.table, train.classes)
        clock, cpu = time.perf_counter() - clock, time.process_time() - cpu
        print(f"{attempt}: {clock:.2f} s by the clock, {cpu:.2f} s of CPU, {model.tree_.size:,} nodes")
    start = time.process_time()
    model.predict(train.table)
    print(f"prediction: {len(train.table) / (time.process_time() - start):,.0f} rows a second")

    j48 = weka.classify(weka.J48, train, test[:1])
    # On a busy machine the clock misleads. ZeroR builds nothing, so its CPU time is the overhead.
    overhead = weka.classify("weka.classifiers.rules.ZeroR", train, test[:1]).process_cpu_seconds
    j48_cpu = j48.process_cpu_seconds - overhead
    print(f"J48: {j48.build_seconds:.2f} s by the clock, {j48_cpu:.2f} s of CPU")
    print(f"faster than J48: {j48.build_seconds / clock:.1f}× by the clock, {j48_cpu / cpu:.1f}× by CPU")


if __name__ == "__main__":
    main()
