"""A name or a year that is corrected in the index or in the table of biographies, as the other has it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from dem.books.biographies.biography import Biography
from dem.books.biographies.cells import EDITABLE, NAME_LISTS, YEARS
from dem.books.book import Book
from dem.books.notes import some_of
from dem.books.people.person import Person
from dem.books.people.rows import PersonRow
from dem.corpora.dates import Date
from dem.corpora.passages import USER

_COLUMNS = {"name": {"name", "ism", *NAME_LISTS}, "born": {"born"}, "died": {"died"}}  # by field of `Person`


def with_carried(
    read: Mapping[str, Any], biographies: Sequence[Biography], rows: Sequence[PersonRow]
) -> tuple[dict[str, Any], list[str]]:
    """His name and years, and which of them the user gave in a table of biographies.

    An index carries those on, but gives way whenever such a table speaks for itself.
    """
    corrected = {column for biography in biographies for column in biography.corrected}
    fresh = {field for field, columns in _COLUMNS.items() if corrected & columns}
    carried = {
        field: getattr(row.written, field)
        for row in rows
        for field in _COLUMNS
        if field in row.written.corrected and field not in fresh
    }
    return {**read, **carried}, sorted({*fresh, *carried})


def give_years(books: Sequence[Book], people: Mapping[str, Person]) -> list[str]:
    """To each biography, those that the user gave its subject. Returns notes."""
    disputed = []
    for book in books:
        biographies = []
        for biography in book.biographies:
            person = people[biography.person or ""]
            for column in YEARS:
                year, date = getattr(person, column), getattr(biography, column)
                is_edited = year != getattr(person.written, column)
                is_carried = column in person.written.corrected and year is not None
                if not (is_edited or is_carried) or year == (date and date.year):
                    continue
                if column not in biography.corrected:
                    biography = _with_year(biography, column, year)
                elif is_edited:
                    disputed.append(f"{column} of {person.name} ({biography.source}, line {biography.line})")
            biographies.append(biography)
        book.biographies = biographies
    if not disputed:
        return []
    return [f"Your index and your biographies differ on {some_of(disputed)}. Each table keeps its own year."]


def _with_year(biography: Biography, column: str, year: int | None) -> Biography:
    date = Date(start=0, end=0, text="", year=year, basis=USER) if year else None
    corrected = tuple(one for one in EDITABLE if one in (column, *biography.corrected))
    changes: dict[str, Any] = {column: date}
    return replace(biography, **changes, corrected=corrected)
