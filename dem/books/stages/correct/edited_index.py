"""Reading edited indexes, whose rows correct a name everywhere, some of its mentions, or a person."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from dem.books.gazetteers.gazetteer import Gazetteer
from dem.books.index.found_names import MORE_PAGES, SEE
from dem.books.people.rows import PersonRow, is_person_row, is_still_a_person, person_row, rows_for_mentions
from dem.books.stages.correct.local_rows import LocalRow, local_row
from dem.books.stages.correct.rows import IndexRow, index_rows_of
from dem.books.user_tables import NAME_COLUMNS, UserRow, read_user_table

_PLAIN = ("rule", "count", "confidence", "pages", "candidates", "where", "year", "context")
_OF_PEOPLE = ("person", "born", "died", "proposed", "same_as", "not_same_as")
COLUMNS = {
    **NAME_COLUMNS,
    "label": ("label", "type", "النوع"),
    **{
        column: (column.replace("_", ""),)
        for column in (*_PLAIN, *_OF_PEOPLE, "found_as", "located_by", "located_as")
    },
}


@dataclass
class EditedIndex:
    names: list[IndexRow] = field(default_factory=list)
    local: list[LocalRow] = field(default_factory=list)
    people: list[PersonRow] = field(default_factory=list)


def read_indexes(paths: Sequence[Path], types: Sequence[str], gazetteer: Gazetteer | None) -> EditedIndex:
    edited = EditedIndex()
    for number, path in enumerate(paths):
        rows = [row for row in read_user_table(path, COLUMNS) if any(row.cells.values())]
        with_more_pages = {row["name"] for row in rows if row["found_as"] == MORE_PAGES}
        of_names = []
        for row in rows:
            _check(row)
            if is_person_row(row) and is_still_a_person(row, types):
                edited.people.append(person_row(row, number))
            if row["where"] or (_says_who_or_when(row) and not is_person_row(row)):
                edited.local.append(local_row(row, types))
            elif is_person_row(row):
                for one in rows_for_mentions(row, types, row["name"] not in with_more_pages):
                    edited.local.append(local_row(one, types))
            elif row["found_as"] != SEE:
                of_names.append(row)
        edited.names += index_rows_of(of_names, types, gazetteer)
    # A copy that gives some mentions to a known person says nothing of his name or years.
    known = {person for row in edited.people if not row.cells["where"] for person in row.identifiers}
    edited.people = [row for row in edited.people if not (row.cells["where"] and row.person in known)]
    return edited


def _says_who_or_when(row: UserRow) -> bool:
    """A table of the user's own may have such columns for other ends, but then it has no `where`."""
    return "where" in row.cells and bool(row["person"] or row["year"])


def _check(row: UserRow) -> None:
    if "context" in row.cells and row["where"]:
        raise row.error(
            "this is a table of mentions. To correct one, copy its `where` to a new row of the index"
        )
    if row["person"] and row["count"] and not row["found_as"] and not row["where"]:
        raise row.error("it has lost its found_as, which ties a person to his mentions. Keep that column")
    of_a_person = ("same_as", "not_same_as", "born", "died", "person", "where")
    edited = {SEE: (*of_a_person, "rule", "id"), MORE_PAGES: of_a_person}.get(row["found_as"], ())
    if any(row[column] for column in edited):
        raise row.error("it only points to another row. Make the change in the row that has the count")
