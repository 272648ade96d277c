"""The folder that the app works in, and its SQLite file.

All that the app keeps is in the subfolder `dem-app` (`Folder.own`), so the folder may hold other things.
Each part of the app makes its tables by a list of steps, and its format is the number of steps done. A step
is SQL or a function of the connection. A released step is never edited: a change is one more step.

    with folder.writing() as db:  # all or nothing, and on the disk when the block ends
        db.execute("INSERT INTO ...", values)
    with folder.reading() as db:  # one state throughout, whatever others write meanwhile
        rows = db.execute("SELECT ...").fetchall()

There is one writer at a time among all tabs, apps and jobs, so keep a `writing` block short.
"""

import os
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from dem.corpora.errors import DemError

OWN = "dem-app"
Step = str | Callable[[sqlite3.Connection], None]
_DATABASE, _OPENING = "app.sqlite", "opening.lock"
_APPLICATION_ID = int.from_bytes(b"dem!")  # SQLite's mark of whose file it is
_BUSY_SECONDS = 60


@dataclass(frozen=True)
class Folder:
    root: Path  # absolute, with links resolved

    @property
    def own(self) -> Path:
        return self.root / OWN

    @property
    def scratch(self) -> Path:
        """For temporary files."""
        return self.own / "tmp"

    def holds(self, path: Path) -> bool:
        return path.resolve().is_relative_to(self.root)

    def inside(self, name: str | Path) -> Path:
        """The path of a name from a request or a stored file. No `..` or link may lead it out."""
        if "\0" in str(name) or not self.holds(self.root / name):
            raise DemError(f"{name} is outside the app's folder.")
        return self.root / name

    def relative(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def shortened(self, message: str) -> str:
        """With the folder's files named from the folder."""
        return message.replace(f"{self.root}{os.sep}", "")

    def connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(self.own / _DATABASE, timeout=_BUSY_SECONDS, isolation_level=None)
        db.row_factory = sqlite3.Row
        db.execute("PRAGMA synchronous = FULL")
        db.execute("PRAGMA foreign_keys = ON")
        db.execute("PRAGMA temp_store = MEMORY")
        return db

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with closing(self.connect()) as db:
            db.execute("BEGIN")
            yield db

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        with closing(self.connect()) as db:  # closing it rolls back
            db.execute("BEGIN IMMEDIATE")
            yield db
            db.execute("COMMIT")


def open_folder(path: Path, steps: Mapping[str, Sequence[Step]]) -> Folder:
    """Make the folder if need be, and bring each part's tables up to date."""
    folder = Folder(path.expanduser().resolve())
    if folder.root.is_file():
        raise DemError(f"{path} is a file. Name a folder for the app to work in.")
    held = {file.name for file in folder.own.glob("*")} - {_OPENING}
    if folder.own.is_file() or (held and _DATABASE not in held):
        raise DemError(f"{folder.own} was not made by this app, which needs that name. Name another folder.")
    folder.inside(f"{OWN}/{_DATABASE}")
    folder.root.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.own.mkdir(mode=0o700, exist_ok=True)
    try:
        with FileLock(folder.own / _OPENING):
            _upgrade(folder, steps)
    except sqlite3.DatabaseError as error:
        raise DemError(f"{folder.own / _DATABASE} can't be opened: {error}.") from None
    folder.scratch.mkdir(exist_ok=True)
    return folder


def _upgrade(folder: Folder, steps: Mapping[str, Sequence[Step]]) -> None:
    with closing(folder.connect()) as db:
        formats = _formats(folder, db)
        for part, number in formats.items():
            if number > len(steps.get(part, ())):
                raise DemError(
                    f"{folder.root} is from a newer release: its {part} have format {number}, and this one "
                    f"reads up to format {len(steps.get(part, ()))}. Upgrade dem-ner. Nothing was changed."
                )
        db.execute("PRAGMA journal_mode = WAL")  # so that pages can be read while a job writes
    if all(formats.get(part, 0) == len(own) for part, own in steps.items()):
        return
    with folder.writing() as db:
        db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
        db.execute("CREATE TABLE IF NOT EXISTS formats (part TEXT PRIMARY KEY, format INTEGER NOT NULL)")
        for part, own in steps.items():
            for step in own[formats.get(part, 0) :]:
                _take(step, db)
            db.execute("INSERT OR REPLACE INTO formats VALUES (?, ?)", (part, len(own)))


def _formats(folder: Folder, db: sqlite3.Connection) -> dict[str, int]:
    if not db.execute("SELECT 1 FROM sqlite_schema").fetchone():
        return {}
    if db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
        raise DemError(f"{folder.own / _DATABASE} belongs to another program. Name another folder.")
    return dict(db.execute("SELECT part, format FROM formats").fetchall())


def _take(step: Step, db: sqlite3.Connection) -> None:
    """Statement by statement, since `executescript` would commit."""
    if callable(step):
        step(db)
        return
    statement = ""
    for piece in step.split(";"):
        statement += f"{piece};"
        if sqlite3.complete_statement(statement):
            db.execute(statement)
            statement = ""
