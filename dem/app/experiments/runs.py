"""The runs in the folder, wherever they were started, and the job that makes one."""

import json
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import dem
from dem.app.experiments import comparisons
from dem.app.folder import Folder
from dem.app.models import RUN_FOLDERS, is_shown
from dem.corpora.errors import DemError, require_known

if TYPE_CHECKING:
    from dem.app.worker import Work

RESULTS, STORED = "results.json", "run.zip"
FILES = ("report.html", "predictions.tsv", RESULTS, "model.dem")


class ListedRun(NamedTuple):
    name: str  # its folder's path from the app's
    made: float
    train: list[str]
    test: str
    level: str
    best: str
    f1: float
    record: Mapping[str, Any]  # empty if it can't be read

    @property
    def title(self) -> str:
        return self.name.removeprefix("runs/")


def _folders(folder: Folder) -> dict[str, Path]:
    stored = {path for place in RUN_FOLDERS for path in folder.root.glob(f"{place}/{STORED}")}
    whole = [path for path in stored if is_shown(folder, path) and is_shown(folder, path.with_name(RESULTS))]
    return {folder.relative(path.parent): path.parent for path in whole}


def listed(folder: Folder) -> list[ListedRun]:
    """The newest first."""
    return sorted((_read(*pair) for pair in _folders(folder).items()), key=lambda run: -run.made)


def find(folder: Folder, name: str) -> ListedRun:
    folders = _folders(folder)
    require_known("run in this folder", [name], folders)
    return _read(name, folders[name])


def _read(name: str, path: Path) -> ListedRun:
    made = (path / RESULTS).stat().st_mtime
    try:
        record = json.loads((path / RESULTS).read_bytes())
        level, data = record["headline"], record["data"]
        f1 = {
            key: float(own[level]["f1"]) for key, own in record["scores"].items() if own["kind"] != "oracle"
        }
        best, train = max(f1, key=f1.__getitem__), [part["name"] for part in data["train"]]
        return ListedRun(name, made, train, data["test"]["name"], level, best, f1[best], record)
    except (ValueError, KeyError, TypeError, AttributeError):
        return ListedRun(name, made, train=[], test="", level="", best="", f1=0, record={})


def command_of(run: ListedRun) -> tuple[str, bool]:
    """The command that repeats it, and whether the run itself recorded that. It is empty if there is none."""
    from dem.api.command import COMMAND, command_words

    try:
        if COMMAND in run.record:
            return shlex.join(run.record[COMMAND]), True
        return shlex.join(command_words("run" if run.train else "combine", _keywords_in(run.record))), False
    except (DemError, KeyError, TypeError, AttributeError):
        return "", False


def _keywords_in(record: Mapping[str, Any]) -> dict[str, Any]:
    """For the runs of earlier releases and of experiments. An unknown learner raises DemError."""
    data, recorded = record["data"], record["settings"]
    keywords: dict[str, Any] = {
        "ensembles": list(recorded["ensembles"]),
        "mapping": recorded["map"],
        "folds": recorded["folds"],
        "seed": recorded["seed"],
    }
    settings = {
        name: _changed("ensemble", name, own, recorded["seed"]) for name, own in recorded["ensembles"].items()
    }
    if not data["train"]:
        files = {name: one["settings"]["file"] for name, one in recorded["learners"].items()}
        return {"gold": data["test"]["name"], **keywords, "settings": settings, "files": files}
    learners = []
    for name, one in recorded["learners"].items():
        if not name.endswith("@adapt"):  # adapting adds these itself
            learners.append(name if name.partition("@")[0] == one["kind"] else f"{name}={one['kind']}")
            settings[name] = _changed("learner", one["kind"], one["settings"], recorded["seed"])
    return {
        "train": [part["name"] for part in data["train"]],
        "test": [part["name"] for part in data.get("tests") or [data["test"]]],
        **{role: data[role]["name"] for role in ("dev", "adapt") if data.get(role)},
        "learners": learners,
        **keywords,
        "settings": settings,
    }


def _changed(kind: str, name: str, settings: Mapping[str, Any], seed: int) -> dict[str, Any]:
    """The settings that differ from today's defaults."""
    from dem.app.experiments.choices import parameters_of

    changed = {}
    for key, parameter in parameters_of(kind, name).items():
        default = seed if key == "seed" else parameter.default
        if key in settings and settings[key] != (list(default) if isinstance(default, tuple) else default):
            changed[key] = settings[key]
    return changed


def make_run(work: "Work", name: str, keywords: dict[str, Any]) -> None:
    work.progress("Reading the corpora")
    run = dem.run(**keywords, progress=work.progress)
    work.progress("Writing the report")
    run.save(work.folder.inside(name))
    comparisons.compare_runs(work, [name], {})
