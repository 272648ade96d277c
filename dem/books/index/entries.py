"""An index of names: the spellings and clitic forms of each together, with counts and places."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import NamedTuple

from dem.books.book import Book
from dem.books.index.filing import filed_as, see_from, sorted_as
from dem.books.people.person import Person
from dem.books.sources.book_names import short_names
from dem.books.sources.references import PageReference
from dem.corpora.arabic.headings import Headings, Named, name_key, type_and_spelling
from dem.corpora.arabic.usage import Usage
from dem.corpora.meanings import PERSON, meaning_of
from dem.corpora.passages import Entity, Identity, Passage


@dataclass(frozen=True)
class IndexEntry:
    """One name of one type, or one person. A gazetteer or the user gives `id` to `located_by`."""

    name: str
    label: str
    count: int
    confidence: float  # the mean
    spellings: dict[str, int]  # commonest first
    places: dict[PageReference, int] = field(
        repr=False
    )  # in order, each with the number of its first mention
    mentions: list[int] = field(repr=False)  # numbered from 0 through the text
    id: str | None = None
    latitude: float | None = None
    longitude: float | None = None
    candidates: tuple[str, ...] = ()
    located_by: str | None = None  # "gazetteer", "model" or "user"
    where: str | None = None  # its mentions, if the user has set them apart from their namesakes
    counts_by_source: dict[str, int] = field(default_factory=dict, repr=False)
    person: str | None = None  # this and the rest, if people are told apart
    born: int | None = None
    died: int | None = None
    see_from: tuple[str, ...] = ()  # his other names, which should point here

    def places_by_source(self) -> dict[str, list[PageReference]]:
        by_source = defaultdict(list)
        for place in self.places:
            by_source[place.source].append(place)
        return by_source


class _Name(NamedTuple):
    """One name of one book."""

    label: str
    identity: Identity
    spellings: Counter[str]
    mentions: list[int]
    person: str | None


_Alike = tuple[Named, Identity | None, str | None]  # mentions of one type, spelling, identity and person


def _names(mentions: Mapping[_Alike, Sequence[int]], headings: Mapping[Named, str]) -> Iterator[_Name]:
    """Of one book. Each has its commonest identity, among those located or corrected if any were."""
    groups = defaultdict(list)
    for ((label, spelling), given, person), numbers in mentions.items():
        identity = given or Identity(name=headings[label, spelling])
        namesake = None if identity.located_by else identity.id  # a place's name has one location in a book
        groups[label, person or name_key(identity.name), identity.where or namesake, person].append(
            (spelling, identity, given, numbers)
        )
    for (label, _, _, person), forms in groups.items():
        spellings, counts, all_given, all_numbers = Counter[str](), Counter[Identity](), set(), list[int]()
        for spelling, identity, given, numbers in forms:
            spellings[spelling] += len(numbers)
            counts[identity] += len(numbers)
            all_given.add(given)
            all_numbers += numbers
        main = max(counts, key=lambda one: (bool(one.id or one.located_by), one in all_given, counts[one]))
        yield _Name(label=label, identity=main, spellings=spellings, mentions=all_numbers, person=person)


class Index:
    """Mentions are numbered from 0 as they are added. Each book's own text decides its headings."""

    def __init__(self, books: Iterable[Book] = ()) -> None:
        self.corrected: set[Named] = set()
        self.people: Mapping[str, Person] = {}
        self._sources: list[str] = []
        self._names: list[_Name] = []
        self._places: list[PageReference] = []
        self._confidences = array("f")
        for _ in self.reading(books):
            pass

    def short_names(self) -> dict[str, str]:
        """Of its books, by their sources."""
        return short_names(self._sources)

    def reading(self, books: Iterable[Book]) -> Iterator[Passage]:
        """Their passages, each added as it goes by."""
        for book in books:
            self._sources.append(book.file.name)
            self.people = book.people
            headings = Headings(Usage())
            mentions: dict[_Alike, array] = defaultdict(lambda: array("L"))
            for passage in book.passages:
                if book.headings is None:
                    headings.clitics.usage.read(passage)
                    headings.read(passage)
                for entity, line in zip(passage.entities, passage.entity_lines(), strict=True):
                    mentions[type_and_spelling(entity), entity.identity, entity.person].append(
                        len(self._places)
                    )
                    self._add(passage.source, entity, line)
                yield passage
            if book.headings is None:
                book.headings = headings.filed()
            self._names += _names(mentions, book.headings)
            self.corrected.update(book.corrected)

    def _add(self, source: str, entity: Entity, line: int) -> None:
        place = PageReference(
            source=source, volume=entity.volume, page=entity.page, line=line if entity.page is None else None
        )
        # Mentions on one page share its record, as a library has millions.
        self._places.append(self._places[-1] if self._places[-1:] == [place] else place)
        self._confidences.append(entity.confidence or 0)

    def entries(self) -> list[IndexEntry]:
        """By type, then alphabetically without the article.

        A name has one entry, or one for each location that the books give it. Names with one identifier
        share an entry. A corrected name keeps one to itself, or its correction would spread.
        """
        groups: dict[Hashable, list[_Name]] = defaultdict(list)
        for name in self._names:
            groups[_entry_key(name, self.corrected)].append(name)
        entries = list(map(self._entry, groups.values()))
        return sorted(entries, key=lambda entry: self.order(entry.label, entry.name))

    def order(self, label: str, name: str) -> tuple[str, str, str]:
        is_of_people = self.people and meaning_of(label) == PERSON
        return label, filed_as(name) if is_of_people else sorted_as(name), name

    def _entry(self, names: list[_Name]) -> IndexEntry:
        spellings, identities = Counter[str](), Counter[Identity]()
        for name in names:
            spellings.update(name.spellings)
            identities[name.identity] += len(name.mentions)
        mentions = sorted(number for name in names for number in name.mentions)
        places: dict[PageReference, int] = {}
        for number in mentions:
            places.setdefault(self._places[number], number)
        [(identity, _)] = identities.most_common(1)
        entry = IndexEntry(
            **identity._asdict(),
            label=names[0].label,
            count=len(mentions),
            confidence=round(fmean([self._confidences[number] for number in mentions]), 3),
            spellings=dict(spellings.most_common()),
            places=places,
            mentions=mentions,
            counts_by_source=dict(Counter(self._places[number].source for number in mentions)),
        )
        if person := self.people.get(names[0].person or ""):
            return replace(
                entry, person=person.id, born=person.born, died=person.died, see_from=see_from(person)
            )
        return entry


def _entry_key(name: _Name, apart: Container[Named]) -> Hashable:
    if name.person:
        return name.person
    if name.identity.where:
        return name.label, name.identity.where
    identity, key = name.identity, name_key(name.identity.name)
    location = identity.id, identity.latitude, identity.longitude
    if identity.id and (name.label, key) not in apart:
        return name.label, location
    return name.label, location, key, identity.located_by


def entry_numbers(entries: Iterable[IndexEntry]) -> dict[int, int]:
    """For each mention, in order, the position of its entry."""
    return dict(
        sorted((mention, number) for number, entry in enumerate(entries) for mention in entry.mentions)
    )
