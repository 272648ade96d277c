"""`dem tag --scheduler` with one Dask worker and with two, on this machine, and what the client itself does.

python -m benchmarks.cluster_speed BOOKS MODEL
"""

import sys
from pathlib import Path

from distributed import LocalCluster

from benchmarks.timing import DEM, ONE_THREAD, cost_of, prose_of

BILLION = 1e9


def main() -> None:
    books, model = Path(sys.argv[1]), sys.argv[2]
    words = sum(len(text.split()) for text in prose_of(books))
    start = cost_of([*DEM, "tag", model, __file__], **ONE_THREAD).cpu_seconds
    costs = []
    for workers in (1, 2):
        options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None, "memory_limit": 0}
        with LocalCluster(n_workers=workers, **options) as cluster:
            cost = cost_of(
                [*DEM, "tag", model, books, "--scheduler", cluster.scheduler_address], **ONE_THREAD
            )
        costs.append(cost)
        share, times = cost.cpu_seconds / cost.seconds, costs[0].seconds / cost.seconds
        print(f"{workers} workers: {cost.seconds:.1f} s ({times:.2f}×); the client works {share:.0%} of it")
    client = (costs[0].cpu_seconds - start) / words * BILLION / 3600
    whole = (costs[0].seconds - start) / words * BILLION / 3600
    print(f"a billion words: {whole:.1f} hours with one worker, of which the client's part is {client:.1f}")


if __name__ == "__main__":
    main()
