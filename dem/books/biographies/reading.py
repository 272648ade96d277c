"""Reading each biography of a book."""

from collections.abc import Iterator, Sequence

from dem.books.biographies.biography import Biography
from dem.books.biographies.entries import Entry, find_entries
from dem.books.biographies.places import read_places
from dem.books.biographies.subject import read_subject
from dem.books.biographies.teaching import read_teaching
from dem.books.biographies.words import words_of
from dem.books.biographies.years import life_years
from dem.corpora.passages import Passage


def find_biographies(book: Sequence[Passage]) -> Iterator[Biography]:
    """Its passages have their dates, and its mentions their ids."""
    return filter(None, map(_biography, find_entries(book)))


def _biography(entry: Entry) -> Biography | None:
    words = list(words_of(entry.pieces))
    subject = read_subject(words)
    if subject is None:
        return None
    teaching = read_teaching(words, subject)
    places = read_places(words, subject, teaching.places)
    born, died = life_years([piece.alone() for piece in entry.pieces], subject.mentions)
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
        origin=places.origin,
        lived=places.lived,
        travelled=places.travelled,
        died_in=places.died_in,
        teachers=teaching.teachers,
        students=teaching.students,
    )
