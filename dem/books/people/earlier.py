"""Finding again the people of an earlier index, so that they keep their mentions and identifiers."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from dem.books.people.chains import Chain
from dem.books.people.mentions import Mention
from dem.books.people.names import Name, combined, name_of
from dem.books.people.profiles import Era, Profile
from dem.books.people.rows import PersonRow
from dem.books.sources.book_names import names_for
from dem.corpora.arabic.headings import name_key, spelling_of

_Tie = TypeVar("_Tie")
_NO_NAME = Name(
    ism="", fathers=(), kunyas=frozenset(), laqabs=frozenset(), bynames=frozenset(), parts=frozenset()
)


class Piece(NamedTuple):
    """The mentions of a chain that have one spelling."""

    chain: Chain
    spelling: str


def piece_of(chain: Chain, mention: Mention) -> Piece:
    return Piece(chain, spelling_of(mention.entity.text))


def with_earlier_people(
    profiles: Mapping[Profile, PersonRow | None], rows: Sequence[PersonRow]
) -> list[Profile]:
    """Each profile has one chain. Those of one row become one, and so do rows that the user merged."""
    claimed = defaultdict(list)
    for profile, row in profiles.items():
        claimed[row].append(profile)
    people = claimed.pop(None, [])
    for group in _merged_by_user(list(dict.fromkeys([*rows, *filter(None, claimed)]))):
        own = [profile for row in group for profile in claimed[row]]
        person, *others = sorted(own, key=lambda one: -len(one.name.parts)) or [_without_mentions()]
        for other in others:
            person.absorb(other)
        person.rows = group
        if own:
            _take_corrections(person)
        people.append(person)
    return people


def _without_mentions() -> Profile:
    return Profile(name=_NO_NAME, chains=[], forms=set(), count=0, sources=set(), biographies={}, era=None)


def _take_corrections(person: Profile) -> None:
    """So that the people of a new book are compared with him as the user has described him."""
    for row in person.rows:
        if isinstance(name := row.edits.get("name"), str):
            person.name = combined(name_of(name.replace("،", "")), person.name)
            person.forms.add(name_key(name))
        if isinstance(died := row.edits.get("died"), int):
            person.era = Era(spread=0, year=died)


class Places:
    """Finds the mentions that rows are tied to. One that has moved is sought among its nearest like."""

    def __init__(self, chains: Sequence[Chain]) -> None:
        self._at: dict[tuple[str, int], tuple[Piece, Mention]] = {}
        self._bearers: dict[tuple[str, str], list[tuple[int, Chain]]] = defaultdict(list)
        for chain in chains:
            for mention in chain.mentions:
                piece = piece_of(chain, mention)
                self._at[chain.source, mention.offset] = piece, mention
                self._bearers[chain.source, piece.spelling].append((mention.offset, chain))
        self._called = defaultdict(list)
        for source in sorted({chain.source for chain in chains}):
            for book in names_for(source):
                self._called[book].append(source)

    def pieces_claimed(self, rows: Sequence[PersonRow]) -> dict[Piece, PersonRow]:
        claimed = {}
        for row in rows:
            for source, (offset, spelling) in self._in_sources(row.written.taken):
                if chain := _nearest(self._bearers[source, spelling], offset):
                    claimed[Piece(chain, spelling)] = row
        return claimed

    def chains_claimed(self, rows: Sequence[PersonRow], given: Container[Piece]) -> dict[Chain, PersonRow]:
        """Edited rows come first. `given` are the pieces that belong to another than their chain does."""
        row_of: dict[Chain, PersonRow] = {}
        lost = []
        for row in sorted(rows, key=lambda row: not row.is_edited):
            for source, offset in self._in_sources(row.written.at):
                found = self._at.get((source, offset))
                if found and _may_be_his(*found, row, row_of, given):
                    row_of.setdefault(found[0].chain, row)
                else:
                    lost.append((row, source, offset))
        for row, source, offset in lost:
            bearers = (pair for spelling in sorted(row.spellings) for pair in self._bearers[source, spelling])
            if chain := _nearest((pair for pair in bearers if pair[1] not in row_of), offset):
                row_of[chain] = row
        return row_of

    def _in_sources(self, ties: Mapping[str, Sequence[_Tie]]) -> Iterator[tuple[str, _Tie]]:
        for book, own in ties.items():
            yield from ((source, tie) for source in self._called.get(book, ()) for tie in own)


def _nearest(bearers: Iterable[tuple[int, Chain]], offset: int) -> Chain | None:
    return min(bearers, key=lambda pair: abs(pair[0] - offset), default=(0, None))[1]


def _may_be_his(
    piece: Piece, mention: Mention, row: PersonRow, claimed: Container[Chain], given: Container[Piece]
) -> bool:
    """The mention itself may have been resized, or given to someone else."""
    if piece.spelling in row.spellings or not row.spellings:
        return True
    if row.is_respelt or mention.entity.person or piece in given:
        return True
    spellings = (spelling_of(one.entity.text) for one in piece.chain.mentions)
    return piece.chain not in claimed and not row.spellings.isdisjoint(spellings)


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
    return [sorted(group, key=_rank) for group in groups]


def _rank(row: PersonRow) -> tuple[bool, bool, bool]:
    return bool(row.same_as), row.is_copy, not row.written.at


def _check_refusals(group: Sequence[PersonRow]) -> None:
    for row in group:
        for other in group:
            if other is not row and not other.identifiers.isdisjoint(row.not_same_as):
                cause = f"it is not the same as {other.person}, but other cells make them one"
                raise row.cells.error(f"{cause}. See {other.cells.where}")
