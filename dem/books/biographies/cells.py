"""The cells of a biography's row that a user may correct, and the checksums that show which were changed."""

import re
import unicodedata
import zlib
from collections.abc import Iterable, Mapping

from dem.books.biographies.biography import Biography, Relation
from dem.books.user_tables import SEPARATORS
from dem.corpora.dates import Date

NAME_LISTS = {
    "fathers": "fathers",
    "kunya": "kunyas",
    "laqab": "laqabs",
    "nisbas": "nisbas",
    "known_as": "known_as",
}
YEARS = ("born", "died")
PLACES = ("origin", "lived", "travelled", "died_in")
PEOPLE = ("teachers", "students")
EDITABLE = ("name", "ism", *NAME_LISTS, *YEARS, *PLACES, *PEOPLE, "rule")
CHECKED = ("opening", "person", *EDITABLE)  # in the order of a row's checksums
EVIDENCE = tuple(f"{column}_evidence" for column in ("name", *YEARS, "places", *PEOPLE))
ONLY_WRITTEN = ("pages", *EVIDENCE)
NEVER = "never"  # as the rule of an entry that is no biography


def editable_cells(biography: Biography) -> dict[str, str]:
    """A year is one cell with its qualifier here, though the table has a column for each."""
    return {
        "name": biography.name,
        "ism": biography.parts.ism,
        **{column: joined(getattr(biography.parts, field)) for column, field in NAME_LISTS.items()},
        **{column: year_text(getattr(biography, column)) for column in YEARS},
        **{column: joined(one.name for one in relations(biography, column)) for column in (*PLACES, *PEOPLE)},
        "rule": "",
    }


def relations(biography: Biography, column: str) -> tuple[Relation, ...]:
    if column == "died_in":
        return (biography.died_in,) if biography.died_in else ()
    found: tuple[Relation, ...] = getattr(biography, column)
    return found


def qualifier_of(date: Date) -> str:
    return " ".join(filter(None, [date.qualifier, *(f"or {year}" for year in date.alternatives)]))


def year_text(date: Date | None) -> str:
    return f"{date.year} {qualifier_of(date)}".strip() if date else ""


def joined(names: Iterable[str]) -> str:
    return "; ".join(names)


def listed(cell: str) -> list[str]:
    names = SEPARATORS.split(unicodedata.normalize("NFC", cell).replace(",", ";"))
    return [" ".join(name.split()) for name in names if name.strip()]


def checksum(cell: str) -> str:
    """The same whatever a spreadsheet does to spaces and separators."""
    return f"{zlib.crc32(joined(listed(cell)).encode()):08x}"


def checksums_cell(cells: Mapping[str, str]) -> str:
    return " ".join(checksum(cells.get(column, "")) for column in CHECKED)


def read_checksums(cell: str) -> dict[str, str] | None:
    """By column. None if the cell has been damaged."""
    sums = re.findall(r"\b[0-9a-f]{8}\b", cell.lower())
    return dict(zip(CHECKED, sums, strict=True)) if len(sums) == len(CHECKED) else None
