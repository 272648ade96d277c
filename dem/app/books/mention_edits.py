"""Corrections that are made in the text: of one mention, or of all that are like it."""

import json
from collections.abc import Iterable, Sequence
from sqlite3 import Connection

from dem.app.books import log
from dem.app.books.building import key_of
from dem.app.books.log import Correction, Record
from dem.app.books.name_rows import by_name, cells_of, is_apart, name_cells, parted
from dem.app.books.pieces import line_at
from dem.app.books.rows import Cells, Row, index_row, with_rule
from dem.app.books.snapshot import Snapshot, text_of
from dem.app.books.wording import counted, quoted
from dem.books.index.filing import sorted_as
from dem.books.index.found_names import spellings_cell
from dem.books.pages.rendering import kinds_of
from dem.books.sources.references import page_label
from dem.books.stages.correct.extents import mention_extent
from dem.books.stages.correct.rows import ALWAYS, APART, NEVER
from dem.corpora.arabic.clitics import Clitics, readings
from dem.corpora.arabic.headings import Headings, name_key, spelling_of, type_and_spelling
from dem.corpora.arabic.occurrences import NameFinder
from dem.corpora.arabic.spelling import undiacritised
from dem.corpora.arabic.usage import Usage
from dem.corpora.errors import DemError, require_known
from dem.corpora.meanings import PERSON, meaning_of

_NO_WORDS = "Those are no words of this book. Load the page again."


