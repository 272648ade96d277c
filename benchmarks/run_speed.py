"""`dem run` beside a plain script, a rerun from the cache, and `dem --help`. Use an idle machine.

python -m benchmarks.run_speed
"""

import statistics
import sys
import tempfile

from benchmarks.timing import DEM, cost_of


def main() -> None:
    help_time, import_time = (
        statistics.median(cost_of(command).seconds for _ in range(5))
        for command in ([*DEM, "--help"], [sys.executable, "-c", "import sklearn"])
    )
    print(f"dem --help {help_time:.2f} s, import sklearn {import_time:.2f} s: {import_time / help_time:.1f}×")
    with tempfile.TemporaryDirectory() as folder:
        run = [*DEM, "run", "--train", "caner", "--test", "bedaya", "--pool", "classic"]
        cold = cost_of([*run, "--out", f"{folder}/cold"], DEM_CACHE=folder)
        warm = cost_of(
            [*run, "--out", f"{folder}/warm", "--ensembles", "nb,smo,bag-c45,mean"], DEM_CACHE=folder
        )
    print(f"cold run {cold.seconds:.1f} s by the clock, {cold.cpu_seconds:.1f} s of CPU")
    print(f"other ensembles {warm.seconds:.1f} s: {cold.seconds / warm.seconds:.1f}× faster")
    plain = cost_of([sys.executable, "-m", "benchmarks.plain_script", "caner", "bedaya"])
    print(f"plain script {plain.seconds:.1f} s: the cold run is {plain.seconds / cold.seconds:.1f}× faster")


if __name__ == "__main__":
    main()
