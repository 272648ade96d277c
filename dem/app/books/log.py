"""The one log of corrections. Nothing in it is ever changed: to undo a correction is to add a line."""

import json
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from sqlite3 import Connection
from typing import Any, NamedTuple

from dem.app.books.rows import Row, in_force
from dem.corpora.errors import DemError

Record = dict[str, Any]


@dataclass
class Effect:
    """What a correction does to the snapshot until the pipeline has run: records out and in, by table."""

    before: dict[str, list[Record]] = field(default_factory=dict)
    after: dict[str, list[Record]] = field(default_factory=dict)

    def replace(self, table: str, before: Sequence[Record], after: Sequence[Record]) -> None:
        self.before.setdefault(table, []).extend(before)
        self.after.setdefault(table, []).extend(after)


@dataclass(kw_only=True)
class Correction:
    summary: str
    rows: list[Row] = field(default_factory=list)
    effect: Effect = field(default_factory=Effect)
    book: int | None = None  # with `start`, where it was made
    start: int | None = None
    checked_to: int | None = None  # if it says that the text from `start` to here has been checked


class Checked(NamedTuple):
    id: int
    book: int
    start: int
    end: int


def append(db: Connection, correction: Correction) -> None:
    db.execute(
        "INSERT INTO corrections (time, summary, changes_names, book, start, checked_to, "
        "rows, rows_left_alone, effect) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            *(time.time(), correction.summary, bool(correction.rows)),
            *(correction.book, correction.start, correction.checked_to),
            json.dumps([row for row in correction.rows if row.is_edit], ensure_ascii=False),
            json.dumps([row for row in correction.rows if not row.is_edit], ensure_ascii=False),
            json.dumps(vars(correction.effect), ensure_ascii=False),
        ),
    )


def undo(db: Connection, number: int | None = None) -> str:
    """By default the last that stands. A later correction of the same thing must be undone first."""
    query = "SELECT id, summary, changes_names, rows FROM standing_corrections"
    if number is None:
        lines = db.execute(f"{query} ORDER BY id DESC LIMIT 1").fetchall()
    else:
        lines = db.execute(f"{query} WHERE id >= ? ORDER BY id", (str(number),)).fetchall()
    if not lines or number not in (None, lines[0]["id"]):
        raise DemError("There is nothing to undo." if number is None else "That has been undone already.")
    line, *later = lines
    subjects = _subjects(line["rows"])
    for other in reversed(later):
        if subjects & _subjects(other["rows"]):
            raise DemError(f"A later correction builds on this one. Undo that first: {other['summary']}")
    summary = f"Undid: {line['summary']}"
    db.execute(
        "INSERT INTO corrections (time, summary, undoes, changes_names, rows, effect) "
        "VALUES (?, ?, ?, ?, '[]', '{}')",
        (time.time(), summary, line["id"], line["changes_names"]),
    )
    return summary


def _rows(stored: str) -> list[Row]:
    return [Row(*row) for row in json.loads(stored)]


def _subjects(stored: str) -> set[str]:
    return {subject for row in _rows(stored) for subject in row.subjects}


def standing_rows(db: Connection, added: Sequence[Row] = ()) -> list[Row]:
    """As they would be after one more correction with the `added` rows."""
    query = "SELECT rows, rows_left_alone FROM standing_corrections WHERE changes_names ORDER BY id"
    return in_force([*(_rows(edits) + _rows(others) for edits, others in db.execute(query)), added])


def standing_edits(db: Connection) -> list[Row]:
    """Without the thousands of rows that an imported index left alone."""
    lines = db.execute("SELECT rows FROM standing_corrections WHERE changes_names ORDER BY id")
    return in_force([_rows(line[0]) for line in lines])


def last_line(db: Connection) -> int:
    return db.execute("SELECT coalesce(max(id), 0) FROM corrections").fetchone()[0]


def last_change(db: Connection) -> int:
    """The last line that matters to the pipeline."""
    line = db.execute("SELECT id FROM corrections WHERE changes_names ORDER BY id DESC LIMIT 1").fetchone()
    return line[0] if line else 0


def effects_after(db: Connection, number: int) -> Iterator[tuple[int, Effect]]:
    lines = db.execute(
        "SELECT one.id, one.undoes, coalesce(undone.effect, one.effect) FROM corrections AS one "
        "LEFT JOIN corrections AS undone ON undone.id = one.undoes WHERE one.id > ? ORDER BY one.id",
        (number,),
    )
    for line, undoes, stored in lines:
        effect = Effect(**json.loads(stored))
        yield line, Effect(before=effect.after, after=effect.before) if undoes else effect


def checked(db: Connection) -> list[Checked]:
    lines = db.execute(
        "SELECT id, book, start, checked_to FROM standing_corrections WHERE checked_to ORDER BY book, start"
    )
    return [Checked(*line) for line in lines]


def history(db: Connection, skipped: int, most: int) -> list[Record]:
    """The newest first."""
    lines = db.execute(
        "SELECT id, time, summary, book, start, id NOT IN (SELECT id FROM standing_corrections) AS is_undone "
        "FROM corrections WHERE undoes IS NULL ORDER BY id DESC LIMIT ? OFFSET ?",
        (most, skipped),
    )
    return list(map(dict, lines))
