"""Training time at ten times the data, and the memory that tagging ten million words on one line takes.

python -m benchmarks.growth BOOKS
"""

import os
import sys
import tempfile
import time
from pathlib import Path

import dem
from benchmarks.timing import DEM, ONE_THREAD, cost_of
from dem.tagging.sources import find_sources

WORDS = 10_000_000


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["DEM_CACHE"] = folder
        dem.train("sample", pool="classic")  # so that imports count for neither size
        seconds = []
        for corpus in (dem.load_corpus("caner[:10%]"), dem.load_corpus("caner")):
            start = time.process_time()
            model = dem.train(corpus, pool="classic", jobs=1)
            seconds.append(time.process_time() - start)
            print(f"training on {corpus.token_count:,} tokens: {seconds[-1]:.1f} s of CPU")
        print(f"ten times the data takes {seconds[1] / seconds[0]:.1f}× as long")

        model.save(Path(folder, "model.dem"))
        sources = find_sources([sys.argv[1]], None, "utf-8")
        words = [word for source in sources for p in source.passages(model) for word in p.prose.split()]
        with Path(folder, "line.txt").open("w", encoding="utf-8") as line:
            for start in range(0, WORDS, len(words)):
                line.write(" ".join(words[: WORDS - start]) + " ")
        tag = [*DEM, "tag", Path(folder, "model.dem"), Path(folder, "line.txt"), "--jobs", 1]
        cost = cost_of(tag, **ONE_THREAD)
        print(
            f"tagging {WORDS:,} words: {cost.cpu_seconds:.0f} s of CPU, at most {cost.peak_megabytes:.0f} MB"
        )


if __name__ == "__main__":
    main()
