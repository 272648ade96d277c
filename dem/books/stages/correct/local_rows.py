"""The rows of an edited index that apply only somewhere: to one mention, some pages or one book."""

from collections.abc import Sequence
from dataclasses import dataclass

from dem.books.gazetteers.gazetteer import Gazetteer
from dem.books.index.found_names import read_spellings
from dem.books.stages.correct.extents import MENTION, WHOLE, Extent, read_extents
from dem.books.stages.correct.location_edits import LocationEdits
from dem.books.stages.correct.rows import ALWAYS, APART, NEVER, UNLOCATED, read_label, read_rules
from dem.books.user_tables import UserRow
from dem.corpora.arabic.headings import spelling_of
from dem.corpora.meanings import PERSON, is_place, meaning_of
from dem.corpora.passages import USER, Identity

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
    apart: Identity | None = None  # of the entry that its mentions have to themselves

    @property
    def names(self) -> list[str]:
        return list(filter(None, [self.name, *self.spellings]))

    def carried(self) -> dict[str, str | float | None]:
        """Its cells in the next index."""
        cells: dict[str, str | float | None] = {
            "name": self.name or None,
            "label": self.label or None,
            "spellings": "; ".join(f"{spelling} (0)" for spelling in self.spellings) or None,
            "rule": NEVER if self.is_never else ALWAYS if self.is_always else None,
            "person": self.person or None,
            "year": (self.year or NO_YEAR) if self.sets_year else None,
            "where": self.where or None,
        }
        if self.apart:
            place = self.apart
            cells |= {"name": place.name, "rule": APART, "id": place.id}
            cells |= {"latitude": place.latitude, "longitude": place.longitude}
        return cells


def local_row(row: UserRow, types: Sequence[str], gazetteer: Gazetteer | None) -> LocalRow:
    rules, label, person = read_rules(row), read_label(row, types), row["person"]
    extents = read_extents(row, row["where"]) or [Extent(book="", unit=WHOLE)]
    listed = read_spellings(row["spellings"])
    is_of_mentions = all(extent.unit == MENTION for extent in extents)
    if APART in rules and not is_of_mentions:
        raise row.error(f"the rule {APART} is for single mentions, as in `book.txt: @120-131, @410-421`")
    if APART not in rules and (UNLOCATED in rules or (row["latitude"] and not row["located_as"])):
        raise row.error(
            f"a name has one location in a book. Set it in a row without `where`, or give the rule {APART}"
        )
    if person and not label:
        label = next((one for one in types if meaning_of(one) == PERSON), "")
    if NEVER in rules or meaning_of(label) != PERSON:
        person = ""
    if ALWAYS in rules and not label:
        raise row.error(f"a name that is {ALWAYS} found needs a label, such as {', '.join(types)}")
    if not (rules or label or row["year"]):
        raise row.error("it says where, but not what. Fill in its rule, label, person or year")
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
        is_always=bool(rules & {ALWAYS, APART}) or (bool(person) and not listed.counted),
        person=person,
        sets_year=bool(row["year"]),
        year=None if row["year"].casefold() == NO_YEAR else row.year("year"),
        apart=_identity(row, label, UNLOCATED in rules, gazetteer) if APART in rules else None,
    )


def _identity(row: UserRow, label: str, is_unlocated: bool, gazetteer: Gazetteer | None) -> Identity:
    """A place is never left to the gazetteer, which would take it for its namesake again."""
    if not (row["name"] and label):
        raise row.error(f"mentions that are set {APART} need a name and a label")
    if meaning_of(label) == PERSON or row["year"]:
        raise row.error(f"the rule {APART} is not for people or years. Fill in person or year without it")
    location = LocationEdits([], gazetteer).location(row, [], is_unlocated)
    latitude, longitude = location.point or (None, None)
    return Identity(
        name=" ".join(row["name"].split()),
        id=location.id,
        latitude=latitude,
        longitude=longitude,
        located_by=USER if is_place(label) else None,
    )
