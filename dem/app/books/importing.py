"""An edited index or table of biographies, as rows for the log."""

from pathlib import Path

from dem.app.books import library
from dem.app.books.rows import Row, biography_subjects, index_subjects
from dem.app.books.running import places_of
from dem.app.folder import Folder
from dem.books.biographies import edited_rows
from dem.books.gazetteers.loading import load_gazetteer
from dem.books.index.found_names import SEE
from dem.books.stages.correct import edited_index
from dem.books.user_tables import read_user_table
from dem.corpora.errors import DemError


def imported_rows(folder: Folder, path: Path, table: str, name: str) -> list[Row]:
    """`name` is the file's, for messages."""
    try:
        is_of_biographies = edited_rows.is_table_of_biographies(path)
        rows = _of_biographies(path, table) if is_of_biographies else _of_index(folder, path, table)
    except DemError as error:
        raise DemError(str(error).replace(str(path), name)) from None
    if not rows:
        raise DemError(f"{name} corrects nothing.")
    return rows


def _of_biographies(path: Path, table: str) -> list[Row]:
    edited = {row.where for row in edited_rows.read_edited_rows(path)}
    rows = [
        row for row in read_user_table(path, edited_rows.COLUMNS, ("source", "line")) if row.where in edited
    ]
    return [Row(table=table, cells=dict(row.cells), subjects=biography_subjects(row.cells)) for row in rows]


def _of_index(folder: Folder, path: Path, table: str) -> list[Row]:
    """The rows that were left alone are kept too, since they say who is who and where an edit ends."""
    with folder.reading() as db:
        types, places = library.types_of(library.stored_books(db)), places_of(folder, db)
    index = edited_index.read_indexes([path], types, load_gazetteer(places) if places else None)
    edited = {row.cells.where for row in index.local}
    edited |= {row.cells.where for row in index.names if row.is_edited or row.is_unsure}
    edited |= {row.cells.where for row in index.people if row.is_edited or row.written.former}
    return [
        Row(
            table=table,
            cells=dict(row.cells),
            subjects=index_subjects(row.cells),
            is_edit=row.where in edited,
        )
        for row in read_user_table(path, edited_index.COLUMNS)
        if any(row.cells.values()) and row["found_as"] != SEE
    ]
