"""The corpora that the app may read: those with a name, and the labelled files in its folder."""

import json
import re
import shutil
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import dem
from dem.app.folder import Folder
from dem.app.models import is_shown
from dem.corpora import store
from dem.corpora.arabic.spelling import is_arabic
from dem.corpora.catalogue import CATALOGUE, WHOLE
from dem.corpora.detection import BINARY, format_named_by
from dem.corpora.errors import DemError, require_known
from dem.corpora.files import data_folder, files_in
from dem.corpora.formats import brat
from dem.corpora.guard import is_clutter, stamp
from dem.corpora.labels import parse_map
from dem.corpora.summary import summary_of

if TYPE_CHECKING:
    from dem.app.worker import Work

TABLE = "CREATE TABLE corpora (name TEXT PRIMARY KEY, reading TEXT NOT NULL, stamp TEXT, summary TEXT)"
UPLOADS = "labelled"
ENCODINGS = ("utf-8", "utf-16", "cp1256", "iso-8859-6", "cp1252")
_SUFFIXES = (".conll", ".conllu", ".tsv", ".bio", ".iob", ".iob2", ".bmes", ".spacy")  # outside UPLOADS
_LABEL_NAMES = "dataset_info.json"
_FLAWS_KEPT = 200


class Reading(NamedTuple):
    """How a corpus is read. The user's choice is remembered for runs and audits."""

    encoding: str = "utf-8"
    column: str = ""
    renames: str = ""  # as --map takes them

    def checked(self) -> "Reading":
        require_known("encoding", [self.encoding], ENCODINGS)
        if not re.fullmatch(r"[\w .-]*", self.column):
            raise DemError("A column is named by its heading or its number.")
        self.mapping()
        return self

    def mapping(self) -> dict[str, str]:
        return parse_map(filter(None, [self.renames]))

    def options(self) -> list[str]:
        """As words of a command."""
        encoding = [] if self.encoding == "utf-8" else ["--encoding", self.encoding]
        return [*(["--map", self.renames] if self.renames else []), *encoding]


class ListedCorpus(NamedTuple):
    name: str  # in the catalogue, or its path from the folder
    is_file: bool
    description: str
    state: str  # ready, downloads or missing
    splits: list[str]
    reading: Reading
    summary: dict[str, Any] | None  # None until it has been counted as it now is

    @property
    def argument(self) -> str:
        """As a command names it."""
        return f"{self.name}:{self.reading.column}" if self.reading.column else self.name

    @property
    def sources(self) -> list[str]:
        return [f"{self.name}:{split}" for split in self.splits] or [self.argument]

    @property
    def has_encoding(self) -> bool:
        """A workbook has none, and a named corpus knows its own."""
        return self.is_file and format_named_by(Path(self.name)) not in BINARY

    @property
    def problem(self) -> str:
        return (self.summary or {}).get("error", "")


def title_of(source: str) -> str:
    """For a page: without the folder of uploads, and with its part in words."""
    title = source.removeprefix(f"{UPLOADS}/")
    if not title.isascii():  # or else an Arabic name would have its extension on the wrong side
        title = re.sub(r"^[^\[]+", "\u2066\\g<0>\u2069", title)
    if part := re.fullmatch(r"(.*)\[(?:([\d.]+)%)?:(?:([\d.]+)%)?\]", title):
        return f"{part[1]}, {part[2] or 0}–{part[3] or 100}%"
    return title


def listed(folder: Folder) -> dict[str, ListedCorpus]:
    """The folder's files, the newest first, and then the named corpora."""
    with folder.reading() as db:
        rows = {row["name"]: row for row in db.execute("SELECT * FROM corpora")}
    files = sorted(_files(folder), key=lambda path: path.stat().st_mtime, reverse=True)
    found = {}
    for name in [*map(folder.relative, files), *store.names()]:
        row, entry, is_file = rows.get(name), CATALOGUE.get(name), name not in store.names()
        is_counted = row and row["stamp"] == _stamp(folder, name)
        state = "ready" if is_file or store.is_on_disk(name) else "missing"
        state = "downloads" if state == "missing" and entry and entry.address else state
        splits = [] if is_file or state == "missing" else store.splits(name)
        found[name] = ListedCorpus(
            name=name,
            is_file=is_file,
            description=entry.description if entry else "",
            state=state,
            splits=[] if splits == [WHOLE] else splits,
            reading=Reading(**json.loads(row["reading"])).checked() if row else Reading(),
            summary=json.loads(row["summary"]) if row and is_counted else None,
        )
    return found


