"""Make the picture of a run's report: its scores and their plot, with none of the corpus's text.

python benchmarks/report_picture.py RUN [docs/report.png]
"""

import argparse
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

import dem
from dem.experiments.report.pages import write_run_report

WIDTH, MARGIN = 1180, 12


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run")
    parser.add_argument("picture", nargs="?", default=Path(__file__).parent.parent / "docs" / "report.png")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        report = Path(folder, "report.html")
        write_run_report(dem.open_run(arguments.run), report)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": WIDTH, "height": 800}, device_scale_factor=1.5)
        page.goto(report.as_uri())
        box = page.locator("#overview").bounding_box()
        clip = {"x": 0, "y": 0, "width": WIDTH, "height": box["y"] + box["height"] + MARGIN}
        page.screenshot(path=arguments.picture, clip=clip, full_page=True)
    print(f"Wrote {arguments.picture}")


if __name__ == "__main__":
    main()
