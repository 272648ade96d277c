"""An edited index or table of biographies, as rows for the log.

A download carries the corrections that stand. The rows that only repeat those are left out, or undoing a
correction would leave its copy in force.
"""

import tempfile
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from dem.app.books.rows import Row, biography_subjects, index_subjects
from dem.app.books.running import Result
from dem.books.biographies import edited_rows
from dem.books.biographies.table import biography_rows
from dem.books.index.entries import Index
from dem.books.index.found_names import SEE
from dem.books.index.table import index_rows
from dem.books.stages.correct import edited_index
from dem.books.stages.correct.edited_index import EditedIndex
from dem.books.stages.correct.extents import mentions_cell
from dem.books.user_tables import UserRow, read_user_table
from dem.corpora.errors import DemError
from dem.corpora.writing import write_rows


class Imported(NamedTuple):
    rows: list[Row]
    edits: int  # how many of the file's rows say something new


def imported(current: Result, path: Path, table: str, name: str) -> Imported:
    """`name` is the file's, for messages."""
    try:
        read = _of_biographies if edited_rows.is_table_of_biographies(path) else _of_index
        with tempfile.TemporaryDirectory() as directory:
            result = read(current, path, table, Path(directory) / "download.csv")
    except DemError as error:
        raise DemError(str(error).replace(str(path), name)) from None
    if not result.rows:
        raise DemError(f"{name} corrects nothing new.")
    return result


def _written(rows: Iterable[Sequence[Any]], path: Path) -> Path:
    with path.open("wb") as file:
        write_rows(rows, "csv", file, guarded=True)
    return path


def _of_biographies(current: Result, path: Path, table: str, download: Path) -> Imported:
    _written(biography_rows(current.books, current.pipeline.biography_corrections), download)
    standing = [(row.source, row.line, row.cells) for row in edited_rows.read_edited_rows(download)]
    new = (
        row for row in edited_rows.read_edited_rows(path) if (row.source, row.line, row.cells) not in standing
    )
    edited = {row.where for row in new}
    rows = [
        Row(table=table, cells=dict(row.cells), subjects=biography_subjects(row.cells))
        for row in read_user_table(path, edited_rows.COLUMNS, ("source", "line"))
        if row.where in edited
    ]
    return Imported(rows=rows, edits=len(rows))


def _of_index(current: Result, path: Path, table: str, download: Path) -> Imported:
    """The rows that were left alone are kept too, since they say who is who and where an edit ends."""
    pipeline = current.pipeline
    _written(index_rows(Index(current.books), pipeline), download)
    index, now = (
        edited_index.read_indexes([one], pipeline.types, pipeline.gazetteer) for one in (path, download)
    )
    standing, edits = {edit for _, edit in _edits(now)}, defaultdict(set)
    for row, edit in _edits(index):
        edits[row.where].add(edit)
    new = {where for where, own in edits.items() if not own <= standing}

    given = [row for row in read_user_table(path, edited_index.COLUMNS) if any(row.cells.values())]
    needed = new | _built_on(given, new, index)
    apart = {row.cells.where: row.extents for row in index.local if row.apart}
    rows = []
    for row in given:
        is_edit = row.where in edits
        if row["found_as"] == SEE or (is_edit and row.where not in needed):
            continue
        # The log has a row for each mention that is set apart, so that one can be corrected alone.
        for own in [{"where": mentions_cell([one])} for one in apart.get(row.where, ())] or [{}]:
            cells = {**row.cells, **own}
            rows.append(Row(table=table, cells=cells, subjects=index_subjects(cells), is_edit=is_edit))
    return Imported(rows=rows, edits=len(new))


def _edits(index: EditedIndex) -> Iterator[tuple[UserRow, Hashable]]:
    """What each row corrects, in a form that saving it in a spreadsheet doesn't change."""
    for row in index.names:
        if row.is_edited or row.is_unsure:
            yield (
                row.cells,
                (row.name, row.label, row.is_never, row.is_always, row.location, frozenset(row.found)),
            )
    for local in index.local:
        yield local.cells, tuple(local.carried().items())
    for person in index.people:
        if person.is_edited or person.written.former:
            who = person.person, person.written.person, tuple(person.written.former)
            moves = person.is_respelt, person.takes_from, tuple(person.same_as), tuple(person.not_same_as)
            yield person.cells, (who, moves, frozenset(person.edits.items()))


def _built_on(rows: Sequence[UserRow], new: set[str], index: EditedIndex) -> set[str]:
    """The rows that the `new` ones are copies of, and those of the people that they point to."""
    copied = {row["found_as"] for row in rows if row.where in new and row["found_as"]}
    people = {row.person for row in index.local if row.cells.where in new}
    for row in index.people:
        if row.cells.where in new:
            people.update([row.person, *row.same_as])
    return {
        *(row.where for row in rows if row["found_as"] in copied),
        *(row.cells.where for row in index.people if not people.isdisjoint(row.identifiers)),
    }
