"""Corrections of a whole entry of the index or of a biography, as edits of its row."""

import json
import uuid
from collections.abc import Mapping, Sequence
from sqlite3 import Connection

from dem.app.books.building import biography_fields, key_of
from dem.app.books.log import Correction, Record
from dem.app.books.mention_edits import MentionEditor, cells_of, quoted
from dem.app.books.rows import Cells, biography_row, identifiers, index_row, with_rule
from dem.app.books.snapshot import Snapshot
from dem.books.biographies.cells import EDITABLE, YEARS, joined, listed
from dem.books.biographies.edited_rows import edited_row, typed_year
from dem.books.people.person import Written, check_life
from dem.books.stages.correct.rows import ALWAYS, NEVER, UNLOCATED
from dem.books.user_tables import UserRow
from dem.corpora.errors import DemError, require_known
from dem.corpora.meanings import PERSON, meaning_of
from dem.corpora.passages import USER


class EntryEditor:
    def __init__(self, db: Connection, snapshot: Snapshot, entry: Record) -> None:
        self._db, self._snapshot, self._entry = db, snapshot, entry
        self._mentions = MentionEditor(db, snapshot)

    def describe(self, form: Mapping[str, str]) -> Correction:
        """Its name, and a person's years and identifier."""
        typed = _typed(form)
        if not typed["name"]:
            raise DemError("The name can't be empty.")
        changes: Cells = {"name": typed["name"]}
        if self._entry["person"]:
            changes |= {"born": typed.year("born"), "died": typed.year("died"), "id": typed["id"] or None}
            check_life(changes["born"], changes["died"], typed)
        changed = [field for field, value in changes.items() if value != self._entry[field]]
        if not changed:
            raise DemError("Nothing has been changed.")
        return self._edited(f"Changed {', '.join(changed)} of", changes, changes)

    def locate(self, form: Mapping[str, str]) -> Correction:
        """At a point, or at one of its candidates, or nowhere."""
        cells, typed = self._cells(self._entry), _typed(form)
        place: Cells = {"id": None, "latitude": None, "longitude": None, "located_by": USER}
        if typed["candidate"]:
            known = [one.partition(" (")[0] for one in json.loads(self._entry["candidates"])]
            require_known("candidate", [typed["candidate"]], known)
            place["id"] = typed["candidate"]
        elif not typed["unlocate"]:
            place["latitude"], place["longitude"] = typed.coordinates()
            if place["latitude"] is None:
                raise DemError("Give a latitude and a longitude, or choose a point on the map.")
        changes = with_rule(cells, UNLOCATED, bool(typed["unlocate"])) | place | {"located_as": None}
        return self._edited("Unlocated" if typed["unlocate"] else "Located", changes, place)

    def retype(self, label: str | None) -> Correction:
        """Without a label it is no name."""
        entry, old = self._entry, self._snapshot.mentions_of(self._entry["key"])
        require_known("type", [label] if label else [], self._snapshot.fact("types"))
        if label == entry["label"]:
            raise DemError("It has that type already.")
        correction = self._correction("Changed the type of" if label else "Removed")
        if not entry["person"]:
            self._mentions.change_names(correction, self._cells(entry), old, label)
            return correction
        new = [one | {"label": label, "entry": key_of(label, one["heading"])} for one in old] if label else []
        self._mentions.change(correction, old, new)
        return correction

    def merge_into(self, other: Record) -> Correction:
        entry = self._entry
        if entry["key"] == other["key"] or entry["label"] != other["label"]:
            raise DemError("Only two different entries of one type can be merged.")
        correction = self._correction("Merged", f" into {quoted(other['name'])}")
        own, kept = self._cells(entry), self._cells(other)
        spellings = json.dumps([*json.loads(other["spellings"]), *json.loads(entry["spellings"])])
        shown: Record = {"spellings": spellings}
        if meaning_of(entry["label"]) == PERSON:
            own, kept = _as_one_person(own, kept)
            correction.rows.append(index_row(own))
            shown |= {field: other[field] or entry[field] for field in (*YEARS, "id")}
        else:
            listings = {
                column: filter(None, [kept.get(column), own.get(column)])
                for column in ("found_as", "spellings")
            }
            kept |= {column: joined(cells) for column, cells in listings.items()}
            kept["count"] = (kept.get("count") or 0) + (own.get("count") or 0) or None
            if ALWAYS in (own.get("rule") or ""):
                kept = with_rule(kept, ALWAYS)
        self._edit(correction, other, kept, shown)
        old = self._snapshot.mentions_of(entry["key"])
        self._mentions.show(correction, old, [one | {"entry": other["key"]} for one in old])
        self._answer(correction, other)
        return correction

    def refuse(self, other: Record) -> Correction:
        if self._entry["key"] == other["key"] or not (self._entry["person"] and other["person"]):
            raise DemError("Only two people can be kept apart.")
        correction = self._correction("Kept", f" apart from {quoted(other['name'])}")
        cells = self._cells(self._entry)
        cells["not_same_as"] = joined([*listed(cells["not_same_as"] or ""), other["person"]])
        self._edit(correction, self._entry, cells, {})
        correction.rows.append(index_row(self._cells(other)))  # so that he keeps his identifier
        self._answer(correction, other)
        return correction

    def give(self, old: Sequence[Record], other: Record | None) -> Correction:
        """Some of a person's mentions, to another person or to a new one."""
        if not old:
            raise DemError("Tick the mentions that are someone else's.")
        if meaning_of(self._entry["label"]) != PERSON or (other and other["label"] != self._entry["label"]):
            raise DemError("Only the mentions of a person can be given to another.")
        receiver = quoted(other["name"]) if other else "a new person"
        correction = self._correction(f"Gave {len(old):,} of the mentions of", f" to {receiver}")
        if other:
            correction.rows.append(index_row(self._cells(other)))  # so that he keeps his identifier
        person = other["person"] if other else f"p{uuid.uuid4().hex[:7]}"
        given = {"entry": person, "person": person, "confidence": 1.0}
        correction.rows += [self._mentions.row(one | given, ALWAYS) for one in old]
        self._mentions.show(correction, old, [one | given for one in old])
        return correction

    def _cells(self, entry: Record) -> Cells:
        if meaning_of(entry["label"]) == PERSON and not entry["cells"]:
            raise DemError("This person is new. Try again when the index has been brought up to date.")
        return cells_of(self._db, entry) | {"evidence": None}

    def _correction(self, before: str, after: str = "") -> Correction:
        [first] = self._snapshot.mentions_of(self._entry["key"], 1)
        summary = f"{before} {quoted(self._entry['name'])}{after}"
        return Correction(summary=summary, book=first["book"], start=first["start"])

    def _edited(self, verb: str, changes: Cells, shown: Record) -> Correction:
        correction = self._correction(verb)
        self._edit(correction, self._entry, self._cells(self._entry) | changes, shown)
        return correction

    def _edit(self, correction: Correction, entry: Record, cells: Cells, shown: Record) -> None:
        correction.rows.append(index_row(cells))
        correction.effect.replace("entries", [entry], [entry | shown | {"cells": json.dumps(cells)}])

    def _answer(self, correction: Correction, other: Record) -> None:
        pair = sorted([self._entry["key"], other["key"]])
        proposals = self._snapshot.all("SELECT * FROM proposals WHERE one = ? AND other = ?", *pair)
        correction.effect.replace("proposals", proposals, [])