def find(folder: Folder, name: str) -> ListedCorpus:
    corpora = listed(folder)
    require_known("corpus in this folder", [name], corpora)
    return corpora[name]


def _files(folder: Folder) -> Iterator[Path]:
    """A brat project is one corpus, and is named by its folder."""
    found = [path for path in folder.root.glob("*") if path.suffix.lower() in _SUFFIXES]
    for path in (folder.root / UPLOADS).glob("[!.]*"):
        if not path.is_dir():
            found.append(path)
        elif not brat.annotations_in(path):
            found += path.glob("*")
        elif all(folder.holds(part) for part in [path, *path.rglob("*")]):
            yield path
    for path in found:
        is_corpus = not is_clutter(path) and path.name != _LABEL_NAMES
        # A leading ~ would mean a home folder, and a colon a column.
        is_plain = re.fullmatch(r"\w[^:]*", folder.relative(path))
        beside = [path.with_suffix(".txt"), path.with_suffix(".ann"), path.with_name(_LABEL_NAMES)]
        if is_corpus and is_plain and is_shown(folder, path) and all(map(folder.holds, beside)):
            yield path


def _stamp(folder: Folder, name: str) -> str:
    return str(stamp(data_folder() / name if name in store.names() else folder.root / name))


def free_path(wanted: Path) -> Path:
    """With a number after its stem, if it exists."""
    others = (wanted.with_stem(f"{wanted.stem}-{number}") for number in count(2))
    return next(path for path in others if not path.exists()) if wanted.exists() else wanted


def take_in(folder: Folder, saved: Path) -> list[str]:
    """Move uploaded files from their directory into the folder, and give the names of the new corpora."""
    files, uploads = files_in(saved), folder.inside(UPLOADS)
    uploads.mkdir(exist_ok=True)
    is_brat = bool(brat.annotations_in(saved))
    own = [file for file in files if file.name != _LABEL_NAMES]
    if not own:
        raise DemError("Choose a labelled file.")
    with folder.writing():  # so that two uploads can't take one name
        if is_brat or own != files:  # these are read together
            target = saved.rename(free_path(uploads / own[0].stem))
            moved = [target] if is_brat else [target / file.name for file in own]
        else:
            moved = [file.rename(free_path(uploads / file.name)) for file in files]
    return list(map(folder.relative, moved))


def remove(folder: Folder, corpus: ListedCorpus) -> None:
    if not corpus.name.startswith(f"{UPLOADS}/"):
        raise DemError(f"Only the files in {UPLOADS} are removed here.")
    path = folder.inside(corpus.name)
    with folder.writing() as db:
        db.execute("DELETE FROM corpora WHERE name = ?", (corpus.name,))
        shutil.rmtree(path) if path.is_dir() else path.unlink()


def set_reading(folder: Folder, name: str, reading: Reading) -> None:
    with folder.writing() as db:
        db.execute(
            "INSERT OR REPLACE INTO corpora (name, reading) VALUES (?, ?)",
            (name, json.dumps(reading._asdict())),
        )


def count_corpus(work: "Work", name: str) -> None:
    """A file that can't be read has its message stored in place of its counts."""
    listing = find(work.folder, name)
    work.progress("Downloading" if listing.state == "downloads" else "Reading")
    reading, before = listing.reading, _stamp(work.folder, name)
    try:
        corpus = dem.load_corpus(listing.argument, mapping=reading.mapping(), encoding=reading.encoding)
    except DemError as error:
        summary: dict[str, Any] = {"error": work.folder.shortened(str(error))}
    else:
        summary, words = summary_of(corpus), corpus.sample_of_words()
        summary |= {
            "flaw_count": len(summary["flaws"]),
            "is_broken": any(flaw["fatal"] for flaw in summary["flaws"]),
            "flaws": sorted(summary["flaws"], key=lambda flaw: not flaw["fatal"])[:_FLAWS_KEPT],
            "is_arabic": 2 * sum(map(is_arabic, words)) > len(words),
        }
    counted = before if listing.is_file else _stamp(work.folder, name)  # a download changes it
    with work.folder.writing() as db:
        db.execute(
            "INSERT INTO corpora VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE "
            "SET stamp = excluded.stamp, summary = excluded.summary WHERE reading = excluded.reading",
            (name, json.dumps(reading._asdict()), counted, json.dumps(summary)),
        )
