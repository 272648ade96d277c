"""Reading each biography of a book."""

from collections.abc import Callable, Iterable, Sequence

from dem.books.biographies.author import author_by_role
from dem.books.biographies.biography import Biography, Relation
from dem.books.biographies.entries import find_entries
from dem.books.biographies.nisba_places import NisbaPlaces
from dem.books.biographies.openings import Entry
from dem.books.biographies.places import read_places
from dem.books.biographies.teaching import read_teaching
from dem.books.biographies.teaching_words import STUDENT, TEACHER
from dem.books.biographies.words import quoted
from dem.books.biographies.years import life_years
from dem.corpora.collector import collector_paused
from dem.corpora.passages import Entity, Passage

_OPENING = 12  # words


def find_biographies(book: Sequence[Passage], heading_of: Callable[[Entity], str]) -> list[Biography]:
    """Its passages have their dates, and its mentions their ids."""
    with collector_paused():
        nisba_places = NisbaPlaces(book, heading_of)
        return [_biography(entry, heading_of, nisba_places) for entry in find_entries(book)]


def _biography(entry: Entry, heading_of: Callable[[Entity], str], nisba_places: NisbaPlaces) -> Biography:
    def named(relations: Iterable[Relation]) -> tuple[Relation, ...]:
        return tuple(one._replace(name=one.name or heading_of(one.mention)) for one in relations)

    def distinct(places: Iterable[Relation]) -> tuple[Relation, ...]:
        by_name: dict[str, Relation] = {}
        for place in named(places):
            by_name.setdefault(place.name, place)
        return tuple(by_name.values())

    words, subject = entry.words, entry.subject
    teaching = read_teaching(words, subject)
    author = author_by_role(words, subject)
    places = read_places(words, subject, teaching.places, nisba_places)
    passages = [piece.alone() for piece in entry.pieces]
    born, died = life_years(passages, subject.mentions, subject.known_as)
    written = [word for word in words if word.form.isalpha()]
    return Biography(
        source=entry.pieces[0].passage.source,
        line=entry.line,
        start=entry.start,
        end=entry.end,
        first_page=written[0].passage.page_at(written[0].start),
        last_page=written[-1].passage.page_at(written[-1].start),
        name=subject.name,
        parts=subject.parts,
        known_as=subject.known_as,
        name_quotes=subject.quotes,
        subject=subject.mentions,
        born=born,
        died=died,
        origin=distinct(places.origin),
        lived=distinct(places.lived),
        travelled=distinct(places.travelled),
        died_in=named([places.died_in])[0] if places.died_in else None,
        teachers=(*named(teaching.teachers), *author[TEACHER]),
        students=(*named(teaching.students), *author[STUDENT]),
        opening=quoted(written[:_OPENING]),
        mentions=tuple(mention for passage in passages for mention in passage.entities),
    )
