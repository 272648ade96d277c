"""`dem tag --scheduler` with one Dask worker and with two, on this machine, and what the client itself does.

python -m benchmarks.cluster_speed BOOKS MODEL [WORKERS...]
"""

import sys
import tempfile
import time
from pathlib import Path

from distributed import Client, LocalCluster

from benchmarks.timing import DEM, ONE_THREAD, Cost, cost_of


def tagging(model: str, books: Path, client: Client) -> tuple[Cost, float]:
    """With the CPU seconds of all the workers."""
    before = sum(client.run(time.process_time).values())
    cost = cost_of([*DEM, "tag", model, books, "--scheduler", client.scheduler.address], **ONE_THREAD)
    return cost, sum(client.run(time.process_time).values()) - before


def main() -> None:
    books, model = Path(sys.argv[1]), sys.argv[2]
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None, "memory_limit": 0}
    for workers in map(int, sys.argv[3:] or (1, 2)):
        with (
            tempfile.TemporaryDirectory() as folder,
            LocalCluster(n_workers=workers, **options) as cluster,
            Client(cluster) as client,
        ):
            (line := Path(folder) / "line.txt").write_text("قال زيد", encoding="utf-8")
            start, _ = tagging(model, line, client)
            cost, worked = tagging(model, books, client)
        each, own = worked / workers, cost.cpu_seconds - start.cpu_seconds
        print(f"{workers} workers: {cost.seconds:.1f} s, and {each:.1f} CPU seconds each")
        print(f"  the client: {start.cpu_seconds:.1f} CPU seconds to start, and then {own:.1f}")
        print(f"  beside a worker's time: {own / each:.1%}, or {cost.cpu_seconds / each:.1%} with its start")


if __name__ == "__main__":
    main()
