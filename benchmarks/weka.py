"""Weka, called as a black box: the reference for C4.5 and the static ensembles."""

import os
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.io import arff

from dem.refitting.arff import arff_chunks

JAR = Path("/usr/share/java/weka.jar")
EXAMPLES = Path("/usr/share/doc/weka/examples")
INSTALLED = JAR.exists() and shutil.which("java") is not None
J48 = "weka.classifiers.trees.J48"


@dataclass(frozen=True)
class Labelled:
    """A table and the class of each of its rows."""

    table: pd.DataFrame
    classes: pd.Categorical

    def __getitem__(self, rows: np.ndarray | slice) -> "Labelled":
        return Labelled(self.table.iloc[rows], self.classes[rows])


@dataclass(frozen=True)
class Outcome:
    """What a Weka classifier did. `predicted` holds positions among the classes."""

    predicted: np.ndarray
    build_seconds: float  # by the clock, as Weka reports it
    process_cpu_seconds: float  # of the whole training command, reading and scoring included
    printout: str


def example(name: str) -> Labelled:
    """One of the data sets that come with Weka."""
    # SciPy's reader keeps the spaces that some of these files have after commas.
    listing = _java("weka.filters.AllFilter", "-i", EXAMPLES / f"{name}.arff")
    with tempfile.TemporaryFile("w+", encoding="utf-8") as file:
        file.write(listing.replace("'", '"'))
        file.seek(0)
        rows, header = arff.loadarff(file)
    table = pd.DataFrame(rows)
    for column in table.columns:
        kind, categories = header[column]
        if kind == "nominal":
            labels = table[column].str.decode("ascii")
            table[column] = pd.Categorical(labels.where(labels != "?"), categories)
    return Labelled(table.iloc[:, :-1], pd.Categorical(table.iloc[:, -1]))


def classify(scheme: str, train: Labelled, test: Labelled, limit: float | None = None) -> Outcome:
    """Train `scheme` (a class name and its options) and predict; TimeoutExpired past `limit` s."""
    name, *options = scheme.split()
    with tempfile.TemporaryDirectory() as folder:
        training, one_row, testing = (
            _written(data, Path(folder, f"{index}.arff"))
            for index, data in enumerate([train, test[:1], test])
        )
        model = Path(folder, "model")
        # Without a test file Weka would cross-validate.
        files = ("-t", training, "-T", one_row, "-d", model)
        start = os.times().children_user
        printout = _java(name, *files, *options, limit=limit)
        cpu_seconds = os.times().children_user - start
        listing = _java(name, "-l", model, "-T", testing, "-p", "0")
    predicted = re.findall(r"^ *\d+ +\d+:.*? (\d+):", listing, re.MULTILINE)
    seconds = re.search(r"Time taken to build model: ([\d.]+)", printout)
    if seconds is None or len(predicted) != len(test.table):
        raise RuntimeError(f"Weka did not classify every row:\n{printout[:500]}{listing[:500]}")
    return Outcome(np.array(predicted, dtype=int) - 1, float(seconds[1]), cpu_seconds, printout)


def _written(data: Labelled, path: Path) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(arff_chunks(data.table, data.classes))
    return path


def _java(*arguments: str | Path, limit: float | None = None) -> str:
    # A roomy heap from the start, so that Weka is not timed on growing it.
    settings = ["-Xms3g", "-Xmx6g", "-XX:+UseSerialGC", "-Dfile.encoding=UTF-8", "-Duser.language=en"]
    done = subprocess.run(
        ["java", *settings, "-cp", JAR, *arguments],
        capture_output=True,
        encoding="utf-8",
        timeout=limit,
    )
    if done.returncode or not done.stdout.strip():
        raise RuntimeError(f"Weka failed:\n{done.stderr[:1000]}")
    return done.stdout