class MentionEditor:
    def __init__(self, db: Connection, snapshot: Snapshot) -> None:
        self._db, self._snapshot, self._books = db, snapshot, snapshot.books()
        self._kinds = kinds_of(snapshot.fact("types"))

    def correction(self, book: int, start: int, end: int, label: str | None, all_like_it: bool) -> Correction:
        """The words become one name, or none without a label. The names that they overlap go."""
        require_known("type", [label] if label else [], self._kinds)
        old = self._snapshot.mentions_in(book, start, end)
        if not label and not old:
            raise DemError("There is no name here to remove.")
        new = self._mention(book, start, end, label, old) if label else None
        correction = Correction(summary="", book=book, start=start)
        if all_like_it:
            self._change_all(correction, old, new)
        else:
            self.change(correction, old, [new] if new else [])
        correction.summary = self._summary(correction, old, new, all_like_it)
        return correction

    def change(self, correction: Correction, old: Sequence[Record], new: Sequence[Record]) -> None:
        """With a row for each mention."""
        staying = set(map(self._where, new))
        # A name replaces those that it overlaps, unless they have been set apart.
        for one in old:
            if not new or (self._where(one) not in staying and is_apart(self._snapshot.entry(one["entry"]))):
                correction.rows.append(self.row(one, NEVER))
        correction.rows += [self.row(one, ALWAYS) for one in new]
        self.show(correction, old, new)

    def row(self, mention: Record, rule: str) -> Row:
        entry = self._snapshot.entry(mention["entry"])
        if rule == ALWAYS and entry and is_apart(entry):
            return self.row_apart(mention, json.loads(entry["cells"]))
        cells = {
            "name": mention["text"],
            "label": mention["label"],
            "rule": rule,
            "person": mention.get("person"),
        }
        return index_row(cells | {"where": self._where(mention)})

    def row_apart(self, mention: Record, entry_cells: Cells) -> Row:
        cells = {
            column: entry_cells.get(column) for column in ("name", "label", "id", "latitude", "longitude")
        }
        spellings = spellings_cell({spelling_of(mention["text"]): 0})
        return index_row(cells | {"rule": APART, "spellings": spellings, "where": self._where(mention)})

    def show(self, correction: Correction, old: Sequence[Record], new: Sequence[Record]) -> None:
        """With their entries, which undoing may need after those have left the index."""
        present = {entry["key"] for entry in correction.effect.after.get("entries", ())}
        for key, mention in {
            one["entry"]: one for one in (*new, *old) if one["entry"] not in present
        }.items():
            entry = self._snapshot.entry(key)
            correction.effect.replace("entries", [entry] if entry else [], [entry or new_entry(mention)])
        correction.effect.replace("mentions", old, new)

    def change_names(
        self, correction: Correction, cells: Cells | None, old: Sequence[Record], label: str | None
    ) -> None:
        """Retype or remove all the mentions of a row of names. One that has its own row gets a new one."""
        if cells:
            correction.rows.append(index_row(cells | ({"label": label} if label else {"rule": NEVER})))
        new = [one | {"label": label, "entry": key_of(label, one["heading"])} for one in old] if label else []
        own = {row.cells.get("where") for row in log.standing_edits(self._db)}
        for mention in new or old:
            if self._where(mention) in own:
                correction.rows.append(self.row(mention, ALWAYS if label else NEVER))
        self.show(correction, old, new)

    def _where(self, mention: Record) -> str:
        return mention_extent(self._books[mention["book"]]["name"], mention["start"], mention["end"])

    def _change_all(self, correction: Correction, old: Sequence[Record], new: Record | None) -> None:
        extents = [(one["start"], one["end"]) for one in old]
        if new and extents == [(new["start"], new["end"])] and old[0]["label"] != new["label"]:
            self._change_name(correction, old[0], new["label"])
            return
        for mention in {(one["label"], one["heading"]): one for one in old}.values():
            # A name that is always found replaces a shorter one, but not a longer one.
            if not new or mention["start"] < new["start"] or mention["end"] > new["end"]:
                if new and _name_of(mention) == _name_of(new):
                    raise DemError("Both extents give the same name, so change this mention alone.")
                self._change_name(correction, mention, None)
        if new:
            cells = name_cells(log.standing_edits(self._db, correction.rows), new["label"], new["heading"])
            correction.rows = [row for row in correction.rows if row.cells is not cells]
            correction.rows.append(index_row(with_rule(cells, ALWAYS)))
            self.change(correction, old, [new])
            for replaced, added in self._others_in_part(new):
                self.show(correction, replaced, [added])

    def _change_name(self, correction: Correction, mention: Record, label: str | None) -> None:
        """With any clitics, and not the other names of its entry."""
        kind, heading = mention["label"], mention["heading"]
        alike = self._snapshot.all("SELECT * FROM mentions WHERE heading = ? AND label = ?", heading, kind)
        if meaning_of(kind) == PERSON:  # whose own row is about the man, and not about a name
            self.change_names(
                correction, name_cells(log.standing_edits(self._db), kind, heading), alike, label
            )
            return
        for entry in filter(None, map(self._snapshot.entry, dict.fromkeys(one["entry"] for one in alike))):
            names = by_name(self._snapshot.mentions_of(entry["key"]))
            name = next(name for name, own in names.items() if any(one["heading"] == heading for one in own))
            cells = None if is_apart(entry) else self.take_out(correction, entry, name, names)
            self.change_names(correction, cells, names[name], label)

    def take_out(
        self, correction: Correction, entry: Record, name: str, names: dict[str, list[Record]]
    ) -> Cells:
        """The cells for one of an entry's `names`. The others keep what has been corrected of the entry."""
        standing = log.standing_edits(self._db)
        cells = cells_of(standing, entry)
        if len(names) == 1:
            return cells
        own, rest = parted(cells, name, names)
        subjects = set(index_row(cells).subjects)
        if any(not subjects.isdisjoint(row.subjects) for row in standing):
            correction.rows.append(index_row(rest))
        spellings = dict.fromkeys(one["text"] for other in names if other != name for one in names[other])
        shown = {"name": rest["name"], "spellings": json.dumps(list(spellings)), "cells": json.dumps(rest)}
        correction.effect.replace("entries", [entry], [entry | shown])
        return own

    def _others_in_part(self, new: Record) -> Iterable[tuple[list[Record], Record]]:
        """So that the reader shows them at once. The pipeline finds the rest."""
        part = (self._snapshot.piece_at(new["book"], new["start"]) or {})["part"]
        pieces = self._snapshot.pieces_of(new["book"], part)
        passages = list(map(self._snapshot.passage, pieces))
        finder = NameFinder([(new["label"], new["heading"])], Clitics(Usage()), passages)
        for piece, passage in zip(pieces, passages, strict=True):
            for found in finder.find(passage):
                start, end = piece["start"] + found.start, piece["start"] + found.end
                old = self._snapshot.mentions_in(new["book"], start, end)
                if start != new["start"] and all(start <= one["start"] and one["end"] <= end for one in old):
                    yield old, self._mention(new["book"], start, end, new["label"], old)

    def _mention(self, book: int, start: int, end: int, label: str, old: Sequence[Record]) -> Record:
        piece = self._snapshot.piece_at(book, start)
        if not piece or not start < end <= piece["end"]:
            raise DemError(_NO_WORDS)
        passage, base = text_of(piece), piece["start"]
        entity = passage.entity(start - base, end - base, label)
        if not entity.text.strip():
            raise DemError(_NO_WORDS)
        alike = next((one for one in old if one["label"] == label), None)
        heading = self._heading(piece, start - base, end - base, label)
        mention = {
            **{"book": book, "start": start, "end": end, "label": label, "text": entity.text},
            **{"entry": key_of(label, heading), "heading": heading, "confidence": 1.0},
            "page": page_label(entity.volume, entity.page),
            "line": line_at(passage, entity.start),
            "year": old[0]["year"] if old else None,
        }
        if alike and (alike["start"], alike["end"]) == (start, end):
            mention |= {"entry": alike["entry"], "heading": alike["heading"]}
        if alike and is_apart(self._snapshot.entry(alike["entry"])):
            mention |= {"entry": alike["entry"]}
        if alike and meaning_of(label) == PERSON:
            mention |= {"entry": alike["entry"], "person": self._given_person(alike)}
        return mention

    def _given_person(self, mention: Record) -> str | None:
        where = self._where(mention)
        rows = (row.cells for row in log.standing_edits(self._db) if row.cells.get("where") == where)
        return next((cells.get("person") for cells in rows), None)

    def _heading(self, piece: Record, start: int, end: int, label: str) -> str:
        """A name that the books already have, or else what the paragraph makes of it."""
        passage = text_of(piece)
        entity = passage.entity(start, end, label)
        spelling = undiacritised(spelling_of(entity.text))
        for name in (spelling, *(reading.base for reading in readings(spelling))):
            if self._snapshot.one("SELECT 1 FROM mentions WHERE heading = ? LIMIT 1", name):
                return name
        usage = Usage()
        usage.read(passage)
        headings = Headings(usage)
        headings.read(passage.with_entities([entity]))
        return headings.filed()[type_and_spelling(entity)]

    def _summary(
        self, correction: Correction, old: Sequence[Record], new: Record | None, all_like_it: bool
    ) -> str:
        def name(one: Record) -> str:
            return f"every {quoted(one['heading'])}" if all_like_it else quoted(one["text"])

        before, after = (correction.effect.before["mentions"], correction.effect.after["mentions"])
        if not new:
            removed = f"Removed {' and '.join(dict.fromkeys(map(name, old)))}"
            return f"{removed}: {counted(len(before), 'mention')}" if all_like_it else removed
        kind, has_same_words = self._kinds[new["label"]].one, [one["text"] for one in old] == [new["text"]]
        is_retyped = has_same_words and old[0]["label"] != new["label"]
        if is_retyped:
            summary = f"Changed {name(new)} from {self._kinds[old[0]['label']].one} to {kind}"
        elif has_same_words or not old:
            summary = f"{'Confirmed' if old else 'Marked'} {name(new)} as {kind}"
        else:
            replaced = " and ".join(quoted(one["text"]) for one in old)
            summary = f"Marked {name(new)} as {kind}, in place of {replaced}"
        if not all_like_it:
            return summary
        if is_retyped:
            return f"{summary}: {counted(len(after), 'mention')}"
        count = sum(_name_of(one) == _name_of(new) for one in after)
        return f"{summary}: {counted(count, 'mention')} in this part, and any that the other parts have"


def _name_of(mention: Record) -> tuple[str, str]:
    return mention["label"], name_key(mention["heading"])


def new_entry(mention: Record) -> Record:
    name = mention["heading"]
    return {
        **{"key": mention["entry"], "label": mention["label"], "name": name, "sorted_as": sorted_as(name)},
        **{"spellings": json.dumps([mention["text"]]), "candidates": "[]", "person": mention.get("person")},
    }
