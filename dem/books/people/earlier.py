"""Finding again the people of an earlier index, so that they keep their mentions and identifiers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from dem.books.people.names import Name
from dem.books.people.profiles import Profile
from dem.books.people.rows import PersonRow
from dem.books.sources.book_names import names_for
from dem.corpora.arabic.headings import spelling_of

_NO_NAME = Name(
    ism="", fathers=(), kunyas=frozenset(), laqabs=frozenset(), bynames=frozenset(), parts=frozenset()
)


def with_earlier_people(profiles: Sequence[Profile], rows: Sequence[PersonRow]) -> list[Profile]:
    """Each profile has one chain. Those of one row become one, and so do rows that the user merged."""
    if not rows:
        return list(profiles)
    row_of = _claims(profiles, rows)
    claimed = defaultdict(list)
    for profile in profiles:
        claimed[row_of.get(profile)].append(profile)
    people = claimed[None]
    for group in _merged_by_user(rows):
        own = [profile for row in group for profile in claimed[row]]
        person, *others = sorted(own, key=lambda one: -len(one.name.parts)) or [_without_mentions()]
        for other in others:
            person.absorb(other)
        person.rows = group
        people.append(person)
    return people


def _without_mentions() -> Profile:
    return Profile(name=_NO_NAME, chains=[], forms=set(), count=0, sources=set(), biographies={}, era=None)


def _claims(profiles: Sequence[Profile], rows: Sequence[PersonRow]) -> dict[Profile, PersonRow]:
    """If a row's mention is gone or has moved, it takes the nearest of its spellings that is still free."""
    by_offset, by_spelling = {}, defaultdict(list)
    for profile in profiles:
        for mention in profile.mentions():
            source, spelling = profile.chains[0].source, spelling_of(mention.entity.text)
            by_offset[source, mention.offset] = profile, spelling
            by_spelling[source, spelling].append((mention.offset, profile))
    row_of: dict[Profile, PersonRow] = {}
    lost = []
    for row, source, offset in _anchors(rows, {source for source, _ in by_offset}):
        found = by_offset.get((source, offset))
        if found and (found[1] in row.spellings or not row.spellings or _is_free(found[0], row, row_of)):
            row_of.setdefault(found[0], row)
        else:
            lost.append((row, source, offset))
    for row, source, offset in lost:
        bearers = [pair for spelling in sorted(row.spellings) for pair in by_spelling[source, spelling]]
        if free := [pair for pair in bearers if pair[1] not in row_of]:
            row_of[min(free, key=lambda pair: abs(pair[0] - offset))[1]] = row
    return row_of


def _is_free(profile: Profile, row: PersonRow, row_of: dict[Profile, PersonRow]) -> bool:
    """The mention itself may have been resized, or given to someone else."""
    return profile not in row_of and any(
        spelling_of(one.entity.text) in row.spellings for one in profile.mentions()
    )


def _anchors(rows: Sequence[PersonRow], sources: set[str]) -> Iterator[tuple[PersonRow, str, int]]:
    """Edited rows come first."""
    called = defaultdict(list)
    for source in sorted(sources):
        for book in names_for(source):
            called[book].append(source)
    for row in sorted(rows, key=lambda row: not row.is_edited):
        for book, offsets in row.written.at.items():
            yield from ((row, source, offset) for source in called.get(book, ()) for offset in offsets)


def _merged_by_user(rows: Sequence[PersonRow]) -> list[list[PersonRow]]:
    """The first row of a group, which the others point to, gives its identifier."""
    bearers = defaultdict(list)
    for row in rows:
        for identifier in sorted(row.identifiers):
            bearers[identifier].append(row)
        if "authority" in row.edits:
            bearers[str(row.edits["authority"])].append(row)
    group_of = {row: [row] for row in rows}

    def merge(first: PersonRow, second: PersonRow) -> None:
        if group_of[first] is not group_of[second]:
            group = group_of[first] + group_of[second]
            group_of.update(dict.fromkeys(group, group))

    for first, *others in bearers.values():
        for other in others:
            merge(first, other)
    for row in rows:
        for identifier in row.same_as:
            if identifier not in bearers:
                raise row.cells.error(f"no row has the person {identifier!r}, which it gives under same_as")
            merge(bearers[identifier][0], row)
    groups = list({id(group): group for group in group_of.values()}.values())
    for group in groups:
        _check_refusals(group)
    return [sorted(group, key=lambda row: (bool(row.same_as), not row.written.at)) for group in groups]


def _check_refusals(group: Sequence[PersonRow]) -> None:
    for row in group:
        for other in group:
            if other is not row and not other.identifiers.isdisjoint(row.not_same_as):
                cause = f"it is not the same as {other.person}, but other cells make them one"
                raise row.cells.error(f"{cause}. See {other.cells.where}")
