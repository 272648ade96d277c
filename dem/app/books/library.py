"""The folder's books: their files, their settings, and the names that the model found in them."""

import json
import os
import uuid
from collections.abc import Iterable, Iterator
from pathlib import Path
from sqlite3 import Connection
from typing import Any, NamedTuple

from dem.app.folder import Folder
from dem.app.models import READY
from dem.books.gazetteers import thurayya
from dem.books.sources.files import BookFile
from dem.corpora.files import atomic
from dem.corpora.meanings import meaning_of
from dem.corpora.passages import PageEnd, Passage

_DEFAULTS = {"model": READY, "places": thurayya.NAME}
_USUAL_TYPES = ("LOC", "ORG", "PERS")
_PLAIN_FIELDS = ("text", "line", "offset", "masked", "title", "section", "section_number", "heading_level")


class StoredBook(NamedTuple):
    id: int
    name: str  # its file's, by which corrections refer to it
    path: str  # this and `found` are from the folder
    checksum: str
    kind: str | None
    encoding: str
    model: str
    types: str  # the model's, and `notes` are the reader's, both as JSON
    found: str
    notes: str
    removed: bool

    def file(self, folder: Folder) -> BookFile:
        return BookFile(path=folder.inside(self.path), name=self.name, kind=self.kind, encoding=self.encoding)

    def passages(self, folder: Folder) -> Iterator[Passage]:
        """With the names that the model found."""
        with folder.inside(self.found).open(encoding="utf-8") as file:
            for line in file:
                yield passage_from(json.loads(line), self.name)


def stored_books(db: Connection, removed: bool = False) -> list[StoredBook]:
    rows = db.execute("SELECT * FROM books WHERE removed = ? ORDER BY id", (removed,))
    return [StoredBook(**row) for row in rows]


def types_of(books: Iterable[StoredBook]) -> list[str]:
    """The usual three come first, even if a model lacks one, so that their keys never change."""
    labels = [label for book in books for label in json.loads(book.types)]
    usual = [next((one for one in labels if meaning_of(one) == meaning_of(own)), own) for own in _USUAL_TYPES]
    return list(dict.fromkeys([*usual, *labels]))


def setting(db: Connection, name: str) -> str:
    row = db.execute("SELECT value FROM book_settings WHERE name = ?", (name,)).fetchone()
    return row[0] if row else _DEFAULTS[name]


def set_setting(db: Connection, name: str, value: str) -> None:
    db.execute("INSERT OR REPLACE INTO book_settings VALUES (?, ?)", (name, value))


def bookmark(db: Connection, book: int) -> int:
    """The offset of the part that was last read."""
    row = db.execute("SELECT value FROM book_settings WHERE name = ?", (f"bookmark {book}",)).fetchone()
    return int(row[0]) if row else 0


def set_bookmark(db: Connection, book: int, offset: int) -> None:
    set_setting(db, f"bookmark {book}", str(offset))


def directory(folder: Folder, name: str) -> Path:
    return folder.inside(folder.own / "books" / name)


def new_directory(folder: Folder) -> Path:
    """For one upload."""
    return directory(folder, "files") / uuid.uuid4().hex[:12]


def save_found(folder: Folder, passages: Iterable[Passage]) -> str:
    """In a new file, so that the book keeps its old one until its row is changed."""
    path = directory(folder, "found") / f"{uuid.uuid4().hex[:12]}.jsonl"
    with atomic(path) as draft, draft.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(passage_record(one), ensure_ascii=False) + "\n" for one in passages)
        file.flush()
        os.fsync(file.fileno())
    return folder.relative(path)


def passage_record(passage: Passage) -> dict[str, Any]:
    return {
        **{field: getattr(passage, field) for field in (*_PLAIN_FIELDS, "edges", "pages", "token_lines")},
        "names": [[one.start, one.end, one.label, one.confidence] for one in passage.entities],
    }


def passage_from(record: dict[str, Any], source: str = "") -> Passage:
    passage = Passage(
        **{field: record[field] for field in _PLAIN_FIELDS},
        source=source,
        edges=None if record["edges"] is None else tuple(record["edges"]),
        pages=tuple(PageEnd(*page) for page in record["pages"]),
        token_lines=tuple(record["token_lines"]),
    )
    return passage.with_entities(passage.entity(*name) for name in record["names"])
