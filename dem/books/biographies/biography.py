"""One entry of a biographical dictionary."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from dem.corpora.arabic.name_parts import NameParts
from dem.corpora.dates import Date
from dem.corpora.passages import NO_PAGE, Entity, Page


class Quote(NamedTuple):
    text: str
    volume: int | str | None = None
    page: int | str | None = None


class Relation(NamedTuple):
    """A person or a place in a life, with the words that say what it is to the subject."""

    mention: Entity
    cue: str
    name: str = ""  # as an index files it: without clitics, and in the nominative


@dataclass(frozen=True, kw_only=True)
class Biography:
    source: str
    line: int  # of its heading
    start: int  # these two count characters through the book, as a mention's id does
    end: int
    name: str  # the subject's, in full
    parts: NameParts
    subject: tuple[Entity, ...] = field(default=(), repr=False)  # the mentions that give the subject's name
    born: Date | None = None
    died: Date | None = None
    origin: tuple[Relation, ...] = ()
    lived: tuple[Relation, ...] = ()
    travelled: tuple[Relation, ...] = ()
    died_in: Relation | None = None
    teachers: tuple[Relation, ...] = ()
    students: tuple[Relation, ...] = ()
    person: str | None = None
    known_as: tuple[str, ...] = ()  # after المعروف بـ and its like. `parts` has his trades as well
    name_quotes: tuple[Quote, ...] = field(default=(), repr=False)  # the words that gave the name's parts
    first_page: Page = NO_PAGE
    last_page: Page = NO_PAGE
    opening: str = field(default="", repr=False)  # its first words, by which a correction finds it again
    mentions: tuple[Entity, ...] = field(default=(), repr=False)  # all that it has
    corrected: tuple[str, ...] = ()  # the columns of its row that the user has set

    def with_people(self, person: str, mentions: Mapping[str | None, Entity]) -> Self:
        """`mentions` are the book's, by their ids, once each has its person."""

        def linked(relations: tuple[Relation, ...]) -> tuple[Relation, ...]:
            return tuple(one._replace(mention=mentions.get(one.mention.id, one.mention)) for one in relations)

        return replace(
            self,
            person=person,
            subject=tuple(mentions.get(one.id, one) for one in self.subject),
            mentions=tuple(mentions.get(one.id, one) for one in self.mentions),
            teachers=linked(self.teachers),
            students=linked(self.students),
        )
