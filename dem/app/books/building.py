"""Writing the pipeline's result as a snapshot."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from itertools import chain, count
from typing import Any

from dem.app.books import library
from dem.app.books.log import Record
from dem.app.books.pieces import pieces_of
from dem.app.books.rows import Cells
from dem.app.books.running import Result
from dem.app.books.snapshot import SCHEMA, Snapshot, path_for, stored_snapshots
from dem.app.worker import Work
from dem.books.biographies.cells import editable_cells
from dem.books.biographies.network import teaching_network
from dem.books.biographies.table import biography_rows
from dem.books.book import Book
from dem.books.index.entries import Index, IndexEntry, entry_numbers
from dem.books.index.table import index_rows
from dem.books.pages.blocks import contents_line
from dem.books.sources.book_names import title_of
from dem.books.sources.references import page_label
from dem.corpora.arabic.headings import name_key, spelling_of
from dem.corpora.arabic.spelling import is_arabic
from dem.corpora.detection import DOCUMENTS
from dem.corpora.direction import direction_of
from dem.corpora.files import atomic


def write_snapshot(work: Work, result: Result) -> None:
    work.progress("Making the index")
    with atomic(path_for(work.folder, work.number)) as draft:
        draft.touch()
        with closing(Snapshot(draft)) as snapshot:
            snapshot.db.executescript(SCHEMA)
            with snapshot.db:
                snapshot.db.execute("BEGIN")
                _fill(snapshot, result)
            with work.folder.reading() as db:
                snapshot.catch_up(db)
    for old in stored_snapshots(work.folder)[:-2]:  # a page may be about to open the one before
        with suppress(OSError):
            old.unlink()


def key_of(label: str, name: str, is_apart: bool = False) -> str:
    """An entry's, unless it is a person or the books locate it differently."""
    return f"{label} {name_key(name)}{' apart' if is_apart else ''}"


def _fill(snapshot: Snapshot, result: Result) -> None:
    pipeline, books = result.pipeline, result.books
    numbers = {book.name: book.id for book in result.stored}
    index = Index(books)
    entries = index.entries()
    keys = _keys(entries)
    for book in books:
        _add_text(snapshot, book, numbers[book.file.name])
    key_of_mention = iter([keys[number] for number in entry_numbers(entries).values()])
    for book in books:
        snapshot.insert("mentions", _mentions(book, numbers[book.file.name], key_of_mention))
    snapshot.insert("entries", _entries(index, entries, keys, _as_cells(index_rows(index, pipeline))))
    snapshot.insert("proposals", _proposals(index))
    snapshot.insert("links", _links(books, numbers))
    rows = _as_cells(biography_rows(books, pipeline.biography_corrections))
    snapshot.insert("biographies", _biographies(books, numbers, rows))
    snapshot.set_facts(
        inputs=result.inputs,
        patched_to=result.last_line,
        types=pipeline.types,
        notes=pipeline.notes() if books else [],
        credit=pipeline.gazetteer.credit if pipeline.gazetteer else None,
    )


def _as_cells(rows: Iterator[Sequence[Any]]) -> Iterator[Cells]:
    header = next(rows)
    return (dict(zip(header, row, strict=True)) for row in rows)


def _keys(entries: Iterable[IndexEntry]) -> list[str]:
    keys: dict[str, None] = {}
    for entry in entries:
        key = entry.person or key_of(entry.label, entry.name, bool(entry.where))
        while key in keys:  # a place that the books locate differently
            key += "+"
        keys[key] = None
    return list(keys)


