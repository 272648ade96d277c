"""What `dem.compare` says of some runs, kept until one of them changes."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

import dem
from dem.app.folder import Folder
from dem.corpora.files import atomic
from dem.corpora.guard import stamp

if TYPE_CHECKING:
    from dem.app.worker import Work

FORMATS = {"csv": ("CSV", ".csv"), "markdown": ("Markdown", ".md"), "latex": ("LaTeX", ".tex")}


def _path(folder: Folder, names: Sequence[str], options: Mapping[str, Any]) -> Path:
    stamps = [stamp(folder.inside(name)) for name in names]
    key = json.dumps([names, stamps, options, version("dem-ner")], sort_keys=True)
    return folder.inside(folder.own / "comparisons" / f"{hashlib.sha256(key.encode()).hexdigest()}.json")


def stored(folder: Folder, names: Sequence[str], options: Mapping[str, Any]) -> dict[str, Any] | None:
    try:
        return json.loads(_path(folder, names, options).read_bytes())
    except (FileNotFoundError, ValueError):
        return None


def compare_runs(work: "Work", names: list[str], options: dict[str, Any]) -> None:
    from dem.experiments.report.grids import grid_of

    work.progress("Testing the differences")
    path = _path(work.folder, names, options)
    analysis = dem.compare(*(f"./{name}" for name in names), **options, progress=work.progress)
    found = {
        "findings": list(analysis.findings),
        "notes": list(analysis.notes),
        "grids": [asdict(grid_of(table, key, most=None)) for key, table in analysis.tables.items()],
        "exports": {key: {to: analysis.export(to, key) for to in FORMATS} for key in analysis},
    }
    with atomic(path) as draft:
        draft.write_text(json.dumps(found), encoding="utf-8")
