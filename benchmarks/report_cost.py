"""What a run's report costs: CPU time to write it, its size, and time for Chromium to open and filter it.

python benchmarks/report_cost.py RUN [--tokens 250000 --systems 20]

The options repeat the run's sentences and ensembles up to that size.
"""

import argparse
import shutil
import tempfile
import time
from dataclasses import replace
from itertools import cycle, islice
from math import ceil
from pathlib import Path

from playwright.sync_api import sync_playwright

import dem
from dem.experiments.report.pages import write_run_report
from dem.experiments.runs.results import RunResults


def enlarged(run: RunResults, tokens: int, systems: int) -> RunResults:
    order = [*range(len(run.test))] * max(1, ceil(tokens / run.test.token_count))
    copies = islice(cycle(run.named("static", "dynamic")), max(0, systems - len(run.systems)))
    named = {**run.systems, **{f"{name}-{index}": run.systems[name] for index, name in enumerate(copies)}}
    return RunResults(
        run.test.with_sentences(run.test.sentences[index] for index in order),
        {name: replace(system, prediction=system.prediction.select(order)) for name, system in named.items()},
        run.held_out,
        run.info,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run")
    parser.add_argument("--tokens", type=int, default=0)
    parser.add_argument("--systems", type=int, default=0)
    arguments = parser.parse_args()
    run = enlarged(dem.open_run(arguments.run), arguments.tokens, arguments.systems)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        report, start = Path(folder, "report.html"), time.process_time()
        write_run_report(run, report)
        print(f"{run.test.token_count:,} tokens, {len(run.systems)} systems")
        print(f"written in {time.process_time() - start:.2f} s of CPU; {report.stat().st_size / 1e6:.1f} MB")
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})

        def busy() -> float:
            metrics = session.send("Performance.getMetrics")["metrics"]
            return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

        page.goto(report.as_uri())
        opening = busy()
        page.select_option("#system", index=0)
        print(f"the page's thread: {opening:.2f} s of CPU to open, {busy() - opening:.2f} s to change system")


if __name__ == "__main__":
    main()