def _typed(form: Mapping[str, str]) -> UserRow:
    return UserRow(where="In the form", cells={name: " ".join(value.split()) for name, value in form.items()})


def _as_one_person(own: Cells, kept: Cells) -> tuple[Cells, Cells]:
    """Two rows of one person must not disagree, so the user's edits all go to the one that stays."""
    written = Written.model_validate_json(own["found_as"])
    as_written = {"name": written.name, "born": written.born, "died": written.died, "id": None}
    moved = {
        field: own[field] for field in (*YEARS, "id") if own[field] != as_written[field] and not kept[field]
    }
    both = {*identifiers(own), *identifiers(kept)}
    refused = [one for cells in (kept, own) for one in listed(cells["not_same_as"] or "") if one not in both]
    return (
        own | as_written | {"same_as": kept["person"], "not_same_as": None},
        kept | moved | {"not_same_as": joined(refused)},
    )


def biography_correction(biography: Record, form: Mapping[str, str]) -> Correction:
    cells, typed = json.loads(biography["cells"]), _typed(form)
    given = [column for column in EDITABLE if column in typed.cells]
    changes = {column: typed[column] for column in given if listed(typed[column]) != listed(cells[column])}
    if not changes:
        raise DemError("Nothing has been changed.")
    cells |= changes | {"corrected": joined(dict.fromkeys([*listed(cells["corrected"] or ""), *changes]))}
    edited_row(_typed({column: str(cell or "") for column, cell in cells.items()}))  # refuses a bad cell
    is_refused = cells["rule"] == NEVER
    verb = "Removed" if is_refused else f"Changed {', '.join(changes).replace('_', ' ')} in"
    correction = Correction(
        summary=f"{verb} the biography of {quoted(biography['name'])}",
        rows=[biography_row(cells)],
        book=biography["book"],
        start=biography["start"],
    )
    years = {column: (date := typed_year(cells[column])) and date.year for column in YEARS}
    corrected = biography | years | biography_fields(cells)
    correction.effect.replace("biographies", [biography], [] if is_refused else [corrected])
    return correction
