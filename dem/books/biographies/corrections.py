"""Making the corrections of edited tables in the biographies, and keeping account of what each row did."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from dem.books.biographies.biography import Biography, Relation
from dem.books.biographies.cells import (
    EDITABLE,
    NAME_LISTS,
    NEVER,
    ONLY_WRITTEN,
    PEOPLE,
    PLACES,
    YEARS,
    checksum,
    editable_cells,
    listed,
    relations,
)
from dem.books.biographies.edited_rows import COLUMNS, EditedRow, read_edited_rows, typed_year
from dem.books.book import Book
from dem.books.notes import IF_RENAMED, some_of
from dem.books.sources.book_names import names_for
from dem.books.user_tables import unread_columns
from dem.corpora.arabic.headings import may_be_filed_under, name_key
from dem.corpora.arabic.name_parts import NameParts, name_parts
from dem.corpora.meanings import PERSON, is_place, meaning_of
from dem.corpora.options import option
from dem.corpora.passages import USER, Entity


class BiographyCorrections:
    """Where two rows set one cell, the later stands."""

    def __init__(self, tables: Sequence[Path]) -> None:
        self._has_tables, self._was_applied = bool(tables), False
        self.rows = [row for table in tables for row in read_edited_rows(table)]
        self.unmatched: list[EditedRow] = []
        self.refused: list[Biography] = []  # the entries that the user says are no biographies
        self._applied: set[EditedRow] = set()
        self._books: set[str] = set()
        self._notes = [note for table in tables for note in unread_columns(table, COLUMNS, ONLY_WRITTEN)]

    def apply(self, books: Sequence[Book]) -> None:
        self._was_applied = True
        self._books = {names_for(book.file.name)[0] for book in books}
        if not self.rows:
            return
        rows_of: dict[tuple[str, int], list[EditedRow]] = defaultdict(list)
        entries = _Entries([biography for book in books for biography in book.biographies])
        for row in self.rows:
            if biography := entries.meant_by(row):
                rows_of[biography.source, biography.start].append(row)
            else:
                self.unmatched.append(row)
        for book in books:
            kept: list[Biography] = []
            for biography in book.biographies:
                cells = self._changes(biography, rows_of.get((biography.source, biography.start), []))
                is_refused = cells.pop("rule", "") == NEVER
                corrected = _corrected(biography, cells, book) if cells else biography
                born, died = corrected.born, corrected.died
                if cells.keys() & YEARS and born and died and born.year > died.year:
                    self._notes.append(
                        f"{corrected.name} is now born in {born.year}, but dies in {died.year}."
                    )
                (self.refused if is_refused else kept).append(corrected)
            book.biographies = kept

    def _changes(self, biography: Biography, rows: Sequence[EditedRow]) -> dict[str, str]:
        changes: dict[str, str] = {}
        for row in rows:
            as_read = editable_cells(biography)
            if row.checksums:  # its table may have lost the columns of the qualifiers
                as_read |= {column: as_read[column].partition(" ")[0] for column in YEARS}
            for column, cell in row.cells.items():
                if column in changes or column not in row.unsure or listed(cell) != listed(as_read[column]):
                    changes[column] = cell
                    self._applied.add(row)
        return changes

    def notes(self) -> list[str]:
        if not self._has_tables:
            return []
        if not self._was_applied:
            return [f"The corrections of biographies were not used. They need {option('people')}."]
        applied, missed = len(self._applied), len(self.unmatched)
        notes = [f"{applied:,} of the {applied + missed:,} rows that correct a biography were applied."]
        if self.unmatched:
            rows = some_of([f"{row.where} ({row.source}, line {row.line})" for row in self.unmatched])
            notes.append(f"These match no single biography of the books that were tagged: {rows}.")
        if any(names_for(row.source)[0] not in self._books for row in self.unmatched):
            notes.append(IF_RENAMED)
        return [*self._notes, *notes]


class _Entries:
    """Finds the biography that a row is about."""

    def __init__(self, biographies: Sequence[Biography]) -> None:
        self._by_line: dict[int, list[Biography]] = defaultdict(list)
        self._by_opening: dict[str, list[Biography]] = defaultdict(list)
        for biography in biographies:
            self._by_line[biography.line].append(biography)
            self._by_opening[checksum(biography.opening)].append(biography)

    def meant_by(self, row: EditedRow) -> Biography | None:
        """A row that the table wrote knows its opening words, so it follows an entry that has moved."""
        if row.checksums:
            found = [
                one
                for one in self._by_opening[row.checksums["opening"]]
                if names_for(one.source)[0] == names_for(row.source)[0]
            ]
        else:
            found = [one for one in self._by_line[row.line] if _may_be_one_file(one.source, row.source)]
        found = [one for one in found if one.source == row.source] or found
        found = [one for one in found if one.line == row.line] or found
        return found[0] if len(found) == 1 else None


def _may_be_one_file(first: str, second: str) -> bool:
    return names_for(first)[-1] in names_for(second) or names_for(second)[-1] in names_for(first)


def _corrected(biography: Biography, cells: Mapping[str, str], book: Book) -> Biography:
    changes: dict[str, Any] = {"name": cells.get("name", biography.name), "parts": _parts(biography, cells)}
    if "known_as" in cells:
        changes["known_as"] = changes["parts"].known_as
    for column, cell in cells.items():
        if column in YEARS:
            changes[column] = typed_year(cell)
        elif column in PLACES or column in PEOPLE:
            named = tuple(_relation(name, column, biography, book) for name in listed(cell))
            changes[column] = next(iter(named), None) if column == "died_in" else named
    return replace(biography, **changes, corrected=tuple(column for column in EDITABLE if column in cells))


def _parts(biography: Biography, cells: Mapping[str, str]) -> NameParts:
    """A new name has its own parts, and keeps those that the entry gave apart from the old name."""
    parts: dict[str, Any] = biography.parts._asdict()
    if "name" in cells:
        old, new = name_parts(biography.name), name_parts(cells["name"])
        for field in NAME_LISTS.values():
            apart = [one for one in parts[field] if one not in getattr(old, field) + getattr(new, field)]
            parts[field] = (*getattr(new, field), *apart)
        parts.update(ism=new.ism, fathers=new.fathers)
    parts["ism"] = cells.get("ism", parts["ism"])
    for column, field in NAME_LISTS.items():
        if column in cells:
            cell = re.sub(r"(?:^| )ا?بن ", ";", cells[column]) if column == "fathers" else cells[column]
            parts[field] = tuple(listed(cell))
    return NameParts(**parts)


def _relation(name: str, column: str, biography: Biography, book: Book) -> Relation:
    """A name that was read keeps its evidence, and one that the entry mentions gets that mention."""
    for relation in relations(biography, column):
        if name_key(relation.name) == name_key(name):
            return relation._replace(name=name)
    for mention in biography.mentions:
        is_of_its_kind = is_place(mention.label) if column in PLACES else meaning_of(mention.label) == PERSON
        is_named = name_key(book.heading_of(mention)) == name_key(name)
        if is_of_its_kind and (is_named or may_be_filed_under(mention.label, mention.text, name)):
            return Relation(mention=mention, cue=USER, name=name)
    typed = Entity(start=0, end=0, label="LOC" if column in PLACES else "PERS", text=name)
    return Relation(mention=typed, cue=USER, name=name)
