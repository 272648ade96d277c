"""Real `dem` processes, and a learner that lets a test act while it is training."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from dem.learners.svm import SvmLearner

ROOT = Path(__file__).parents[2]
DEM = [sys.executable, "-c", "from dem.cli import main; main()"]
GATED = "svm=tests.support.processes:GatedSvm"


@dataclass
class GatedSvm(SvmLearner):
    """Where GATE names a folder, it leaves its process id there and waits for a file named open."""

    def fit(self, corpus):
        if gate := os.environ.get("GATE"):
            with tempfile.TemporaryDirectory():
                Path(gate, f"{os.getpid()}.pid").touch()
                wait_for(Path(gate, "open").exists)
        return super().fit(corpus)


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)
    return result


def start(command, folder, **environment):
    """A process with its own working, data, cache and temporary folders."""
    (folder / "tmp").mkdir(parents=True, exist_ok=True)
    own = {
        "DEM_DATA": folder / "data",
        "DEM_CACHE": folder / "cache",
        "TMPDIR": folder / "tmp",
        "PYTHONPATH": ROOT,
    }
    variables = {**os.environ, **{name: str(value) for name, value in (own | environment).items()}}
    return subprocess.Popen(
        list(map(str, command)),
        cwd=folder,
        env=variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        start_new_session=True,
        # A test run that was started in the background ignores Ctrl-C, and its children would too.
        preexec_fn=lambda: [signal.signal(stop, signal.SIG_DFL) for stop in (signal.SIGINT, signal.SIGHUP)],
    )
