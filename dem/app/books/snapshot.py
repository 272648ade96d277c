"""The pipeline's last result, as a database that pages read. Later corrections are patched into it.

It is a file of its own, which can always be made again from the books and the log.
"""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from operator import itemgetter
from pathlib import Path
from typing import Any

from dem.app.books import library, log
from dem.app.books.log import Effect, Record
from dem.app.folder import Folder
from dem.corpora.passages import Passage

_FORMAT = 2
# Offsets count through a book, as those of a mention's id do. A part is what the reader shows at once.
# A book's unit is what its `line` counts.
SCHEMA = """
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT);
CREATE TABLE books (id INTEGER PRIMARY KEY, name, title, words, parts, direction, is_arabic, unit);
CREATE TABLE pieces (book, start, end, part, heading, level, passage, PRIMARY KEY (book, start));
CREATE INDEX parts ON pieces (book, part);
CREATE INDEX headings ON pieces (book, start, part, level, heading) WHERE heading IS NOT NULL;
CREATE TABLE pages (book, page, start, PRIMARY KEY (book, page));
CREATE TABLE mentions (
    book, start, end, entry, label, text, heading, confidence, page, line, year, PRIMARY KEY (book, start)
) WITHOUT ROWID;
CREATE INDEX of_entries ON mentions (entry, book, start, year);
CREATE INDEX by_confidence ON mentions (confidence);
CREATE TABLE entries (
    key TEXT PRIMARY KEY, label, name, sorted_as, count, spellings, person, born, died,
    id, latitude, longitude, located_by, candidates, cells
);
CREATE INDEX by_name ON entries (name);
CREATE INDEX by_heading ON mentions (heading);
CREATE TABLE proposals (one, other, evidence, PRIMARY KEY (one, other));
CREATE INDEX to_others ON proposals (other);
CREATE TABLE links (teacher, student, cue, book, start);
CREATE INDEX of_teachers ON links (teacher);
CREATE INDEX of_students ON links (student);
CREATE TABLE biographies (book, start, end, entry, name, born, died, cells, PRIMARY KEY (book, start));
CREATE INDEX of_people ON biographies (entry);
"""
_KEYS = {  # of the tables that corrections change
    "mentions": ("book", "start"),
    "entries": ("key",),
    "proposals": ("one", "other"),
    "biographies": ("book", "start"),
}


