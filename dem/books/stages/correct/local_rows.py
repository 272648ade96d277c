"""The rows of an edited index that apply only somewhere: to one mention, some pages or one book."""

from collections.abc import Sequence
from dataclasses import dataclass

from dem.books.index.found_names import read_spellings
from dem.books.stages.correct.extents import MENTION, WHOLE, Extent, read_extents
from dem.books.stages.correct.rows import ALWAYS, NEVER, UNLOCATED, read_label, read_rules
from dem.books.user_tables import UserRow
from dem.corpora.arabic.headings import spelling_of
from dem.corpora.meanings import PERSON, meaning_of

NO_YEAR = "none"


@dataclass(frozen=True, eq=False, kw_only=True)
class LocalRow:
    cells: UserRow
    where: str
    extents: Sequence[Extent]
    name: str  # with no spellings either, it is for every name there
    spellings: Sequence[str]
    label: str  # empty to keep each mention's
    is_never: bool
    is_always: bool
    person: str
    sets_year: bool
    year: int | None

    @property
    def names(self) -> list[str]:
        return list(filter(None, [self.name, *self.spellings]))

    def carried(self) -> dict[str, str | int | None]:
        """Its cells in the next index."""
        return {
            "name": self.name or None,
            "label": self.label or None,
            "spellings": "; ".join(f"{spelling} (0)" for spelling in self.spellings) or None,
            "rule": NEVER if self.is_never else ALWAYS if self.is_always else None,
            "person": self.person or None,
            "year": (self.year or NO_YEAR) if self.sets_year else None,
            "where": self.where or None,
        }


def local_row(row: UserRow, types: Sequence[str]) -> LocalRow:
    rules, label, person = read_rules(row), read_label(row, types), row["person"]
    extents = read_extents(row, row["where"]) or [Extent(book="", unit=WHOLE)]
    listed = read_spellings(row["spellings"])
    if UNLOCATED in rules or (row["latitude"] and not row["located_as"]):
        raise row.error("a name has one location in a book. Set it in a row without `where`")
    if person and not label:
        label = next((one for one in types if meaning_of(one) == PERSON), "")
    if NEVER in rules or meaning_of(label) != PERSON:
        person = ""
    if ALWAYS in rules and not label:
        raise row.error(f"a name that is {ALWAYS} found needs a label, such as {', '.join(types)}")
    if not (rules or label or row["year"]):
        raise row.error("it says where, but not what. Fill in its rule, label, person or year")
    is_of_mentions = all(extent.unit == MENTION for extent in extents)
    if not row["name"] and (rules or label) and not is_of_mentions:
        raise row.error("it has no name")
    return LocalRow(
        cells=row,
        where=row["where"],
        extents=extents,
        name=spelling_of(row["name"]),
        spellings=[*listed.counted, *listed.typed],
        label=label,
        is_never=NEVER in rules,
        # A title such as السلطان is no name to the model, so saying who it is must also find it.
        is_always=ALWAYS in rules or (bool(person) and not listed.counted),
        person=person,
        sets_year=bool(row["year"]),
        year=None if row["year"].casefold() == NO_YEAR else row.year("year"),
    )
