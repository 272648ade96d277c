"""The order of an index, its "see" references and its ranges of pages."""

import re
from collections.abc import Iterator, Sequence

from dem.books.people.person import Person
from dem.books.sources.references import PageReference
from dem.corpora.arabic.name_parts import name_parts
from dem.corpora.arabic.spelling import normalise

_NOT_FILED = re.compile(r"\b(?:(?:ابن|بن|بنت|ابنه|ابو|ابي|ام) )+|\bال(?=\w\w)|،")


def sorted_as(name: str) -> str:
    return normalise(name).removeprefix("ال").replace(" ابن ", " بن ")


def filed_as(name: str) -> str:
    """As a printed index of people has it, where ابن, أبو, أم and the article don't count."""
    return _NOT_FILED.sub("", normalise(name))


def see_from(person: Person) -> tuple[str, ...]:
    """The names that a reader would seek him under and not find him: one for each first word."""
    seen, names = {filed_as(person.name).partition(" ")[0]}, []
    for rank, name in enumerate(person.other_names if len(person.other_names) > 1 else ()):
        parts, first_word = name_parts(name), filed_as(name).partition(" ")[0]
        is_bare_kunya = not (parts.fathers or parts.laqabs or parts.nisbas or parts.known_as)
        if first_word not in seen and (rank == 0 or not (parts.ism or is_bare_kunya)):
            seen.add(first_word)
            names.append(name)
    return tuple(names)


def page_ranges(places: Sequence[PageReference]) -> Iterator[tuple[PageReference, PageReference]]:
    """The first and last of each run of pages that follow each other."""
    first = last = places[0]
    for place in places[1:]:
        if not (isinstance(last.page, int) and (place.volume, place.page) == (last.volume, last.page + 1)):
            yield first, last
            first = place
        last = place
    yield first, last
