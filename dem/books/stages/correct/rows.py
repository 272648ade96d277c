"""The rows of an edited index, each as what it says about the names that the model found."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import regex

from dem.books.gazetteers.gazetteer import Gazetteer
from dem.books.index.found_names import (
    ANY_TYPE,
    MORE_PAGES,
    FoundName,
    Spellings,
    read_found_as,
    read_spellings,
)
from dem.books.stages.correct.copies import WrittenRow, lists_any, with_copies_parted
from dem.books.stages.correct.location_edits import UNLOCATED_BY_USER, LocationEdits, RowLocation
from dem.books.user_tables import UserRow
from dem.corpora.arabic.headings import Named, name_key, spelling_of
from dem.corpora.meanings import is_place, meaning_of
from dem.corpora.model import OUTSIDE
from dem.corpora.passages import USER

RULES = NEVER, ALWAYS, UNLOCATED, APART = "never", "always", "unlocated", "apart"
_EDITABLE = ("rule", "id", "latitude", "longitude")


@dataclass(frozen=True, eq=False)
class IndexRow:
    """A row that is edited applies to its `found` names. One that isn't says where the others end."""

    cells: UserRow
    name: str
    label: str  # empty to keep the model's
    is_never: bool
    is_always: bool
    location: RowLocation
    found: dict[FoundName, frozenset[str]]  # each with the spellings that the index listed for it
    count: int
    is_edited: bool
    is_added: bool  # by the user, and not written by an index
    is_unsure: bool  # it doesn't say what the model found, so only a book can show if it changes anything
    is_renamed: bool
    has_its_id: bool  # the one that the index wrote

    @property
    def target(self) -> Named:
        return self.label, name_key(self.name)


def index_rows_of(
    rows: Sequence[UserRow], types: Sequence[str], gazetteer: Gazetteer | None
) -> list[IndexRow]:
    _check_further_pages(rows)
    written = [
        WrittenRow(row=row, names=_written_names(row, types)) for row in rows if not _only_has_pages(row)
    ]
    locations = LocationEdits(written, gazetteer)
    return [_index_row(one, types, locations) for one in with_copies_parted(written)]


def _only_has_pages(row: UserRow) -> bool:
    if row["found_as"]:
        return row["found_as"] == MORE_PAGES
    telling = row.cells.keys() & {"count", "spellings", "found_as"}
    return bool(row["pages"] and telling) and not any(row[column] for column in (*telling, *_EDITABLE))


def _check_further_pages(rows: Sequence[UserRow]) -> None:
    """An edit may be filled down into such rows, but would be lost if it stood there alone."""
    main_rows = [row for row in rows if not _only_has_pages(row)]
    edits = {(row["name"], column, row[column]) for row in main_rows for column in _EDITABLE}
    for row in filter(_only_has_pages, rows):
        for column in _EDITABLE:
            if row[column] and (row["name"], column, row[column]) not in edits:
                raise row.error(f"it only goes on with the pages. Put the {column} in the row with the count")


def _written_names(row: UserRow, types: Sequence[str]) -> list[FoundName]:
    """What the index wrote the row for: nothing if the user added it, and its own name if that is lost."""
    names = read_found_as(row["found_as"])
    if names is None:
        raise row.error(f"its found_as {row['found_as']!r} is not a type and a name, as in LOC: حلب")
    is_written = row["count"] or row["confidence"] or read_spellings(row["spellings"], []).counted
    if not names and is_written:
        return [FoundName(label=read_label(row, types) or ANY_TYPE, name=row["name"])]
    return names


