"""How soon `dem app` shows a page and a correction, in Chromium, with large books open.

python -m benchmarks.app_speed FOLDER [BOOK...]

The books are added to the app's FOLDER, so a second run needs none. The corrections are undone again.
"""

import argparse
import random
import shutil
import statistics
import subprocess
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil
from playwright.sync_api import Page, sync_playwright

from benchmarks.timing import DEM
from dem.app.books import snapshot
from dem.app.folder import Folder

TIMES = 10
# From the start of loading, or from a key's going down, until the frame that shows the result has been drawn.
_DRAWN = "new Promise(done => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"
_TIME_A_KEY = f"""() => {{
    let pressed;
    addEventListener("keydown", event => pressed = event.timeStamp, {{once: true, capture: true}});
    const shown = new Promise(done => document.addEventListener("shown", done, {{once: true}}));
    window.taken = shown.then(() => {_DRAWN}).then(now => now - pressed);
}}"""


class Timing(NamedTuple):
    seconds: float
    cpu_seconds: float  # of the app and the browser together, which other work on the machine hardly changes


def cpu_seconds() -> float:
    """Without Playwright's own process and the app's jobs."""
    total = 0.0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if {"run-driver", "dem.app.worker"}.isdisjoint(process.cmdline()):
                total += sum(process.cpu_times()[:2])
    return total


def load(page: Page, address: str, selector: str = "h1") -> Timing:
    before = cpu_seconds()
    page.goto(address)
    page.wait_for_selector(selector, state="attached")
    timing = Timing(page.evaluate(_DRAWN) / 1000, cpu_seconds() - before)
    page.wait_for_load_state("networkidle")
    return timing


def press(page: Page, key: str) -> Timing:
    page.evaluate(_TIME_A_KEY)
    before = cpu_seconds()
    page.keyboard.press(key)
    return Timing(page.evaluate("taken") / 1000, cpu_seconds() - before)


def wait_for_index(page: Page, app: str) -> float:
    started = time.perf_counter()
    page.goto(f"{app}books/teach")
    page.wait_for_selector("#status[data-state=current]", state="attached", timeout=0)
    return time.perf_counter() - started


def timings(page: Page, app: str, shown: snapshot.Snapshot) -> Iterator[tuple[str, list[Timing]]]:
    names = shown.all("SELECT book, start FROM mentions WHERE label = 'LOC'")
    some = random.Random(0).sample(names, TIMES)
    at = f"{app}books/{{book}}/?at={{start}}".format_map
    yield "a part of a book", [load(page, at(one), ".selected") for one in some]

    [entry] = shown.all("SELECT * FROM entries WHERE label = 'LOC' ORDER BY count DESC LIMIT 1")
    [commonest] = shown.mentions_of(entry["key"], 1)
    for title, path, selector in [
        ("the commonest place's page", "{book}/name/{start}".format_map(commonest), "h1"),
        ("the index", "index", ".entry"),
        ("the map", "map", "h1"),
        ("the biographies", "biographies?sort=died", "h1"),
    ]:
        yield title, [load(page, f"{app}books/{path}", selector) for _ in range(3)]

    corrections, undos, for_all = [], [], []
    for one in some:
        load(page, at(one), ".selected")
        corrections.append(press(page, "2"))
        undos.append(press(page, "z"))
    yield "a correction", corrections
    yield "undoing it", undos
    for _ in range(3):
        load(page, at(commonest), ".selected")
        page.keyboard.press("l")
        for_all.append(press(page, "2"))
        press(page, "z")
    yield f"correcting all {entry['count']:,} mentions of a name", for_all


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("books", type=Path, nargs="*")
    arguments = parser.parse_args()
    command = [*DEM, "app", str(arguments.folder), "--no-browser"]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server,
        sync_playwright() as playwright,
    ):
        try:
            app = next(line.strip() for line in server.stdout if line.startswith("http"))
            page = playwright.chromium.launch(
                executable_path=shutil.which("chromium"), args=["--disable-gpu"]
            ).new_page()
            if arguments.books:
                page.goto(app)
                page.set_input_files("input[name=files]", arguments.books)
                page.wait_for_selector(".job")
                page.wait_for_selector(".job[data-state=running]", state="detached", timeout=0)
            wait_for_index(page, app)
            with snapshot.latest(Folder(arguments.folder.resolve())) as shown:
                words = sum(book["words"] for book in shown.books().values())
                print(f"{words:,} words, {shown.count('mentions'):,} mentions\n")
                print("| seconds until it is shown | median | slowest | CPU |\n|---|--:|--:|--:|")
                for title, own in timings(page, app, shown):
                    seconds, cpu = zip(*own, strict=True)
                    figures = statistics.median(seconds), max(seconds), statistics.median(cpu)
                    print(f"| {title} | {' | '.join(f'{one:.2f}' for one in figures)} |", flush=True)
            print(f"\nThe index was up to date {wait_for_index(page, app):.0f} s after the last correction.")
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
