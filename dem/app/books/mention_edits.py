"""Corrections that are made in the text: of one mention, or of all that are like it."""

import json
from collections.abc import Iterable, Mapping, Sequence
from sqlite3 import Connection

from dem.app.books import log
from dem.app.books.building import key_of
from dem.app.books.log import Correction, Record
from dem.app.books.rows import Cells, Row, index_row, with_rule
from dem.app.books.snapshot import Snapshot, text_of
from dem.books.index.filing import sorted_as
from dem.books.index.found_names import FoundName
from dem.books.pages.rendering import kinds_of
from dem.books.sources.references import page_label
from dem.books.stages.correct.extents import mention_extent
from dem.books.stages.correct.rows import ALWAYS, NEVER
from dem.corpora.arabic.clitics import Clitics, readings
from dem.corpora.arabic.headings import Headings, name_key, spelling_of, type_and_spelling
from dem.corpora.arabic.occurrences import NameFinder
from dem.corpora.arabic.spelling import undiacritised
from dem.corpora.arabic.usage import Usage
from dem.corpora.errors import DemError, require_known
from dem.corpora.meanings import PERSON, meaning_of
from dem.corpora.passages import count_lines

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
        correction = Correction(summary=self._summary(old, new, all_like_it), book=book, start=start)
        if all_like_it:
            self._change_all(correction, old, new)
        else:
            self.change(correction, old, [new] if new else [])
        return correction

    def change(self, correction: Correction, old: Sequence[Record], new: Sequence[Record]) -> None:
        """With a row for each mention."""
        correction.rows += [self.row(one, ALWAYS) for one in new] or [self.row(one, NEVER) for one in old]
        self.show(correction, old, new)

    def row(self, mention: Record, rule: str) -> Row:
        cells = {
            "name": mention["text"],
            "label": mention["label"],
            "rule": rule,
            "person": mention.get("person"),
        }
        return index_row(cells | {"where": self._where(mention)})

    def show(self, correction: Correction, old: Sequence[Record], new: Sequence[Record]) -> None:
        """With their entries, which undoing may need after those have left the index."""
        present = {entry["key"] for entry in correction.effect.after.get("entries", ())}
        for key, mention in {
            one["entry"]: one for one in (*new, *old) if one["entry"] not in present
        }.items():
            entry = self._snapshot.entry(key)
            correction.effect.replace("entries", [entry] if entry else [], [entry or _new_entry(mention)])
        correction.effect.replace("mentions", old, new)

    def change_names(
        self, correction: Correction, cells: Cells, old: Sequence[Record], label: str | None
    ) -> None:
        """Retype or remove all the mentions of a row of names. One that has its own row gets a new one."""
        changes = {"label": label} if label else {"rule": NEVER}
        correction.rows.append(index_row(cells | changes))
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
            self.change_names(correction, self._cells(old[0]), self._alike(old[0]), new["label"])
            return
        for mention in {(one["label"], one["heading"]): one for one in old}.values():
            # A name that is always found replaces a shorter one, but not a longer one.
            if not new or mention["start"] < new["start"] or mention["end"] > new["end"]:
                self.change_names(correction, self._cells(mention), self._alike(mention), None)
        if new:
            if any(row.subjects[0] == index_row(self._cells(new)).subjects[0] for row in correction.rows):
                raise DemError("Both extents give the same name, so change this mention alone.")
            correction.rows += [index_row(with_rule(self._cells(new), ALWAYS)), self.row(new, ALWAYS)]
            self.show(correction, old, [new])
            for replaced, added in self._others_in_part(new):
                self.show(correction, replaced, [added])

    def _alike(self, mention: Record) -> list[Record]:
        if meaning_of(mention["label"]) != PERSON:
            return self._snapshot.mentions_of(mention["entry"])
        query = "SELECT * FROM mentions WHERE heading = ? AND label = ?"
        return self._snapshot.all(query, mention["heading"], mention["label"])

    def _cells(self, mention: Record) -> Cells:
        """Of the row for its name. A person's own row is about the man, and not about a name."""
        entry = self._snapshot.entry(mention["entry"])
        if entry and not entry["person"]:
            return cells_of(self._db, entry)
        return _name_cells(self._db, mention["label"], mention["heading"])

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
            "line": passage.line
            + (passage.offset is not None and count_lines(passage.text, 0, entity.start)),
            "year": old[0]["year"] if old else None,
        }
        if alike and (alike["start"], alike["end"]) == (start, end):
            mention |= {"entry": alike["entry"], "heading": alike["heading"]}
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

    def _summary(self, old: Sequence[Record], new: Record | None, all_like_it: bool) -> str:
        named = new or old[0]
        name = f"every {quoted(named['heading'])}" if all_like_it else quoted(named["text"])
        if not new:
            return f"Removed {name}"
        is_same = [(one["text"], one["label"]) for one in old] == [(new["text"], new["label"])]
        return f"{'Confirmed' if is_same else 'Marked'} {name} as {self._kinds[new['label']].one}"


def quoted(name: str) -> str:
    """Isolated, so that an Arabic name doesn't reorder the sentence around it."""
    return f"“\u2068{name}\u2069”"


def cells_of(db: Connection, entry: Mapping[str, str]) -> Cells:
    """Its row of the index. An entry that a correction has just made has none yet."""
    return json.loads(entry["cells"]) if entry["cells"] else _name_cells(db, entry["label"], entry["name"])


def _name_cells(db: Connection, label: str, name: str) -> Cells:
    """The row that already gives this name, or else a new one."""
    for row in log.standing_edits(db):
        cells = row.cells
        is_of_names = row.subjects[0].startswith("name ") and cells.get("rule") != NEVER
        if is_of_names and cells.get("label") == label and name_key(cells["name"]) == name_key(name):
            return cells
    return {"name": name, "label": label, "found_as": str(FoundName(label=label, name=name))}


def _new_entry(mention: Record) -> Record:
    name = mention["heading"]
    return {
        **{"key": mention["entry"], "label": mention["label"], "name": name, "sorted_as": sorted_as(name)},
        **{"spellings": json.dumps([mention["text"]]), "candidates": "[]", "person": mention.get("person")},
    }