def _index_row(written: WrittenRow, types: Sequence[str], edits: LocationEdits) -> IndexRow:
    row, names, is_copy = written
    rules = read_rules(row)
    name, label = _name(row, names), read_label(row, types)
    old_labels = list(dict.fromkeys(old.label for old in names if old.label != ANY_TYPE))
    if not label and len(old_labels) == 1:
        label = old_labels[0]
    if ALWAYS in rules and not label:
        raise row.error(f"a name that is {ALWAYS} found needs a label, such as {', '.join(types)}")

    spellings = written.spellings
    listed = sum(spellings.counted.values())
    has_pasted = row["count"].isdecimal() and int(row["count"]) < listed
    found = _with_spellings(names or [FoundName(label=ANY_TYPE, name=name)], spellings)
    if row["found_as"] and spellings.counted and not lists_any(names, spellings.counted):
        # All that is left in it are names that the gazetteer had gathered under the row's own.
        found, is_copy = {old: own for old, own in found.items() if own}, True
        if any(old.name == name for old in names):
            name = next(iter(found)).name

    location = edits.location(row, names, UNLOCATED in rules)
    has_its_id = edits.is_written_id(row, names, location.id)
    # `located_as` records only the id of a place, so a person's is known from the original row.
    has_copied_id = has_its_id or (written.is_copy and not is_place(label))
    if is_copy and has_copied_id and NEVER not in rules:
        location = edits.of_a_copy(name, label, location)
    if location == UNLOCATED_BY_USER and label and not is_place(label):
        location = RowLocation()

    own = list(found)
    may_be_located = location.by not in (None, USER) or not _shows_location(row)
    is_as_counted = row["found_as"] and "located_as" in row.cells and row["count"] == str(listed)
    if (may_be_located or is_as_counted) and any(found.get(old) for old in names):
        own = [old for old in found if old in names]  # the gazetteer's other names for it are no edit
    is_renamed = any(old.name != name for old in own)
    is_retyped = bool(label) and any(old.label not in (label, ANY_TYPE) for old in own)
    is_added_to = bool(spellings.typed) or has_pasted

    typed = [*spellings.typed, *(_pasted(spellings, found) if has_pasted else ())]
    labels = [*old_labels, label or old_labels[0]] if old_labels else [ANY_TYPE]
    for typed_name, typed_label, book in product(typed, labels, _books(names)):
        found.setdefault(FoundName(label=typed_label, name=spelling_of(typed_name), book=book), frozenset())
    return IndexRow(
        cells=row,
        name=name,
        label=label,
        is_never=NEVER in rules,
        is_always=ALWAYS in rules,
        location=location,
        found=found,
        count=listed,
        is_edited=bool(rules) or location.by == USER or is_renamed or is_retyped or is_added_to,
        is_added=not names,
        is_unsure=not row["found_as"] or any(old.label == ANY_TYPE for old in found),
        is_renamed=all(old.name != name for old in names[:1]),
        has_its_id=has_its_id,
    )


def _books(names: list[FoundName]) -> list[str]:
    return list(dict.fromkeys(name.book for name in names)) or [""]


def _shows_location(row: UserRow) -> bool:
    return not row.cells.keys().isdisjoint(("id", "located_by", "located_as"))


def _with_spellings(names: list[FoundName], spellings: Spellings) -> dict[FoundName, frozenset[str]]:
    """A spelling of none of the names is another name, and a name whose spellings are gone is let go."""
    covered = {name: set(filter(name.covers, spellings.counted)) for name in names}
    if any(covered.values()):
        covered = {name: own for name, own in covered.items() if own}
    others = spellings.counted.keys() - set().union(*covered.values())
    for spelling in sorted(others, key=lambda spelling: (len(spelling), spelling)):
        if spelling in others:
            label = max(name.label for name in names)  # not ANY_TYPE, if there is another
            own = {spelling, *filter(FoundName(label=label, name=spelling).covers, others)}
            covered |= {FoundName(label=label, name=spelling, book=book): own for book in _books(names)}
            others -= own
    return {name: frozenset(own) for name, own in covered.items()}


def _pasted(spellings: Spellings, found: dict[FoundName, frozenset[str]]) -> list[str]:
    """Those that may have come from another row, count and all."""
    keys = {name_key(name.name) for name in found}
    return [spelling for spelling in spellings.counted if name_key(spelling) not in keys]


def read_rules(row: UserRow) -> set[str]:
    rules = set(regex.findall(r"[^\s;,؛،]+", row["rule"].casefold()))
    if row["label"] == OUTSIDE:
        rules.add(NEVER)
    if not rules <= set(RULES):
        raise row.error(f"the rule {row['rule']!r} is none of {', '.join(RULES)}")
    if APART in rules and (NEVER in rules or not row["where"]):
        raise row.error(f"the rule {APART} needs a `where` that lists mentions, and can't go with {NEVER}")
    if {NEVER, ALWAYS} <= rules:
        raise row.error(f"a name can't be both {NEVER} and {ALWAYS} found")
    return rules


def _name(row: UserRow, names: list[FoundName]) -> str:
    if not row["name"]:
        raise row.error(f"it has no name. To drop a name, keep it and write {NEVER} as its rule")
    for old in names:
        is_number = not any(map(str.isalpha, old.name))  # which a spreadsheet may have made a date
        if _composed(old.name) == _composed(row["name"]) or (is_number and regex.search(r"\d", row["name"])):
            return old.name
    return spelling_of(row["name"])


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split()))


def read_label(row: UserRow, types: Sequence[str]) -> str:
    label = row["label"]
    if len(label.split()) > 1:
        raise row.error(f"the label {label!r} is not one word")
    if label == OUTSIDE:
        return ""
    plain = unicodedata.normalize("NFKC", label).rstrip(".")
    meant = (known for known in types if meaning_of(known) == meaning_of(plain))
    return label if label in types else next(meant, label)
