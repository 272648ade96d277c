"""A book on its way through the pipeline, and what a stage of the pipeline is."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, Self

from dem.books.biographies.biography import Biography
from dem.books.people.person import Person
from dem.books.sources.files import BookFile
from dem.corpora.arabic.headings import Headings, Named, type_and_spelling
from dem.corpora.passages import Entity, Passage


@dataclass
class Book:
    file: BookFile
    passages: Iterable[Passage]  # a stream that can be read once, unless they are in memory
    headings: Mapping[Named, str] | None = None  # once its names have been filed, for every index to share
    corrected: Set[Named] = frozenset()  # the types and keys of the names that the user has corrected
    biographies: Sequence[Biography] = ()
    people: Mapping[str, Person] = field(default_factory=dict)  # of all the books, by identifier

    def heading_of(self, mention: Entity) -> str:
        """The name that it is filed under."""
        if mention.identity:
            return mention.identity.name
        return (self.headings or {}).get(type_and_spelling(mention), mention.text)

    def in_memory(self) -> Self:
        self.passages = list(with_ids(self.passages))
        return self


def mention_id(source: str, start: int, end: int) -> str:
    return f"{source}:{start}-{end}"


def with_ids(passages: Iterable[Passage], offset: int = 0) -> Iterator[Passage]:
    """The offsets count through the book's passages, so for plain text and mARkdown they are the file's."""
    for passage in passages:
        if any(entity.id is None for entity in passage.entities):
            passage = passage.with_entities(
                entity._replace(id=mention_id(passage.source, offset + entity.start, offset + entity.end))
                for entity in passage.entities
            )
        yield passage
        offset += passage.length


class Filing(NamedTuple):
    """How a book's names are filed as the model found them, before any stage has changed them."""

    headings: Mapping[Named, str]  # by type and spelling
    evidence: Headings  # which has read the book


class Stage(Protocol):
    """It judges each book alone, and keeps count of what it has done in all of them.

    It links a mention to an entry of the index by giving it an `Identity`.
    """

    changes_names: bool  # whether it adds, drops or retypes any

    def __call__(self, passages: list[Passage], filing: Filing, /) -> list[Passage]:
        """`passages` are a whole book, or the next stretch of a very long one. Every name has its id."""

    def notes(self) -> list[str]: ...
