"""The files behind a corpus name: downloaded, bundled, or added by the user."""

import json
import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dem.corpora import chronicles
from dem.corpora.catalogue import CATALOGUE, WHOLE, CatalogueEntry, Download
from dem.corpora.downloads import fetched
from dem.corpora.errors import DemError
from dem.corpora.files import atomic, data_folder
from dem.corpora.formats import brat, conll
from dem.corpora.formats.rows import table_of
from dem.corpora.model import OUTSIDE, Corpus, join
from dem.corpora.options import option
from dem.corpora.reading import read_file

SAMPLE = "sample"
_MANIFEST = "added.json"
_CONLL_SPLITS = {"eng.train": "train", "eng.testa": "dev", "eng.testb": "test"}


class NotSupplied(DemError):
    """A catalogue corpus that the user has yet to add."""

    def __init__(self, name: str) -> None:
        self.entry = CATALOGUE[name]
        super().__init__(f"{self.entry.why_missing}, then add it:\n  dem corpora add {name} FILE")


def names() -> list[str]:
    added = sorted(path.parent.name for path in data_folder().glob(f"*/{_MANIFEST}"))
    return list(dict.fromkeys([*CATALOGUE, *added]))


def _added(name: str) -> dict[str, Any]:
    path = data_folder() / name / _MANIFEST
    return json.loads(path.read_bytes()) if path.exists() else {}


def splits(name: str) -> list[str]:
    if name == SAMPLE:
        return ["train", "test"]
    found = list(CATALOGUE[name].splits if name in CATALOGUE else ()) or list(_added(name))
    if not found:
        raise NotSupplied(name)
    return found


def main_splits(name: str) -> list[str]:
    """Those that its name alone stands for."""
    return list(CATALOGUE[name].main_splits if name in CATALOGUE else ()) or splits(name)


def _path(entry: CatalogueEntry, download: Download) -> Path:
    return data_folder() / (download.folder or entry.name) / download.file


def is_on_disk(name: str, split: str = "") -> bool:
    entry = CATALOGUE.get(name)
    if entry and entry.address:
        wanted = [split] if split in entry.splits else main_splits(name)
        return all(_path(entry, download).exists() for own in wanted for download in entry.splits[own])
    return name == SAMPLE or bool(_added(name))


def fetch(entry: CatalogueEntry, split: str) -> list[Path]:
    """The verified files of one split, downloaded if they aren't there yet."""
    return [
        fetched(entry.name, one.address or entry.address + one.file, one.sha256, _path(entry, one))
        for one in entry.splits[split]
    ]


def read(name: str, split: str, mapping: Mapping[str, str]) -> Corpus:
    if name == SAMPLE:
        return read_file(Path(__file__).with_name(SAMPLE) / f"{split}.conll", mapping)
    entry = CATALOGUE.get(name)
    if entry is None or not entry.address:
        added = _added(name)[split]
        path = data_folder() / name / added["file"]
        corpus = read_file(path, {**mapping, **added["map"]}, added["encoding"], column=added.get("column"))
        return corpus.relabelled(added["map"])
    paths = fetch(entry, split)
    if name == chronicles.NAME:
        corpus = chronicles.read(paths, split)
    elif entry.spaces_in_tokens:
        corpus = join(
            [table_of(path, conll.read_rows_by_last_space(path), {}).using(1).corpus({}) for path in paths]
        )
    else:
        unwanted = {label: meant for label, meant in entry.task.items() if meant == OUTSIDE}
        corpus = join([read_file(path, unwanted) for path in paths])
    dropped = dict.fromkeys(corpus.types, OUTSIDE) if entry.only_task_types else {}
    return corpus.relabelled({**dropped, **entry.task})


def _parts_of(file: Path) -> list[Path]:
    """With what its reader looks for beside it: brat's other files, or a data set's label names."""
    if file.is_dir():
        return [part for own in brat.annotations_in(file) for part in (own, own.with_suffix(".txt"))]
    beside = {".ann": [file.with_suffix(".txt")], ".txt": [file.with_suffix(".ann")]}.get(file.suffix)
    return [file, *(other for other in beside or [file.with_name("dataset_info.json")] if other.is_file())]


def split_of(argument: str, file: Path) -> str:
    return argument.partition(":")[2] or _CONLL_SPLITS.get(file.name, WHOLE)


def add(
    argument: str,
    file: Path,
    mapping: Mapping[str, str],
    encoding: str = "utf-8",
    replace: bool = False,
    column: str | None = None,
) -> str:
    """Copy a user's file into the data folder as `name` or `name:split`, and return what to call it."""
    name, split = argument.partition(":")[0], split_of(argument, file)
    if not re.fullmatch(r"\w[\w-]*:\w[\w-]*", f"{name}:{split}"):
        raise DemError(
            f"{argument!r} can't name a corpus: use letters, digits, - and _, as NAME or NAME:SPLIT."
        )
    if name in CATALOGUE and not CATALOGUE[name].why_missing:
        raise DemError(f"{name} is the name of a catalogue corpus. Choose another name for your file.")
    called = name if split == WHOLE else f"{name}:{split}"
    added = _added(name)
    if split in added and not replace:
        raise DemError(f"{called} has already been added. Give {option('force', True)} to replace it.")
    stored = f"{split}/{file.name}"
    for part in _parts_of(file):
        with atomic(data_folder() / name / split / part.relative_to(file.parent)) as draft:
            shutil.copyfile(part, draft)
    added[split] = {"file": stored, "map": dict(mapping), "encoding": encoding, "column": column}
    with atomic(data_folder() / name / _MANIFEST) as draft:
        draft.write_text(json.dumps(added, indent=2), encoding="utf-8")
    return called
