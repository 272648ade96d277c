"""Reading edited indexes, whose rows correct a name everywhere, some of its mentions, or a person."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import regex

from dem.books.gazetteers.gazetteer import Gazetteer
from dem.books.index.found_names import MORE_PAGES, SEE, read_spellings
from dem.books.people.copies import copied_person, for_its_mentions, with_originals
from dem.books.people.rows import (
    PersonRow,
    added_person,
    is_person_row,
    is_still_a_person,
    person_row,
    rows_for_mentions,
)
from dem.books.stages.correct.local_rows import LocalRow, local_row
from dem.books.stages.correct.rows import IndexRow, index_rows_of
from dem.books.user_tables import NAME_COLUMNS, UserRow, read_user_table, unread_columns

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
_OF_HIM = ("born", "died", "id", "same_as", "not_same_as")
_ONLY_WRITTEN = ("see", "evidence", "books")
_IDENTIFIER = regex.compile(r"p[0-9a-f]{7}")


@dataclass
class EditedIndex:
    names: list[IndexRow] = field(default_factory=list)
    local: list[LocalRow] = field(default_factory=list)
    people: list[PersonRow] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def read_indexes(paths: Sequence[Path], types: Sequence[str], gazetteer: Gazetteer | None) -> EditedIndex:
    edited = EditedIndex()
    for number, path in enumerate(paths):
        rows = [row for row in read_user_table(path, COLUMNS) if any(row.cells.values())]
        with_more_pages = {row["name"] for row in rows if row["found_as"] == MORE_PAGES}
        of_names = []
        for row, original in with_originals(rows):
            _check(row)
            person = _person(row, original, types, number)
            edited.people += filter(None, [person])
            has_all_pages = (original or row)["name"] not in with_more_pages
            if original:
                row = for_its_mentions(row, original)
            if row["where"] or (_says_who_or_when(row) and not is_person_row(row)):
                who = {"person": person.person} if person else {}
                edited.local.append(local_row(replace(row, cells={**row.cells, **who}), types, gazetteer))
            elif is_person_row(row):
                for one in rows_for_mentions(row, types, has_all_pages, is_copy=bool(original)):
                    edited.local.append(local_row(one, types, gazetteer))
            elif row["found_as"] != SEE:
                of_names.append(row)
        edited.names += index_rows_of(of_names, types, gazetteer)
        edited.notes += unread_columns(path, COLUMNS, _ONLY_WRITTEN)
    # A copy that gives some mentions to a known person doesn't rename him.
    known = {person for row in edited.people if not row.is_copy for person in row.identifiers}
    for copy in edited.people:
        if copy.is_copy and copy.person in known:
            copy.edits.pop("name", None)
    return edited


def _person(row: UserRow, original: UserRow | None, types: Sequence[str], index: int) -> PersonRow | None:
    if not is_person_row(row):
        is_about_him = row["person"] and _says_who_or_when(row) and any(row[one] for one in _OF_HIM)
        return added_person(row, index) if is_about_him else None
    if not is_still_a_person(row, types):
        return None
    return copied_person(row, original, index) if original else person_row(row, index)


def _says_who_or_when(row: UserRow) -> bool:
    """A table of the user's own may have such columns for other ends, but then it has no `where`."""
    return "where" in row.cells and bool(row["person"] or row["year"])


def _check(row: UserRow) -> None:
    if "context" in row.cells and row["where"]:
        raise row.error(
            "this is a table of mentions. To correct one, copy its `where` to a new row of the index"
        )
    if _has_lost_its_tie(row):
        raise row.error("it has lost its found_as, which ties a person to his mentions. Keep that column")
    of_a_person = ("same_as", "not_same_as", "born", "died", "person", "where")
    edited = {SEE: (*of_a_person, "rule", "id"), MORE_PAGES: of_a_person}.get(row["found_as"], ())
    if any(row[column] for column in edited):
        raise row.error("it only points to another row. Make the change in the row that has the count")
    if not is_person_row(row) and not (row["person"] and _says_who_or_when(row)):
        is_of_people = "person" in row.cells or "found_as" in row.cells
        for column in ("same_as", "not_same_as", *(("born", "died") if is_of_people else ())):
            if row[column]:
                raise row.error(f"{column} needs a person's own row, with the found_as that the index wrote")


def _has_lost_its_tie(row: UserRow) -> bool:
    if not row["person"] or row["found_as"] or row["where"]:
        return False
    is_counted = row["count"] or any(read_spellings(row["spellings"]).counted.values())
    return bool(is_counted or ("where" not in row.cells and _IDENTIFIER.fullmatch(row["person"])))
