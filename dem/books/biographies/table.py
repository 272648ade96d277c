"""The biographies as rows of a spreadsheet, and as records."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from dem.books.biographies.biography import Biography, Relation
from dem.books.biographies.cells import (
    EVIDENCE,
    NEVER,
    PEOPLE,
    PLACES,
    YEARS,
    checksums_cell,
    editable_cells,
    joined,
    qualifier_of,
    relations,
)
from dem.books.biographies.corrections import BiographyCorrections
from dem.books.biographies.edited_rows import EditedRow
from dem.books.book import Book
from dem.books.sources.references import PageReference, page_label
from dem.corpora.dates import Date
from dem.corpora.passages import USER

_COLUMNS = (
    *("name", "ism", "fathers", "kunya", "laqab", "nisbas", "known_as"),
    *("born", "born_qualifier", "died", "died_qualifier", *PLACES, *PEOPLE),
    *("pages", "source", "line", "person", "rule", "corrected"),
    *EVIDENCE,
    "checksums",
)


def biography_records(books: Iterable[Book]) -> Iterator[dict[str, Any]]:
    for book in books:
        yield from map(_record, book.biographies)


def _record(biography: Biography) -> dict[str, Any]:
    parts, born, died, died_in = biography.parts, biography.born, biography.died, biography.died_in
    lists = (column for column in (*PLACES, *PEOPLE) if column != "died_in")
    return {
        "source": biography.source,
        "line": biography.line,
        "person": biography.person,
        "name": biography.name,
        "ism": parts.ism or None,
        "fathers": parts.fathers,
        "kunya": next(iter(parts.kunyas), None),
        "other_kunyas": parts.kunyas[1:],
        "laqabs": parts.laqabs,
        "nisbas": parts.nisbas,
        "known_as": parts.known_as,
        "born": born.year if born else None,
        "died": died.year if died else None,
        "died_in": died_in.name if died_in else None,
        **{column: list(map(_relation_record, relations(biography, column))) for column in lists},
        "pages": pages_of(biography) or None,
        "corrected": biography.corrected,
        "evidence": {
            "name": [quote._asdict() for quote in biography.name_quotes],
            "born": _date_record(born) if born else None,
            "died": _date_record(died) if died else None,
            "died_in": _relation_record(died_in) if died_in else None,
        },
    }


def _relation_record(relation: Relation) -> dict[str, Any]:
    mention = relation.mention
    record = {"text": mention.text, "name": relation.name, "person": mention.person, "cue": relation.cue}
    return record | {"volume": mention.volume, "page": mention.page, "id": mention.id}


def _date_record(date: Date) -> dict[str, Any]:
    return {field: value for field, value in date._asdict().items() if field not in ("start", "end")}


def pages_of(biography: Biography) -> str:
    first, last = _cited(*biography.first_page), page_label(*biography.last_page)
    return (
        first if not first or not last or biography.first_page == biography.last_page else f"{first}–{last}"
    )


def biography_rows(books: Iterable[Book], corrections: BiographyCorrections) -> Iterator[Sequence[Any]]:
    """The last rows carry on the corrections that no biography shows."""
    rows = [_row(biography) for book in books for biography in book.biographies]
    rows += [_row(biography, rule=NEVER) for biography in corrections.refused]
    rows += map(_carried_row, corrections.unmatched)
    yield _COLUMNS
    for row in rows:
        yield [row.get(column) or None for column in _COLUMNS]


def _row(biography: Biography, rule: str = "") -> dict[str, Any]:
    cells = editable_cells(biography) | {"person": biography.person or ""}
    places = [relation for column in PLACES for relation in relations(biography, column)]
    row: dict[str, Any] = {
        **cells,
        "rule": rule,
        "pages": pages_of(biography),
        "source": biography.source,
        "line": biography.line,
        "corrected": joined(biography.corrected),
        "name_evidence": joined(_with_page(*quote) for quote in biography.name_quotes),
        "places_evidence": _evidence(places),
        "teachers_evidence": _evidence(biography.teachers),
        "students_evidence": _evidence(biography.students),
        "checksums": checksums_cell(cells | {"opening": biography.opening}),
    }
    for column in YEARS:
        if date := getattr(biography, column):
            row[column], row[f"{column}_qualifier"] = date.year, qualifier_of(date)
            row[f"{column}_evidence"] = _date_evidence(date)
    return row


def _carried_row(row: EditedRow) -> dict[str, Any]:
    """Its other cells are empty, and have the checksums of empty ones."""
    sums = checksums_cell(row.cells).split()
    checksums = " ".join([row.checksums["opening"], *sums[1:]]) if row.checksums else ""
    corrected = joined(column for column in row.cells if row.checksums or column not in row.unsure)
    return {
        **row.cells,
        "source": row.source,
        "line": row.line,
        "corrected": corrected,
        "checksums": checksums,
    }


def _date_evidence(date: Date) -> str:
    if date.basis == USER:
        return USER
    words = _with_page(date.text, date.volume, date.page)
    return words if date.basis == "written" else f"{words}, {date.basis}"


def _evidence(found: Iterable[Relation]) -> str:
    """Each cue with the names that follow it, as the text has them."""
    lists = groupby(found, key=lambda one: (one.cue, one.mention.volume, one.mention.page))
    return joined(
        _with_page(f"{cue}: {'، '.join(one.mention.text for one in own)}", volume, page)
        for (cue, volume, page), own in lists
    )


def _with_page(words: str, volume: int | str | None, page: int | str | None) -> str:
    return words if page is None else f"{words} ({_cited(volume, page)})"


def _cited(volume: int | str | None, page: int | str | None) -> str:
    return "" if page is None else PageReference(source="", volume=volume, page=page).cited()
