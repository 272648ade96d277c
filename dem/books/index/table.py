"""The index as rows of a spreadsheet, and as records. The stage that corrects reads the rows back."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from dem.books.index.carrying import TableRow, table_rows
from dem.books.index.entries import Index, IndexEntry
from dem.books.index.filing import page_ranges
from dem.books.index.found_names import MORE_PAGES, found_as_cell, spellings_cell
from dem.books.index.people_rows import COLUMNS as PEOPLE_COLUMNS
from dem.books.index.people_rows import person_cells, person_fields, see_rows
from dem.books.pipeline import Pipeline
from dem.books.stages.correct.location_edits import RowLocation
from dem.books.stages.correct.rows import APART
from dem.corpora.grouping import grouped
from dem.corpora.meanings import PERSON, meaning_of
from dem.corpora.passages import Identity

IDENTITY_COLUMNS = ("id", "latitude", "longitude", "candidates", "located_by")
_COLUMNS = (
    *("name", "label", "count", "confidence", "spellings", "pages", "rule"),
    *("id", "latitude", "longitude", "candidates", "found_as", "located_by", "located_as"),
)
_LONGEST_CELL = 30_000  # spreadsheets hold little more


def identity_cells(one: Identity | IndexEntry) -> list[Any]:
    return [one.id, one.latitude, one.longitude, "; ".join(one.candidates) or None, one.located_by]


def identity_fields(one: Identity | IndexEntry) -> dict[str, Any]:
    """Those that it has."""
    fields = {column: getattr(one, column) for column in IDENTITY_COLUMNS}
    return {column: value for column, value in fields.items() if value not in (None, ())}


def index_records(index: Index) -> Iterator[dict[str, Any]]:
    books = index.short_names()
    for entry in index.entries():
        record = {
            "name": entry.name,
            "label": entry.label,
            "count": entry.count,
            "confidence": entry.confidence,
            "spellings": entry.spellings,
            "places": [{k: v for k, v in place._asdict().items() if v is not None} for place in entry.places],
            **identity_fields(entry),
        }
        if entry.person:
            record |= person_fields(entry, index.people[entry.person])
        if len(books) > 1:
            record["books"] = {books[source]: count for source, count in entry.counts_by_source.items()}
        yield record


def index_rows(index: Index, pipeline: Pipeline) -> Iterator[Sequence[Any]]:
    """Pages too many for one cell go on in further rows, which have no count."""
    books = index.short_names()
    columns = list(_COLUMNS)
    if pipeline.has_people:
        columns[2:2] = PEOPLE_COLUMNS[:4]
        columns[columns.index("rule") : columns.index("rule")] = PEOPLE_COLUMNS[4:]
    if pipeline.has_dates or pipeline.local_corrector.rows:
        columns[columns.index("rule") : columns.index("rule")] = ["where", "year"]
    if len(books) > 1:
        columns.append("books")
    yield columns
    rows = sorted(_rows(index, pipeline, books), key=lambda row: index.order(row["label"], row["name"]))
    for cells in rows:
        groups = list(grouped(cells.pop("pages", ()), lambda page: len(page) + 2, _LONGEST_CELL))
        for group in groups or [[]]:
            cells["pages"] = ", ".join(group) or None
            yield [cells.get(column) for column in columns]
            cells = {"name": cells["name"], "label": cells["label"], "found_as": MORE_PAGES}
    for cells in pipeline.local_corrector.carried(books):
        yield [cells.get(column) for column in columns]


def _rows(index: Index, pipeline: Pipeline, books: Mapping[str, str]) -> Iterator[dict[str, Any]]:
    entries = index.entries()
    of_names = [entry for entry in entries if not entry.person and not entry.where]
    apart = [TableRow(entry=one, spellings=one.spellings, rules={APART}) for one in entries if one.where]
    for row in [*table_rows(of_names, index, pipeline.corrector), *apart]:
        yield _cells(row, books) | {"pages": pages_of(row.entry, books, pipeline.has_people)}
    absent = dict(index.people)
    for entry in sorted(entries, key=lambda entry: -entry.count):
        if entry.person:
            cells = _cells(TableRow(entry=entry, spellings=entry.spellings), books)
            pages = pages_of(entry, books, as_ranges=True)
            cells |= person_cells(absent.pop(entry.person), index.people, cells["spellings"])
            yield cells | {"pages": pages}
            yield from see_rows(entry)
    for person in absent.values():
        label = next((one for one in pipeline.types if meaning_of(one) == PERSON), "")
        spellings = spellings_cell(dict.fromkeys(person.other_names, 0))
        yield person_cells(person, index.people, spellings) | {"label": label, "count": 0}


def _cells(row: TableRow, books: Mapping[str, str]) -> dict[str, Any]:
    entry = row.entry
    point = None if entry.latitude is None or entry.longitude is None else (entry.latitude, entry.longitude)
    location = RowLocation(id=entry.id, point=point, by=entry.located_by)
    absent = sorted(spelling for spelling, count in row.spellings.items() if not count)
    return {
        "name": entry.name,
        "label": entry.label,
        "count": entry.count,
        "confidence": entry.confidence if entry.count else None,
        "spellings": spellings_cell(entry.spellings | dict.fromkeys(absent, 0)),
        "where": entry.where,
        "rule": "; ".join(sorted(row.rules)) or None,
        **dict(zip(IDENTITY_COLUMNS, identity_cells(entry), strict=True)),
        "found_as": found_as_cell(sorted(row.found)),
        "located_as": str(location) if entry.located_by else None,
        "books": books_cell(entry, books) or None,
    }


def books_cell(entry: IndexEntry, books: Mapping[str, str]) -> str:
    """`books` are short names, by source."""
    return "; ".join(f"{books[source]} ({count})" for source, count in entry.counts_by_source.items())


def pages_of(entry: IndexEntry, books: Mapping[str, str], as_ranges: bool = False) -> Iterator[str]:
    for source, places in entry.places_by_source().items():
        book = f"{books[source]}: " if len(books) > 1 else ""
        ranges = page_ranges(places) if as_ranges else zip(places, places, strict=True)
        for number, (first, last) in enumerate(ranges):
            beginning = str(first) if number else book + first.cited()
            yield beginning if last is first else f"{beginning}-{last.page}"
