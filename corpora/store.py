"""The files behind a corpus name: downloaded, bundled, or added by the user."""

import json
import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dem.corpora import chronicles
from dem.corpora.catalogue import CATALOGUE, WHOLE, CatalogueEntry, Download
from dem.corpora.errors import DemError
from dem.corpora.files import atomic, data_folder, sha256
from dem.corpora.formats import conll
from dem.corpora.formats.rows import corpus_from_rows
from dem.corpora.model import OUTSIDE, Corpus, join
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


def is_on_disk(name: str) -> bool:
    entry = CATALOGUE.get(name)
    if entry and entry.address:
        return all(
            (data_folder() / name / file).exists() for split in entry.splits.values() for file, *_ in split
        )
    return name == SAMPLE or bool(_added(name))


def fetch(entry: CatalogueEntry, split: str) -> list[Path]:
    """The verified files of one split, downloaded if they aren't there yet."""
    return [_fetched(entry, download) for download in entry.splits[split]]


def _fetched(entry: CatalogueEntry, download: Download) -> Path:
    file, checksum, address = download
    address = address or entry.address + file
    path = data_folder() / entry.name / file
    if not path.exists():
        import pooch

        pooch.get_logger().setLevel("WARNING")
        try:
            pooch.retrieve(address, checksum, fname=file, path=path.parent)
        except (OSError, ValueError) as error:
            raise DemError(
                f"Could not download {entry.name} from {address} ({error}). "
                f"A copy of that file can be saved as {path}."
            ) from None
    elif sha256(path) != checksum:
        raise DemError(f"{path} is not the published file: its checksum differs. Move it away to fetch anew.")
    return path


def read(name: str, split: str, mapping: Mapping[str, str]) -> Corpus:
    if name == SAMPLE:
        return read_file(Path(__file__).with_name(SAMPLE) / f"{split}.conll", mapping)
    entry = CATALOGUE.get(name)
    if entry is None or not entry.address:
        added = _added(name)[split]
        corpus = read_file(
            data_folder() / name / added["file"], {**mapping, **added["map"]}, added["encoding"]
        )
        return corpus.relabelled(added["map"])
    paths = fetch(entry, split)
    if name == chronicles.NAME:
        corpus = chronicles.read(paths)
    elif entry.spaces_in_tokens:
        corpus = join([corpus_from_rows(path, conll.read_rows_by_last_space(path), {}) for path in paths])
    else:
        unwanted = {label: meant for label, meant in entry.task.items() if meant == OUTSIDE}
        corpus = join([read_file(path, unwanted) for path in paths])
    dropped = dict.fromkeys(corpus.types, OUTSIDE) if entry.only_task_types else {}
    return corpus.relabelled({**dropped, **entry.task})


def split_of(argument: str, file: Path) -> str:
    return argument.partition(":")[2] or _CONLL_SPLITS.get(file.name, WHOLE)


def add(
    argument: str, file: Path, mapping: Mapping[str, str], encoding: str = "utf-8", replace: bool = False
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
        raise DemError(f"{called} has already been added. Give --force to replace it.")
    stored = f"{split}/{file.name}"
    with atomic(data_folder() / name / stored) as draft:
        shutil.copyfile(file, draft)
    added[split] = {"file": stored, "map": dict(mapping), "encoding": encoding}
    with atomic(data_folder() / name / _MANIFEST) as draft:
        draft.write_text(json.dumps(added, indent=2), encoding="utf-8")
    return called
