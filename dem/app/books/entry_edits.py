"""Corrections of a whole entry of the index or of a biography, as edits of its row."""

import json
import uuid
from collections.abc import Mapping, Sequence
from sqlite3 import Connection

from dem.app.books import log
from dem.app.books.building import biography_fields, key_of
from dem.app.books.log import Correction, Record
from dem.app.books.mention_edits import MentionEditor, new_entry
from dem.app.books.name_rows import by_name, cells_of, is_apart
from dem.app.books.rows import Cells, biography_row, identifiers, index_row, with_rule
from dem.app.books.snapshot import Snapshot
from dem.app.books.wording import changed, counted, location, quoted
from dem.books.biographies.cells import EDITABLE, YEARS, joined, listed
from dem.books.biographies.edited_rows import edited_row, typed_year
from dem.books.pages.rendering import kinds_of
from dem.books.people.person import Written, check_life
from dem.books.stages.correct.rows import ALWAYS, APART, NEVER, UNLOCATED
from dem.books.user_tables import UserRow
from dem.corpora.arabic.headings import name_key
from dem.corpora.errors import DemError, require_known
from dem.corpora.meanings import PERSON, is_place, meaning_of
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
        new = {field: value for field, value in changes.items() if value != self._entry[field]}
        if not new:
            raise DemError("Nothing has been changed.")
        if list(new) == ["name"]:
            return self._edited("Renamed", f" to {quoted(new['name'])}", changes, changes)
        told = ", ".join(changed(field, self._entry[field], value) for field, value in new.items())
        correction = self._edited("Changed", f": {told}", changes, changes)
        self._give_years(correction, {column: str(new[column] or "") for column in YEARS if column in new})
        return correction

    def _give_years(self, correction: Correction, years: Mapping[str, str]) -> None:
        """To his biographies. The pipeline does so too, but not to one that has been corrected itself."""
        corrected = {subject for row in log.standing_edits(self._db) for subject in row.subjects}
        for biography in self._snapshot.all("SELECT * FROM biographies WHERE entry = ?", self._entry["key"]):
            cells = json.loads(biography["cells"])
            if any(year != cells[column] for column, year in years.items()):
                own = biography_correction(biography, years)
                correction.rows += [row for row in own.rows if corrected.intersection(row.subjects)]
                correction.effect.replace("biographies", [biography], own.effect.after["biographies"])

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
        old, new = location(self._entry), location(place)
        if not new:
            return self._edited("Unlocated", f", which was at {old}" if old else "", changes, place)
        verb, told = ("Moved", f" from {old} to {new}") if old else ("Located", f" at {new}")
        return self._edited(verb, told, changes, place)

    def retype(self, label: str | None) -> Correction:
        """Without a label it is no name."""
        entry, old = self._entry, self._snapshot.mentions_of(self._entry["key"])
        require_known("type", [label] if label else [], self._snapshot.fact("types"))
        if label == entry["label"]:
            raise DemError("It has that type already.")
        kinds = kinds_of(self._snapshot.fact("types"))
        told = f" from {kinds[entry['label']].one} to {kinds[label].one}" if label else ""
        correction = self._correction(
            "Changed" if label else "Removed", f"{told}: {counted(len(old), 'mention')}"
        )
        if not entry["person"] and not is_apart(entry):
            self._mentions.change_names(correction, self._cells(entry), old, label)
            return correction
        new = [one | {"label": label, "entry": key_of(label, one["heading"])} for one in old] if label else []
        self._mentions.change(correction, old, new)
        return correction

    def merge_into(self, other: Record) -> Correction:
        entry = self._entry
        if entry["key"] == other["key"] or entry["label"] != other["label"]:
            raise DemError("Only two different entries of one type can be merged.")
        if is_apart(entry) or is_apart(other):
            raise DemError("Mentions that were set apart can't be merged. Undo that under Corrections.")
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

    def set_apart(self, old: Sequence[Record], name: str) -> Correction:
        """Some mentions of a place or a group, as a new entry or as more of one that was made so."""
        label, name = self._entry["label"], " ".join(name.split())
        if not old or not name:
            raise DemError("Tick the mentions that mean something else, and give that a name.")
        if meaning_of(label) == PERSON:
            raise DemError("A person's mentions can only be given to another person.")
        key = key_of(label, name, is_apart=True)
        if key == self._entry["key"]:
            raise DemError("They have that name already. Give another.")
        correction = self._correction(f"Set {len(old):,} of the mentions of", f" apart as {quoted(name)}")
        moved = [one | {"entry": key, "confidence": 1.0} for one in old]
        if entry := self._snapshot.entry(key):
            cells = self._cells(entry)
        else:
            cells = {"name": name, "label": label, "rule": APART}
            cells["where"] = self._mentions.row_apart(old[0], cells).cells["where"]
            shown = {"cells": json.dumps(cells), "located_by": USER if is_place(label) else None}
            correction.effect.replace("entries", [], [new_entry(moved[0] | {"heading": name}) | shown])
        correction.rows += [
            self._mentions.row_apart(one, cells) for one in self._snapshot.mentions_of(key) + moved
        ]
        self._mentions.show(correction, old, moved)
        return correction

    def other_names(self) -> dict[str, list[Record]]:
        """Those that it gathers beside its own, with their mentions."""
        if meaning_of(self._entry["label"]) == PERSON or is_apart(self._entry):
            return {}
        names = by_name(self._snapshot.mentions_of(self._entry["key"]))
        own = max(names, key=lambda name: name_key(name) == name_key(self._entry["name"]))  # or the commonest
        return {name: mentions for name, mentions in names.items() if name != own}

    def take_out(self, name: str) -> Correction:
        """One of its other names, as an entry. It keeps the point, and not the identifier."""
        entry, old = self._entry, self.other_names().get(name)
        if not old:
            raise DemError("The entry has no such name now. Load the page again.")
        correction = self._correction(f"Took {quoted(name)} out of", f": {counted(len(old), 'mention')}")
        names = by_name(self._snapshot.mentions_of(entry["key"]))
        cells = self._mentions.take_out(correction, entry, name, names)
        place = {column: entry[column] for column in ("latitude", "longitude")}
        if entry["latitude"] is not None:
            cells |= place | {"located_by": USER}
        elif entry["located_by"]:  # or it would follow its town again
            cells["rule"] = UNLOCATED
        correction.rows.append(index_row(cells))
        moved = [one | {"entry": key_of(entry["label"], name)} for one in old]
        shown = place | {"located_by": entry["located_by"] and USER, "cells": json.dumps(cells)}
        correction.effect.replace("entries", [], [new_entry(moved[0] | {"heading": name}) | shown])
        self._mentions.show(correction, old, moved)
        return correction

    def _cells(self, entry: Record) -> Cells:
        if meaning_of(entry["label"]) == PERSON and not entry["cells"]:
            raise DemError("This person is new. Try again when the index has been brought up to date.")
        return cells_of(log.standing_edits(self._db), entry) | {"evidence": None}

    def _correction(self, before: str, after: str = "") -> Correction:
        [first] = self._snapshot.mentions_of(self._entry["key"], 1)
        summary = f"{before} {quoted(self._entry['name'])}{after}"
        return Correction(summary=summary, book=first["book"], start=first["start"])

    def _edited(self, verb: str, told: str, changes: Cells, shown: Record) -> Correction:
        correction = self._correction(verb, told)
        self._edit(correction, self._entry, self._cells(self._entry) | changes, shown)
        return correction

    def _edit(self, correction: Correction, entry: Record, cells: Cells, shown: Record) -> None:
        if is_apart(entry):
            mentions = self._snapshot.mentions_of(entry["key"])
            correction.rows += [self._mentions.row_apart(one, cells) for one in mentions]
        else:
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
    told = ", ".join(changed(column, cells[column], cell) for column, cell in changes.items())
    cells |= changes | {"corrected": joined(dict.fromkeys([*listed(cells["corrected"] or ""), *changes]))}
    edited_row(_typed({column: str(cell or "") for column, cell in cells.items()}))  # refuses a bad cell
    is_refused = cells["rule"] == NEVER
    what = f"the biography of {quoted(biography['name'])}"
    correction = Correction(
        summary=f"Removed {what}" if is_refused else f"Changed {what}: {told}",
        rows=[biography_row(cells)],
        book=biography["book"],
        start=biography["start"],
    )
    years = {column: (date := typed_year(cells[column])) and date.year for column in YEARS}
    corrected = biography | years | biography_fields(cells)
    correction.effect.replace("biographies", [biography], [] if is_refused else [corrected])
    return correction
