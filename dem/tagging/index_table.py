"""The index as rows of a spreadsheet, and as records. `corrections` reads the rows back."""

from collections.abc import Iterator, Sequence
from typing import Any

from dem.corpora.grouping import grouped
from dem.corpora.passages import Identity
from dem.tagging.index import Index, IndexEntry

RULES = NEVER, ALWAYS = "never", "always"
IDENTITY_COLUMNS = ("id", "latitude", "longitude", "candidates")
_LONGEST_CELL = 30_000  # spreadsheets hold little more


def found_as(label: str, name: str) -> str:
    """A row's type and heading as they were written, by which a later edit is known."""
    return f"{label}: {name}"


def identity_cells(one: Identity | IndexEntry) -> list[Any]:
    return [one.id, one.latitude, one.longitude, "; ".join(one.candidates) or None]


def identity_fields(one: Identity | IndexEntry) -> dict[str, Any]:
    """Those that it has."""
    fields = {column: getattr(one, column) for column in IDENTITY_COLUMNS}
    return {column: value for column, value in fields.items() if value not in (None, ())}


def index_records(index: Index) -> Iterator[dict[str, Any]]:
    for entry in index.entries():
        yield {
            "name": entry.name,
            "label": entry.label,
            "count": entry.count,
            "confidence": entry.confidence,
            "spellings": entry.spellings,
            "places": [{k: v for k, v in place._asdict().items() if v is not None} for place in entry.places],
            **identity_fields(entry),
        }


def index_rows(index: Index) -> Iterator[Sequence[Any]]:
    """Pages too many for one cell go on in further rows, which have no count."""
    yield [
        "name",
        "label",
        "count",
        "confidence",
        "spellings",
        "pages",
        "rule",
        *IDENTITY_COLUMNS,
        "found_as",
    ]
    for entry in index.entries():
        spellings = "; ".join(f"{spelling} ({count})" for spelling, count in entry.spellings.items())
        before: list[Any] = [entry.count, entry.confidence, spellings]
        after = [None, *identity_cells(entry), found_as(entry.label, entry.name)]
        pages = pages_of(entry, index.has_several_sources)
        for group in grouped(pages, lambda page: len(page) + 2, _LONGEST_CELL):
            yield [entry.name, entry.label, *before, ", ".join(group), *after]
            before, after = [None] * len(before), [None] * len(after)


def pages_of(entry: IndexEntry, name_sources: bool) -> Iterator[str]:
    # "p." keeps a spreadsheet from taking 1/12 for a date.
    for source, (first, *others) in entry.places_by_source().items():
        yield f"{f'{source}: ' if name_sources else ''}{'' if first.page is None else 'p. '}{first}"
        yield from map(str, others)
