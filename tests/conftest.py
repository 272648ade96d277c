import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from dem.cli import cli

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")

_DATA = Path(os.environ["DEM_DATA"]).resolve() if os.environ.get("DEM_DATA") else None


@pytest.fixture(scope="session", autouse=True)
def _private_folders(tmp_path_factory):
    """Tests share one cache, and never touch the user's own folders."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DEM_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("DEM_DATA", str(_DATA or tmp_path_factory.mktemp("data")))
        patch.setenv("COLUMNS", "200")
        yield


@pytest.fixture(scope="session")
def data():
    """The folder of real corpora."""
    if _DATA is None or not (_DATA / "wnut17" / "submissions").is_dir():
        pytest.skip("DEM_DATA does not hold the real corpora")
    return _DATA


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Runs `dem` in a scratch folder. Fails on a traceback, and on an exit status other than the expected."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, fails=False, input=None):
        result = CliRunner().invoke(cli, list(map(str, arguments)), input=input, catch_exceptions=False)
        assert bool(result.exit_code) == fails, result.output
        return result

    return run


@pytest.fixture(scope="session")
def browser():
    """Headless Chromium, as a Playwright browser."""
    api = pytest.importorskip("playwright.sync_api")
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("Chromium is not installed")
    with api.sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        yield chromium
        chromium.close()
