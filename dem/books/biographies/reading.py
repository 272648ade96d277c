"""Reading each biography of a book."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from dem.books.biographies.biography import Biography
from dem.books.biographies.years import life_years
from dem.corpora.arabic.name_parts import name_parts
from dem.corpora.meanings import PERSON, meaning_of
from dem.corpora.passages import Passage


def find_biographies(book: Sequence[Passage]) -> Iterator[Biography]:
    """Its passages have their dates, and its mentions their ids."""
    end = 0
    for _, section in groupby(book, key=lambda passage: passage.section_number):
        entry = list(section)
        start, end = end, end + sum(len(passage.text) for passage in entry)
        people = [one for passage in entry for one in passage.entities if meaning_of(one.label) == PERSON]
        if people and entry[0].text.lstrip().startswith("### $"):
            born, died = life_years(entry, people[:1])
            yield Biography(
                source=entry[0].source,
                line=entry[0].line,
                start=start,
                end=end,
                name=people[0].text,
                parts=name_parts(people[0].text),
                subject=(people[0],),
                born=born,
                died=died,
            )
