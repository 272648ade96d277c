"""Giving each mention of a person, and each biography, its person."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Mapping, Sequence

from dem.books.biographies.biography import Biography
from dem.books.book import Book
from dem.books.people.across import Linked, fullness, link_profiles
from dem.books.people.both_tables import give_years
from dem.books.people.chains import Chain
from dem.books.people.choice import shipped_choosers
from dem.books.people.comparison import Comparer
from dem.books.people.correction_notes import correction_notes
from dem.books.people.describing import Records, described
from dem.books.people.earlier import with_earlier_people
from dem.books.people.mentions import Mention, mentions_of
from dem.books.people.moves import Moves
from dem.books.people.person import Person, Proposal, new_identifier
from dem.books.people.profiles import Eras, Profile, profile_of
from dem.books.people.proposals import proposed_pairs
from dem.books.people.rows import PersonRow
from dem.books.people.ties import ties_of
from dem.books.people.within import chains_of
from dem.books.people.wording import Wording
from dem.books.sources.book_names import names_for, short_names
from dem.books.stages.correct.corrector import Corrector
from dem.corpora.passages import Entity, Identity

_PROPOSALS = 5  # the most that an entry lists


class PeopleLinker:
    """A book's chains are made as if the user had moved no mention, so that moving one changes no other."""

    def __init__(self, rows: Sequence[PersonRow], corrector: Corrector) -> None:
        self._rows, self._corrector = rows, corrector
        self._notes: list[str] = []

    def notes(self) -> list[str]:
        return self._notes

    def link(self, books: Sequence[Book]) -> None:
        """The books are in memory, and have their biographies."""
        mentions = {book.file.name: list(mentions_of(book)) for book in books}
        eras = Eras(books)
        chains = [
            one for source, own in mentions.items() for one in chains_of(source, own, shipped_choosers())
        ]
        moves = Moves(chains, self._rows)
        divided = moves.divided(set(map(_identifier_for, chains)) if self._rows else ())
        profiles = with_earlier_people({profile_of(chain, eras): row for chain, row in divided}, self._rows)
        comparer = Comparer(profiles, mentions, Wording(books))
        linked = link_profiles(profiles, comparer)
        ids = _identifiers(linked.people)
        person_of = {one.entity.id: ids[profile] for profile in linked.people for one in profile.mentions()}
        self._merge_names(mentions, person_of)
        current = {old: ids[profile] for profile in ids for row in profile.rows for old in row.identifiers}
        for chain in chains:
            for mention in chain.mentions:
                if receiver := moves.receiver(chain, mention):
                    person_of[mention.entity.id] = current.get(receiver, receiver)

        records = _records(books, mentions, person_of)
        for profile, person in ids.items():
            records[person].profile, records[person].joins = profile, _joins(profile, eras, comparer)
        named = {person for person, own in records.items() if own.mentions or own.biographies}
        told_apart = {frozenset(current[one] for one in pair) for pair in moves.told_apart}
        for person, proposal in _proposals(linked, ids, comparer):
            pair = frozenset([person, proposal.person])
            if pair <= named and pair not in told_apart and len(records[person].proposals) < _PROPOSALS:
                records[person].proposals.append(proposal)
        short = short_names(mentions)
        for person, ties in ties_of(ids, moves, current, short).items():
            records[person].ties = ties
        # One whose mentions have all been given away still ties them down.
        kept = named | {current[row.person] for row in moves.row_of.values()}
        people = {person: described(person, own, short) for person, own in records.items()}
        people = {id_: person for id_, person in people.items() if id_ in kept or person.is_corrected}
        for book in books:
            _give_people(book, people, person_of)
        self._notes = [*self._summary(people, named, short), *moves.notes(), *give_years(books, people)]

    def _merge_names(
        self, mentions: Mapping[str, Sequence[Mention]], person_of: dict[str | None, str]
    ) -> None:
        merged = defaultdict(list)
        for source, own in mentions.items():
            for mention in own:
                if key := self._merged_name(source, mention):
                    merged[key].append(mention)
        for own in merged.values():
            fullest = max(own, key=lambda mention: len(mention.name.parts))
            person_of.update(dict.fromkeys((one.entity.id for one in own), person_of[fullest.entity.id]))

    def _merged_name(self, source: str, mention: Mention) -> str | None:
        """What stands for the person, if an index without people gave this name an id or merged it."""
        entity = mention.entity
        if entity.identity and entity.identity.id:
            return entity.identity.id
        applied = self._corrector.applied[source].get((entity.label, mention.form))
        is_merged = applied is not None and len({name.key for name in applied.found}) > 1
        return mention.form if is_merged else None

    def _summary(
        self, people: Mapping[str, Person], named: Container[str], sources: Collection[str]
    ) -> list[str]:
        present = [person for person in people.values() if person.id in named]
        proposals = {frozenset([person.id, one.person]) for person in present for one in person.proposals}
        absent = [person for person in people.values() if person.id not in named]
        return [
            f"Told {len(present):,} people apart. The index proposes {len(proposals):,} more merges.",
            *correction_notes(self._rows, present, absent, sources),
        ]


