"""Rows of people that were copied from another, to say that some of its mentions are someone else's."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from dem.books.index.found_names import read_spellings
from dem.books.people.person import Written, new_identifier
from dem.books.people.rows import PersonRow, is_person_row, person_row, written_of
from dem.books.user_tables import UserRow

_INHERITED = ("born", "died", "id", "same_as", "not_same_as")


def with_originals(rows: Sequence[UserRow]) -> Iterator[tuple[UserRow, UserRow | None]]:
    """Each row of one table, with the row that it was copied from, if any."""
    alike = defaultdict(list)
    for row in rows:
        if is_person_row(row) and not row["where"]:
            alike[row["found_as"]].append(row)
    originals = {found_as: _original(same) for found_as, same in alike.items()}
    for row in rows:
        original = originals.get(row["found_as"])
        if is_person_row(row) and row["where"]:
            yield row, original or _as_written(row)
        elif original is None or original is row:
            yield row, None
        elif row.cells != original.cells:
            if not _listed(row) or _listed(row) == _listed(original):
                cause = f"it is a copy of row {original.number}"
                raise row.error(f"{cause}. Keep only some of its spellings, or give pages under `where`")
            yield row, original


def _original(same: Sequence[UserRow]) -> UserRow:
    if len(same) == 1:
        return same[0]
    written, spellings = written_of(same[0]), set().union(*map(_listed, same))
    return max(
        same,
        key=lambda row: (
            _listed(row) == spellings,
            row["person"] == written.person,
            row["name"] == written.name,
            len(_listed(row)),
        ),
    )


def _as_written(row: UserRow) -> UserRow:
    written = written_of(row)
    cells = {column: str(getattr(written, column) or "") for column in ("person", "name", "born", "died")}
    return replace(row, cells=cells | {"found_as": row["found_as"]})


def _listed(row: UserRow) -> set[str]:
    spellings = read_spellings(row["spellings"])
    return {*spellings.counted, *spellings.typed}


def copied_person(row: UserRow, original: UserRow, index: int) -> PersonRow:
    """The cells that it still shares with the original say nothing of him."""
    source, person = written_of(original), row["person"]
    is_about_who = not row["where"] or row["name"] != original["name"]
    if person in source.former or (is_about_who and person in ("", source.person, original["person"])):
        person = new_identifier(" ".join([source.person, row["where"], *sorted(_listed(row))]))
    written = Written(person=person or source.person, name=original["name"])
    cells = {column: "" for column in _INHERITED if row[column] == original[column]}
    cells |= {"person": written.person, "count": "", "found_as": written.model_dump_json()}
    copy = person_row(replace(row, cells={**row.cells, **cells}), index)
    return replace(copy, is_copy=True, takes_from=None if row["where"] else source.person)


def for_its_mentions(row: UserRow, original: UserRow) -> UserRow:
    """A name chooses mentions, but the original's may be a spelling that the copy has left out."""
    if row["name"] != original["name"] or not _listed(row):
        return row
    name = row["name"] if row["name"] in _listed(row) else min(_listed(row))
    return replace(row, cells={**row.cells, "name": name})
