"""Giving each mention of a person, and each biography, its person."""

from collections.abc import Sequence

from dem.books.book import Book
from dem.books.people.person import Person
from dem.corpora.arabic.headings import name_key
from dem.corpora.arabic.name_parts import name_parts
from dem.corpora.meanings import PERSON, meaning_of


def link_people(books: Sequence[Book]) -> None:
    """The books are in memory, and have their biographies."""
    people: dict[str, Person] = {}
    ids: dict[str, str] = {}

    def person(name: str) -> str:
        id_ = ids.setdefault(name_key(name), f"p{len(ids) + 1}")
        people.setdefault(id_, Person(id=id_, name=name, parts=name_parts(name)))
        return id_

    for book in books:
        book.passages = [
            passage.with_entities(
                one._replace(person=person(one.text)) if meaning_of(one.label) == PERSON else one
                for one in passage.entities
            )
            for passage in book.passages
        ]
        mentions = {one.id: one for passage in book.passages for one in passage.entities}
        book.biographies = [one.with_people(person(one.name), mentions) for one in book.biographies]
        book.people = people