def _joins(person: Profile, eras: Eras, comparer: Comparer) -> list[str]:
    """What each of his other books has in common with the one that says most."""
    if len(person.sources) < 2:
        return []
    in_order = sorted(person.chains, key=lambda chain: (chain.source, chain.mentions[0].position))
    by_source: dict[str, Profile] = {}
    for profile in sorted((profile_of(chain, eras) for chain in in_order), key=fullness, reverse=True):
        by_source.setdefault(profile.chains[0].source, profile)
    first, *others = by_source.values()
    return [
        f"{one.chains[0].reference()} and {first.chains[0].reference()}: {comparer.evidence(one, first)}"
        for one in others
    ]


def _identifiers(people: Sequence[Profile]) -> dict[Profile, str]:
    """A new one comes from the book and the place of a mention, so separate indexes don't share any."""
    taken = {old for profile in people for row in profile.rows for old in row.identifiers}
    ids = {}
    for profile in people:
        if profile.rows:
            ids[profile] = profile.rows[0].person
            continue
        identifier = _identifier_for(profile.chains[0])
        while identifier in taken:
            identifier = new_identifier(identifier)
        taken.add(identifier)
        ids[profile] = identifier
    return ids


def _identifier_for(chain: Chain) -> str:
    anchor = chain.anchor
    return new_identifier(f"{names_for(chain.source)[0]} {anchor.offset} {anchor.form}")


def _records(
    books: Sequence[Book], mentions: Mapping[str, Sequence[Mention]], person_of: Mapping[str | None, str]
) -> dict[str, Records]:
    records: dict[str, Records] = defaultdict(Records)
    for book in books:
        for mention in mentions[book.file.name]:
            records[person_of[mention.entity.id]].mentions.append(mention)
        for biography in book.biographies:
            records[_subject(biography, person_of)].biographies.append(biography)
    return records


def _subject(biography: Biography, person_of: Mapping[str | None, str]) -> str:
    """He is someone even if the model has missed his name."""
    people = (person_of[one.id] for one in biography.subject if one.id in person_of)
    return next(people, None) or new_identifier(f"{names_for(biography.source)[0]} {biography.start}")


def _proposals(
    linked: Linked, ids: Mapping[Profile, str], comparer: Comparer
) -> Iterable[tuple[str, Proposal]]:
    """Each pair once in each direction."""
    for one, other in proposed_pairs(linked, comparer):
        evidence = comparer.evidence(one, other)
        yield ids[one], Proposal(person=ids[other], evidence=evidence)
        yield ids[other], Proposal(person=ids[one], evidence=evidence)


def _give_people(book: Book, people: Mapping[str, Person], person_of: Mapping[str | None, str]) -> None:
    linked: dict[str | None, Entity] = {}
    for passage in book.passages:
        for entity in passage.entities:
            if entity.id in person_of:
                person = people[person_of[entity.id]]
                identity = Identity(name=person.name, id=person.authority)
                linked[entity.id] = entity._replace(person=person.id, identity=identity)
    book.passages = [
        passage.with_entities(linked.get(one.id, one) for one in passage.entities)
        for passage in book.passages
    ]
    book.biographies = [one.with_people(_subject(one, person_of), linked) for one in book.biographies]
    book.people = people