def _add_text(snapshot: Snapshot, book: Book, number: int) -> None:
    pieces = list(pieces_of(book.passages))
    records, pages = [], dict[str, int]()
    for start, part, passage in pieces:
        text = json.dumps(library.passage_record(passage), ensure_ascii=False)
        extent = {"book": number, "start": start, "end": start + len(passage.text), "part": part}
        records.append(
            extent | {"heading": contents_line(passage), "level": passage.heading_level, "passage": text}
        )
        for position in (0, *(page.position for page in passage.pages if page.position < len(passage.text))):
            pages.setdefault(page_label(*passage.page_at(position)), start + position)
    snapshot.insert("pieces", records)
    snapshot.insert("pages", ({"book": number, "page": page, "start": pages[page]} for page in pages if page))
    opening = " ".join(piece.passage.prose for piece in pieces[:20])[:2000]
    record = {
        "id": number,
        "name": book.file.name,
        "title": _free_title(title_of(pieces[0].passage), snapshot),
        "words": sum(len(piece.passage.prose.split()) for piece in pieces),
        "parts": pieces[-1].part,
        "direction": direction_of(opening),
        "is_arabic": direction_of(opening) == "rtl" and is_arabic(opening),
        "unit": "paragraph" if book.file.kind in DOCUMENTS else "line",
    }
    snapshot.insert("books", [record])


def _free_title(title: str, snapshot: Snapshot) -> str:
    """Two volumes or editions may have one title."""
    taken = {book["title"] for book in snapshot.books().values()}
    numbered = (f"{title} ({number})" for number in count(2))
    return next(one for one in chain([title], numbered) if one not in taken)


def _mentions(book: Book, number: int, keys: Iterator[str]) -> Iterator[Record]:
    offset, headings = 0, book.headings or {}
    for passage in book.passages:
        for entity, line in zip(passage.entities, passage.entity_lines(), strict=True):
            spelling = spelling_of(entity.text)
            yield {
                "book": number,
                "start": offset + entity.start,
                "end": offset + entity.end,
                "entry": next(keys),
                "label": entity.label,
                "text": entity.text,
                "heading": headings.get((entity.label, spelling), spelling),
                "confidence": entity.confidence or 0,
                "page": page_label(entity.volume, entity.page),
                "line": line,
                "year": entity.date.year if entity.date else None,
            }
        offset += passage.length


def _entries(
    index: Index, entries: Sequence[IndexEntry], keys: Sequence[str], rows: Iterable[Cells]
) -> Iterator[Record]:
    """Each with its row of the index, which is what a correction edits."""
    telling = ("label", "name", "count", "person", "id", "latitude", "longitude", "located_by", "where")
    row_of = {tuple(cells.get(column) for column in telling): cells for cells in rows}
    for entry, key in zip(entries, keys, strict=True):
        cells = row_of[tuple(getattr(entry, column) for column in telling)]
        yield vars(entry) | {
            "key": key,
            "sorted_as": index.order(entry.label, entry.name)[1],
            "spellings": json.dumps(list(entry.spellings), ensure_ascii=False),
            "candidates": json.dumps(entry.candidates, ensure_ascii=False),
            "cells": json.dumps(cells | {"pages": None, "proposed": None}, ensure_ascii=False),
        }


def _proposals(index: Index) -> Iterator[Record]:
    for person in index.people.values():
        for proposal in person.proposals:
            one, other = sorted([person.id, proposal.person])
            yield {"one": one, "other": other, "evidence": proposal.evidence}


def _links(books: Sequence[Book], numbers: Mapping[str, int]) -> Iterator[Record]:
    for link in teaching_network(books).links:
        start = int(link.mention.rpartition(":")[2].partition("-")[0]) if link.mention else None
        yield link._asdict() | {"book": numbers[link.source], "start": start}


def _biographies(
    books: Iterable[Book], numbers: Mapping[str, int], rows: Iterable[Cells]
) -> Iterator[Record]:
    biographies = (biography for book in books for biography in book.biographies)
    for biography, row in zip(biographies, rows, strict=False):  # the last rows have no biography
        # A year and its qualifier are edited as one cell.
        cells = row | editable_cells(biography) | {"born_qualifier": None, "died_qualifier": None}
        place = {"book": numbers[biography.source], "start": biography.start, "end": biography.end}
        life = {"entry": biography.person, "born": row["born"], "died": row["died"]}
        yield place | life | biography_fields(cells)


def biography_fields(cells: Cells) -> Record:
    return {"name": cells["name"], "cells": json.dumps(cells, ensure_ascii=False)}
