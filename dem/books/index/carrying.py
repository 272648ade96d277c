"""The rows of a corrected book's index. They carry every correction on, so that it can be made again."""

from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from itertools import product

from dem.books.index.entries import Index, IndexEntry
from dem.books.index.found_names import ANY_TYPE, FoundName
from dem.books.stages.correct.corrector import Corrector
from dem.books.stages.correct.merging import correction_of
from dem.books.stages.correct.rows import NEVER, IndexRow
from dem.corpora.arabic.headings import Named, name_key


@dataclass
class TableRow:
    entry: IndexEntry  # with a count of 0 for a correction that has no mentions
    spellings: dict[str, int]
    rules: set[str] = field(default_factory=set)
    found: set[FoundName] = field(default_factory=set)


def table_rows(entries: Sequence[IndexEntry], index: Index, corrector: Corrector) -> list[TableRow]:
    """`entries` are the index's of names, and not of people."""
    corrected = index.corrected
    found = [_found_by_source(entry, corrector) for entry in entries]
    books, parted = index.short_names(), set()
    if len(books) > 1:
        parted = _parted_among_books(entries, found) | _corrected_in_other_books(entries, found, corrected)

    rows, successors = [], defaultdict(list)
    for position, entry in enumerate(entries):
        row = TableRow(entry=entry, spellings=dict(entry.spellings))
        for source, names in found[position].items():
            row.found |= (
                {name._replace(book=books[source]) for name in names} if position in parted else names
            )
            if applied := corrector.applied[source].get(_key(entry)):
                row.rules |= applied.correction.rules
                for edited in applied.rows:
                    successors[edited].append(row)
        rows.append(row)
    for edited in corrector.edits():
        if edited not in successors:
            rows.append(_without_mentions(edited))
        _carry_other_names(edited, successors.get(edited) or rows[-1:])
    return sorted(rows, key=lambda row: (-row.entry.count, sorted(row.found), sorted(row.spellings)))


def _key(entry: IndexEntry) -> Named:
    return entry.label, name_key(entry.name)


def _found_by_source(entry: IndexEntry, corrector: Corrector) -> dict[str, set[FoundName]]:
    found = {}
    for source in entry.counts_by_source:
        applied = corrector.applied[source].get(_key(entry))
        found[source] = (
            applied.found if applied and applied.found else {FoundName(label=entry.label, name=entry.name)}
        )
    return found


def _parted_among_books(
    entries: Sequence[IndexEntry], found: Sequence[Mapping[str, set[FoundName]]]
) -> set[int]:
    """The positions of the entries whose name has another entry for other books."""
    positions = defaultdict(set)
    for position, entry in enumerate(entries):
        names = set().union(*found[position].values())
        keys = {_key(entry), *(name.key for name in names)}
        if entry.id:  # the gazetteer's other names for it
            others = (one for one in entry.spellings if not any(name.covers(one) for name in names))
            keys |= {(entry.label, name_key(spelling)) for spelling in others}
        for key in keys:
            positions[key].add(position)
    parted = set()
    for own in positions.values():
        if len({frozenset(found[position]) for position in own}) > 1:
            parted |= own
    return parted


def _corrected_in_other_books(
    entries: Sequence[IndexEntry], found: Sequence[Mapping[str, set[FoundName]]], corrected: Set[Named]
) -> set[int]:
    """The positions of the uncorrected entries with a spelling that another book files in a corrected one."""
    spellings: set[Named] = set()
    for entry, own in zip(entries, found, strict=True):
        if _key(entry) in corrected:
            labels = {name.label for names in own.values() for name in names}
            spellings.update(product(labels, entry.spellings))
    return {
        position
        for position, entry in enumerate(entries)
        if _key(entry) not in corrected and not spellings.isdisjoint(product([entry.label], entry.spellings))
    }


def _without_mentions(edited: IndexRow) -> TableRow:
    correction = correction_of([edited])
    identity = correction.identity(edited.label)
    entry = IndexEntry(
        **identity._asdict(), label=edited.label, count=0, confidence=0, spellings={}, places={}, mentions=[]
    )
    return TableRow(
        entry=entry, spellings={}, rules=correction.rules | ({NEVER} if edited.is_never else set())
    )


def _carry_other_names(edited: IndexRow, successors: Sequence[TableRow]) -> None:
    """Those that these books lack. Each is listed among the spellings, from which it can be taken out."""
    row = successors[0]
    held = {(name.key, name.book) for successor in successors for name in successor.found}
    for name, spellings in sorted(edited.found.items()):
        would_retype = name.label == ANY_TYPE and row.entry.label != edited.label
        if (name.key, name.book) not in held and not would_retype:
            row.found.add(name)
        if name in row.found and not any(map(name.covers, row.spellings)):
            row.spellings |= dict.fromkeys(spellings or [name.name], 0)
