"""A person's name, years and evidence, from his mentions and biographies and from the user's rows."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from dem.books.biographies.biography import Biography
from dem.books.people.both_tables import with_carried
from dem.books.people.full_names import full_name, merged_parts
from dem.books.people.mentions import Mention
from dem.books.people.person import Person, Proposal, Written
from dem.books.people.profiles import Profile
from dem.books.people.rows import PersonRow
from dem.books.sources.references import PageReference
from dem.corpora.arabic.name_parts import NameParts, name_parts
from dem.corpora.passages import USER


@dataclass(slots=True)
class Records:
    """Everything about one person. He has no profile if he exists only by the user's word."""

    mentions: list[Mention] = field(default_factory=list)
    biographies: list[Biography] = field(default_factory=list)
    profile: Profile | None = None
    joins: Sequence[str] = ()
    ties: dict[str, Any] = field(default_factory=dict)  # `at` and `taken`, as `Written` has them
    proposals: list[Proposal] = field(default_factory=list)


def described(person: str, records: Records, books: Mapping[str, str]) -> Person:
    """`books` are short names, by source."""
    rows = records.profile.rows if records.profile else []
    headings = _counted(mention.heading for mention in records.mentions)
    names: dict[NameParts, int] = defaultdict(int)
    # Two men's names that were tagged as one say nothing of either.
    whole = [one.heading for one in records.mentions if not one.is_halved]
    for heading, count in (_counted(whole) if 0 < len(whole) < len(records.mentions) else headings).items():
        names[name_parts(heading)] += count
    lives = [one for one in records.biographies if one.name]
    if names or lives:
        parts = merged_parts(names, [one.parts for one in lives])
        spellings = [*(one.name for one in lives), *headings]
        name = full_name(parts, dict.fromkeys(spellings))
        read: dict[str, Any] = {kind: _year(kind, records.biographies) for kind in ("born", "died")}
        read["name"] = name
    else:
        read = rows[0].written.model_dump(include={"name", "born", "died"}) if rows else {"name": person}
        parts = name_parts(read["name"])
        headings = _counted(spelling for row in rows for spelling in sorted(row.spellings))
    read, corrected = with_carried(read, records.biographies, rows)
    former = sorted({old for row in rows for old in row.identifiers} - {person})
    fields: dict[str, Any] = read | _given_ids(records.mentions) | _edits(rows)
    return Person(
        id=person,
        parts=parts,
        **fields,
        other_names=tuple(headings),
        evidence=(*_evidence_for_years(records.biographies, books), *records.joins),
        proposals=tuple(records.proposals),
        not_same_as=tuple(dict.fromkeys(other for row in rows for other in row.not_same_as)),
        is_corrected=any(row.is_edited or row.written.former for row in rows),
        written=Written(person=person, **read, former=former, corrected=corrected, **records.ties),
    )


def _counted(spellings: Iterable[str]) -> dict[str, int]:
    """The commonest first. A `Counter` is slow to make, and most people have one spelling."""
    counts: dict[str, int] = {}
    for spelling in spellings:
        counts[spelling] = counts.get(spelling, 0) + 1
    return counts if len(counts) == 1 else dict(Counter(counts).most_common())


def _year(kind: str, biographies: Sequence[Biography]) -> int | None:
    """The user's, or else the one that most biographies give without "about", "before" or "after"."""
    dates = [date for one in biographies if (date := getattr(one, kind)) and not date.qualifier]
    years = [date.year for date in dates if date.basis == USER] or [date.year for date in dates]
    return max(years, key=years.count, default=None)


def _evidence_for_years(biographies: Sequence[Biography], books: Mapping[str, str]) -> list[str]:
    evidence = []
    for biography in biographies:
        for kind, date in (("born", biography.born), ("died", biography.died)):
            if date:
                place = PageReference(biography.source, date.volume, date.page, date.line or biography.line)
                words = date.text or "your correction"
                evidence.append(f"{books[biography.source]}, {place.cited()}: {kind} {date.year} ({words})")
    return evidence


def _given_ids(mentions: Sequence[Mention]) -> dict[str, str]:
    """An index without people may have given one of his names an id."""
    identities = (one.entity.identity for one in mentions)
    return next(({"authority": one.id} for one in identities if one and one.id), {})


def _edits(rows: Sequence[PersonRow]) -> dict[str, Any]:
    edits: dict[str, Any] = {}
    given_in: dict[str, PersonRow] = {}
    for row in rows:
        for column, value in row.edits.items():
            other = given_in.setdefault(column, row)
            if column != "name" and other.index == row.index and edits.get(column, value) != value:
                cause = (
                    f"it is one person with {other.cells.where}, but they have {value} and {edits[column]}"
                )
                raise row.cells.error(cause)
            if other is row or other.index < row.index:
                edits[column] = value
    return edits
