"""Who taught whom."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from dem.books.biographies.author import AUTHOR
from dem.books.biographies.biography import Biography, Relation
from dem.books.book import Book
from dem.books.people.person import Person, Written
from dem.books.sources.book_names import short_names
from dem.corpora.arabic.headings import name_key
from dem.corpora.arabic.name_parts import NameParts, name_parts
from dem.corpora.dates import Date
from dem.corpora.errors import DemError

_LONGEST_LIFE = 120  # lunar years
_ABOUT = 10  # years on each side


class TeachingLink(NamedTuple):
    """One statement that one person taught another."""

    teacher: str  # these two are identifiers of people
    student: str
    cue: str
    source: str
    line: int  # of the biography that says so
    volume: int | str | None
    page: int | str | None
    mention: str | None  # the id of the name after the cue


@dataclass(frozen=True)
class TeachingNetwork:
    """`people` are those of its `links`, by identifier. The years rule out the `impossible` links."""

    people: dict[str, Person]
    links: list[TeachingLink]
    impossible: list[TeachingLink]

    def __repr__(self) -> str:
        return f"<TeachingNetwork: {len(self.people):,} people, {len(self.links):,} links>"

    def note(self) -> str:
        kept, left_out = len(self.links), len(self.impossible)
        return (
            f"Links from teacher to student: {kept:,} kept, {left_out:,} left out as the years forbid them."
        )


def teaching_network(books: Iterable[Book], person: str | None = None) -> TeachingNetwork:
    """Of books whose people are linked. With `person`, only the links to his own teachers and students."""
    books = list(books)
    people = dict(books[0].people) if books else {}
    if person is not None and person not in people:
        raise DemError(f"There is no person {person!r} in these books.")
    biographies = [biography for book in books for biography in book.biographies]
    lives: dict[str | None, list[Biography]] = defaultdict(list)
    for biography in biographies:
        lives[biography.person].append(biography)
    links, impossible = list[TeachingLink](), list[TeachingLink]()
    for link in _links(biographies, people):
        if person in (None, link.teacher, link.student):
            first, second = (_life(people[one], lives[one]) for one in (link.teacher, link.student))
            could_meet = first.earliest <= second.latest and second.earliest <= first.latest
            (links if could_meet else impossible).append(link)
    linked = dict.fromkeys(one for link in links for one in (link.teacher, link.student))
    return TeachingNetwork(people={one: people[one] for one in linked}, links=links, impossible=impossible)


def _links(biographies: Sequence[Biography], people: dict[str, Person]) -> Iterator[TeachingLink]:
    short = short_names({biography.source for biography in biographies})
    for biography in biographies:
        for role in ("teachers", "students"):
            for relation in getattr(biography, role):
                subject, other = biography.person, relation.mention.person
                if relation.name == AUTHOR:
                    other = _author(short[biography.source], people)
                other = other or _typed_person(relation, people)
                if subject and subject != other:
                    yield TeachingLink(
                        teacher=other if role == "teachers" else subject,
                        student=subject if role == "teachers" else other,
                        cue=relation.cue,
                        source=biography.source,
                        line=biography.line,
                        volume=relation.mention.volume,
                        page=relation.mention.page,
                        mention=relation.mention.id,
                    )


def _author(book: str, people: dict[str, Person]) -> str:
    name = f"{AUTHOR} of {book}"
    if name not in people:
        people[name] = Person(id=name, name=name, parts=NameParts(), written=Written(person=name))
    return name


def _typed_person(relation: Relation, people: dict[str, Person]) -> str:
    """A name that the user added is the person with that identifier or that name, or else a new one."""
    name = relation.name
    if name in people:
        return name
    bearers = [person.id for person in people.values() if name_key(person.name) == name_key(name)]
    if len(bearers) == 1:
        return bearers[0]
    people[name] = Person(id=name, name=name, parts=name_parts(name), written=Written(person=name))
    return name


class _Life(NamedTuple):
    """The years between which someone may have been alive."""

    earliest: float
    latest: float


def _life(person: Person, biographies: Sequence[Biography]) -> _Life:
    """A biography's own dates say how sure they are, and where the books differ any of them may be right."""
    births = [year for one in biographies for year in _bounds(one.born)] or list(filter(None, [person.born]))
    deaths = [year for one in biographies for year in _bounds(one.died)] or list(filter(None, [person.died]))
    return _Life(
        earliest=min(births or [year - _LONGEST_LIFE for year in deaths], default=float("-inf")),
        latest=max(deaths or [year + _LONGEST_LIFE for year in births], default=float("inf")),
    )


def _bounds(date: Date | None) -> list[int]:
    if date is None:
        return []
    before = {"before": _LONGEST_LIFE, "about": _ABOUT}.get(date.qualifier or "", 0)
    after = {"after": _LONGEST_LIFE, "about": _ABOUT}.get(date.qualifier or "", 0)
    return [date.year - before, date.year + after, *date.alternatives]
