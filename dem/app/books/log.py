"""The one log of corrections. Nothing in it is ever changed: to undo or redo is to add a line."""

import json
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from sqlite3 import Connection
from typing import Any, NamedTuple

from dem.app.books.rows import Row, in_force
from dem.corpora.errors import DemError

Record = dict[str, Any]
# A correction that has been redone is listed only as its last copy.
_LISTED = (
    "corrections WHERE id IN "
    "(SELECT max(id) FROM corrections WHERE undoes IS NULL GROUP BY coalesce(redoes, id))"
)
_COPIED = "summary, changes_names, book, start, checked_to, rows, rows_left_alone, effect"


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
    line: int | None = None  # once it has been saved


class Checked(NamedTuple):
    id: int
    book: int
    start: int
    end: int


def append(db: Connection, correction: Correction) -> int:
    """Returns its line."""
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
    return last_line(db)


def undo(db: Connection, numbers: Sequence[int]) -> tuple[int, str]:
    """The last of these lines that stands. A later correction of the same thing must be undone first.

    Returns that line, and a summary.
    """
    if not numbers:
        raise DemError("Nothing is left to undo in this tab. Any correction can be undone under Corrections.")
    query = "SELECT id, summary, changes_names, book, start, checked_to, rows FROM standing_corrections"
    line = db.execute(
        f"{query} WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id DESC LIMIT 1",
        (json.dumps(numbers),),
    ).fetchone()
    if not line:
        raise DemError("That has been undone already.")
    subjects = _subjects(line)
    for other in db.execute(f"{query} WHERE id > ? ORDER BY id DESC", (line["id"],)).fetchall():
        if subjects & _subjects(other):
            raise DemError(f"A later correction builds on this one. Undo that first: {other['summary']}")
    summary = f"Undid: {line['summary']}"
    db.execute(
        "INSERT INTO corrections (time, summary, undoes, changes_names, rows, effect) "
        "VALUES (?, ?, ?, ?, '[]', '{}')",
        (time.time(), summary, line["id"], line["changes_names"]),
    )
    return line["id"], summary


def redo(db: Connection, number: int) -> tuple[int, str]:
    """As a new line, if all else that is said of the same thing is as it was. Returns that, and a summary."""
    lines = db.execute(
        "SELECT id, coalesce(redoes, id) AS original, summary, book, start, checked_to, rows, "
        "(SELECT id FROM corrections WHERE undoes = one.id) AS undone_at "
        "FROM corrections AS one WHERE undoes IS NULL ORDER BY id"
    ).fetchall()
    line = next((one for one in lines if one["id"] == number), None)
    if not line or any(one["original"] == line["original"] and not one["undone_at"] for one in lines):
        raise DemError("There is nothing to redo.")
    subjects = _subjects(line)
    related = [one for one in lines if subjects & _subjects(one)]
    now = {one["original"]: one["summary"] for one in related if not one["undone_at"]}
    earlier = (one for one in related if one["id"] < number)
    then = {one["original"]: one["summary"] for one in earlier if not 0 < (one["undone_at"] or 0) < number}
    if added := now.keys() - then.keys():
        raise DemError(f"A later correction changed the same thing. Undo that first: {now[max(added)]}")
    if lacking := then.keys() - now.keys():
        raise DemError(f"It builds on a correction that is undone. Redo that first: {then[min(lacking)]}")
    db.execute(
        f"INSERT INTO corrections (time, redoes, {_COPIED}) "
        f"SELECT ?, ?, {_COPIED} FROM corrections WHERE id = ?",
        (time.time(), line["original"], number),
    )
    return last_line(db), f"Redid: {line['summary']}"


def _rows(stored: str) -> list[Row]:
    return [Row(*row) for row in json.loads(stored)]


def _subjects(line: Record) -> set[str]:
    if line["checked_to"]:
        return {f"checked {line['book']} {line['start']}"}
    return {subject for row in _rows(line["rows"]) for subject in row.subjects}


def standing_rows(db: Connection, added: Sequence[Row] = ()) -> list[Row]:
    """As they would be after one more correction with the `added` rows."""
    query = "SELECT rows, rows_left_alone FROM standing_corrections WHERE changes_names ORDER BY id"
    return in_force([*(_rows(edits) + _rows(others) for edits, others in db.execute(query)), added])


def standing_edits(db: Connection, added: Sequence[Row] = ()) -> list[Row]:
    """Without the thousands of rows that an imported index left alone."""
    lines = db.execute("SELECT rows FROM standing_corrections WHERE changes_names ORDER BY id")
    return in_force([*(_rows(line[0]) for line in lines), added])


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
        f"FROM {_LISTED} ORDER BY id DESC LIMIT ? OFFSET ?",
        (most, skipped),
    )
    return list(map(dict, lines))


def history_length(db: Connection) -> int:
    return db.execute(f"SELECT count(*) FROM {_LISTED}").fetchone()[0]
