"""The rows of an edited index that each stand for one person."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import regex
from pydantic import ValidationError

from dem.books.index.found_names import read_spellings
from dem.books.people.person import Written
from dem.books.stages.correct.rows import ALWAYS, NEVER, read_label, read_rules
from dem.books.user_tables import UserRow
from dem.corpora.arabic.headings import spelling_of
from dem.corpora.meanings import PERSON, meaning_of

_YES, _NO = ("yes", "y", "true", "نعم"), ("no", "n", "false", "لا")
_PROPOSED = regex.compile(r"(?m)(?:^|\| )([^|\n]+?) = ")


@dataclass(frozen=True, eq=False, kw_only=True)
class PersonRow:
    cells: UserRow
    index: int  # which of the user's files it is in
    written: Written
    person: str  # another than was written if the user has renamed the identifier, or merged by it
    spellings: frozenset[str]
    edits: dict[str, str | int | None]  # by field of `Person`
    same_as: Sequence[str]
    not_same_as: Sequence[str]

    @property
    def identifiers(self) -> set[str]:
        return {self.person, self.written.person, *self.written.former}

    @property
    def is_edited(self) -> bool:
        return bool(self.edits or self.same_as or self.not_same_as) or self.person != self.written.person


def is_person_row(row: UserRow) -> bool:
    return row["found_as"].startswith("{")


def proposal_cell(person: str, name: str, evidence: str) -> str:
    return f"{person} = {name}: {evidence}"


def person_row(row: UserRow, index: int) -> PersonRow:
    """A copy that has `where` says who some mentions are, so it is tied to none of the written ones."""
    written = _written(row)
    same_as, not_same_as = _decisions(row)
    person = row["person"] or written.person
    edits = _edits(row, written)
    if row["where"]:
        written, same_as, not_same_as = Written(person=person), [], []
        edits.pop("authority", None)
    return PersonRow(
        cells=row,
        index=index,
        written=written,
        person=person,
        spellings=frozenset(read_spellings(row["spellings"]).counted),
        edits=edits,
        same_as=same_as,
        not_same_as=not_same_as,
    )


def is_still_a_person(row: UserRow, types: Sequence[str]) -> bool:
    label = read_label(row, types)
    return NEVER not in read_rules(row) and (not label or meaning_of(label) == PERSON)


def rows_for_mentions(row: UserRow, types: Sequence[str], has_all_pages: bool) -> Iterator[UserRow]:
    """What a person's row says about mentions, as rows with `where`."""
    books = "; ".join(f"{book}:" for book in _written(row).at)
    spellings = read_spellings(row["spellings"])
    own = {column: row[column] for column in ("name", "label", "rule", "spellings", "year")}
    if not is_still_a_person(row, types) or row["year"]:
        pages = row["pages"] if has_all_pages else ""
        if pages and len(_written(row).at) == 1 and ": " not in pages:
            pages = f"{books} {pages}"
        yield replace(row, cells=own | {"where": pages or books})
    elif ALWAYS in read_rules(row):
        yield replace(row, cells=own | {"where": books})
    if is_still_a_person(row, types):
        for typed in spellings.typed:
            yield replace(row, cells={"name": typed, "person": _written(row).person, "where": books})


def _written(row: UserRow) -> Written:
    try:
        return Written.model_validate_json(row["found_as"])
    except ValidationError:
        raise row.error("its found_as has been changed. Copy it from the index as it was written") from None


def _edits(row: UserRow, written: Written) -> dict[str, str | int | None]:
    if not row["name"]:
        raise row.error(f"it has no name. To drop a name, keep it and write {NEVER} as its rule")
    edits: dict[str, str | int | None] = {}
    if spelling_of(row["name"]) != spelling_of(written.name):
        edits["name"] = " ".join(row["name"].split())
    for column in ("born", "died"):
        if column in row.cells and row.year(column) != getattr(written, column):
            edits[column] = row.year(column)
    if row["id"]:
        edits["authority"] = row["id"]
    return edits


def _decisions(row: UserRow) -> tuple[list[str], list[str]]:
    """Who is the same, and who is not. Yes and no are answers to the row's proposals."""
    proposed = _PROPOSED.findall(row["proposed"])
    same, different = _identifiers(row, "same_as"), _identifiers(row, "not_same_as")
    answer = row["same_as"].casefold()
    if answer in _NO:
        same, different = [], [*different, *proposed]
    elif answer in _YES:
        if len(proposed) != 1:
            raise row.error(f"it has {len(proposed)} proposals, so write under same_as which person is meant")
        same = proposed
    if row["not_same_as"].casefold() in (*_YES, *_NO):
        different = proposed
    if both := set(same) & set(different):
        raise row.error(f"{min(both)} is under both same_as and not_same_as")
    return same, different


def _identifiers(row: UserRow, column: str) -> list[str]:
    """A whole proposal may have been pasted."""
    if pasted := _PROPOSED.findall(row[column]):
        return pasted
    return [item.strip() for item in regex.split(r"[;؛،,|\n]", row[column]) if item.strip()]
