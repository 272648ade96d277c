"""The rows of an edited index that each stand for one person."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import regex
from pydantic import ValidationError

from dem.books.index.found_names import read_spellings, spellings_checksum
from dem.books.people.person import Written, check_life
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
    spellings: frozenset[str] = frozenset()  # as an index lists them, with counts
    typed: frozenset[str] = frozenset()  # those without
    is_respelt: bool = False  # the user has taken a spelling out, or pasted one in
    edits: dict[str, str | int | None] = field(default_factory=dict)  # by field of `Person`
    same_as: Sequence[str] = ()
    not_same_as: Sequence[str] = ()
    is_copy: bool = False  # it is for some mentions, and is not their person's own row
    takes_from: str | None = None  # the person whose spellings a copy lists

    @property
    def identifiers(self) -> set[str]:
        return {self.person, self.written.person, *self.written.former}

    @property
    def is_edited(self) -> bool:
        moves = self.is_respelt or self.takes_from or self.written.taken
        says = self.edits or self.same_as or self.not_same_as or self.written.corrected
        return bool(moves or says) or self.person != self.written.person


def is_person_row(row: UserRow) -> bool:
    return row["found_as"].startswith("{")


def proposal_cell(person: str, name: str, evidence: str) -> str:
    return f"{person} = {name}: {evidence}"


def person_row(row: UserRow, index: int) -> PersonRow:
    written, spellings = written_of(row), read_spellings(row["spellings"])
    same_as, not_same_as = _decisions(row)
    return PersonRow(
        cells=row,
        index=index,
        written=written,
        person=row["person"] or written.person,
        spellings=frozenset(spellings.counted),
        typed=frozenset(spellings.typed),
        is_respelt=_is_respelt(row, written),
        edits=_edits(row, written),
        same_as=same_as,
        not_same_as=not_same_as,
    )


def added_person(row: UserRow, index: int) -> PersonRow:
    """Of a row that the user added to say who some mentions are. Its name only chooses them."""
    written = Written(person=row["person"], name=row["name"])
    cells = {**row.cells, "found_as": written.model_dump_json(), "count": ""}
    return replace(person_row(replace(row, cells=cells), index), is_copy=True)


def implied_row(person: str, beside: PersonRow) -> PersonRow:
    """For someone who has been given mentions of that row."""
    return PersonRow(
        cells=beside.cells, index=beside.index, written=Written(person=person), person=person, is_copy=True
    )


def _is_respelt(row: UserRow, written: Written) -> bool:
    if "spellings" not in row.cells:
        return False
    if written.spellings:
        is_respelt = spellings_checksum(row["spellings"]) != written.spellings
    else:
        listed = sum(read_spellings(row["spellings"]).counted.values())
        is_respelt = row["count"].isdecimal() and int(row["count"]) != listed
    if is_respelt and not row["spellings"]:
        raise row.error(f"it has no spellings left. Put them back, and fill in same_as or the rule {NEVER}")
    return is_respelt


def is_still_a_person(row: UserRow, types: Sequence[str]) -> bool:
    label = read_label(row, types)
    return NEVER not in read_rules(row) and (not label or meaning_of(label) == PERSON)


def rows_for_mentions(
    row: UserRow, types: Sequence[str], has_all_pages: bool, is_copy: bool
) -> Iterator[UserRow]:
    """What a person's row says about mentions, as rows with `where`."""
    books = "; ".join(f"{book}:" for book in written_of(row).books)
    spellings = read_spellings(row["spellings"])
    own = {column: row[column] for column in ("name", "label", "rule", "spellings", "year")}
    if not is_still_a_person(row, types) or row["year"]:
        pages = row["pages"] if has_all_pages else ""
        if pages and len(written_of(row).books) == 1 and ": " not in pages:
            pages = f"{books} {pages}"
        yield replace(row, cells=own | {"where": pages or books})
    elif ALWAYS in read_rules(row):
        yield replace(row, cells=own | {"where": books})
    if is_still_a_person(row, types) and not is_copy:
        for typed in spellings.typed:
            yield replace(row, cells={"name": typed, "person": written_of(row).person, "where": books})


def written_of(row: UserRow) -> Written:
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
    if edits.keys() & {"born", "died"}:
        born, died = (row.year(one) if one in edits else getattr(written, one) for one in ("born", "died"))
        check_life(born, died, row)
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