class Snapshot:
    def __init__(self, path: Path) -> None:
        self.name = path.name
        self.db = sqlite3.connect(f"{path.as_uri()}?mode=rw", uri=True, timeout=60, isolation_level=None)
        self.db.row_factory = sqlite3.Row
        self.db.execute("PRAGMA temp_store = MEMORY")

    def close(self) -> None:
        self.db.close()

    def all(self, query: str, *values: Any) -> list[Record]:
        rows = self.db.execute(query, values)
        columns = [column[0] for column in rows.description]
        return [dict(zip(columns, row, strict=True)) for row in rows]

    def one(self, query: str, *values: Any) -> Record | None:
        row = self.db.execute(query, values).fetchone()
        return dict(row) if row else None

    def count(self, rows: str, *values: Any) -> int:
        return self.db.execute(f"SELECT count(*) FROM {rows}", values).fetchone()[0]

    def insert(self, table: str, records: Iterable[Record]) -> None:
        columns = [column["name"] for column in self.all(f"PRAGMA table_info({table})")]
        self.db.executemany(
            f"INSERT OR REPLACE INTO {table} VALUES ({', '.join('?' * len(columns))})",
            (tuple(map(record.get, columns)) for record in records),
        )

    def fact(self, name: str) -> Any:
        return json.loads(self.db.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()[0])

    def set_facts(self, **facts: Any) -> None:
        self.insert("facts", ({"name": name, "value": json.dumps(value)} for name, value in facts.items()))

    def books(self) -> dict[int, Record]:
        return {book["id"]: book for book in self.all("SELECT * FROM books")}

    def entry(self, key: str) -> Record | None:
        return self.one("SELECT * FROM entries WHERE key = ? AND count", key)

    def mention(self, book: int, start: int) -> Record | None:
        return self.one("SELECT * FROM mentions WHERE book = ? AND start = ?", book, start)

    def mentions_of(self, key: str, most: int = -1, skipped: int = 0) -> list[Record]:
        query = "SELECT * FROM mentions WHERE entry = ? ORDER BY book, start LIMIT ? OFFSET ?"
        return self.all(query, key, most, skipped)

    def mentions_in(self, book: int, start: int, end: int) -> list[Record]:
        """Also one that only reaches into the range."""
        return self.all(
            "SELECT * FROM mentions WHERE book = ?1 AND start < ?3 AND end > ?2 AND start >= "
            "coalesce((SELECT max(start) FROM mentions WHERE book = ?1 AND start < ?2), 0) ORDER BY start",
            *(book, start, end),
        )

    def piece_at(self, book: int, position: int) -> Record | None:
        query = "SELECT * FROM pieces WHERE book = ? AND start <= ? ORDER BY start DESC LIMIT 1"
        return self.one(query, book, position)

    def pieces_of(self, book: int, part: int) -> list[Record]:
        return self.all(
            "SELECT * FROM pieces INDEXED BY parts WHERE book = ? AND part = ? ORDER BY start", book, part
        )

    def passage(self, piece: Record) -> Passage:
        """With its names as they now are. Their ids are their offsets in the book."""
        passage, base = text_of(piece), piece["start"]
        names = (
            passage.entity(
                max(0, one["start"] - base),
                min(one["end"], piece["end"]) - base,
                one["label"],
                one["confidence"],
            )._replace(id=str(one["start"]))
            for one in self.mentions_in(piece["book"], base, piece["end"])
        )
        return passage.with_entities(names)

    def catch_up(self, db: sqlite3.Connection) -> None:
        """With the log in `db`. Any number of apps may try at once."""
        if self.fact("patched_to") >= log.last_line(db):
            return
        self.db.execute("PRAGMA cache_size = -64000")  # in kB, so that a large patch is written once
        with self.db:
            self.db.execute("BEGIN IMMEDIATE")
            for line, effect in log.effects_after(db, self.fact("patched_to")):
                self._patch(effect)
                self.set_facts(patched_to=line)

    def _patch(self, effect: Effect) -> None:
        added = effect.after.get("mentions", [])
        places = {(one["book"], one["start"]) for one in (*effect.before.get("mentions", ()), *added)}
        # A newer snapshot may have filed these under other entries than the correction knew.
        holders = self.db.execute(
            "SELECT DISTINCT entry FROM json_each(?) CROSS JOIN mentions "
            "ON book = json_extract(value, '$[0]') AND start = json_extract(value, '$[1]')",
            (json.dumps(list(places)),),
        )
        touched = {row[0] for row in holders} | {one["entry"] for one in added}
        touched |= {one["key"] for one in effect.after.get("entries", ())}
        for table, columns in _KEYS.items():
            before, after, key = (
                effect.before.get(table, ()),
                effect.after.get(table, ()),
                itemgetter(*columns),
            )
            replaced = set(map(key, after))
            condition = " AND ".join(f"{column} = :{column}" for column in columns)
            gone = (record for record in before if key(record) not in replaced)
            if table != "entries":  # which may have other mentions by now, and are hidden if they have none
                self.db.executemany(f"DELETE FROM {table} WHERE {condition}", gone)
            self.insert(table, after)
        self.db.executemany(
            "UPDATE entries SET count = (SELECT count(*) FROM mentions WHERE entry = key) WHERE key = ?",
            ((key,) for key in touched),
        )


def text_of(piece: Record) -> Passage:
    return library.passage_from(json.loads(piece["passage"]))


def path_for(folder: Folder, job: int) -> Path:
    return library.directory(folder, "snapshots") / f"{_FORMAT}-{job:09}.sqlite"


def stored_snapshots(folder: Folder) -> list[Path]:
    """The newest last."""
    return sorted(library.directory(folder, "snapshots").glob(f"{_FORMAT}-*.sqlite"))


@contextmanager
def latest(folder: Folder) -> Iterator[Snapshot | None]:
    """None if there is none yet, or if it has been damaged."""
    for path in stored_snapshots(folder)[-1:]:
        with closing(Snapshot(folder.inside(path))) as snapshot:
            if _is_readable(snapshot):
                # On a full disk it can still be read, without the last corrections.
                with suppress(sqlite3.OperationalError), folder.reading() as db:
                    snapshot.catch_up(db)
                yield snapshot
                return
    yield None


def _is_readable(snapshot: Snapshot) -> bool:
    try:
        snapshot.fact("inputs")
    except sqlite3.DatabaseError:
        return False
    return True
