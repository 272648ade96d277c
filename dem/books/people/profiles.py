"""What the books say of one person, in the form in which two are compared."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from statistics import median, pstdev
from typing import NamedTuple

from dem.books.biographies.biography import Biography
from dem.books.book import Book
from dem.books.people.chains import Chain
from dem.books.people.mentions import Mention
from dem.books.people.names import Name, combined
from dem.books.people.rows import PersonRow

OF_A_WHOLE_BOOK = 40  # the least spread of an era that is only that of a dictionary
_ENOUGH_DEATHS = 20  # to tell the period of a dictionary


class Era(NamedTuple):
    """The year AH in which he probably died, give or take `spread`."""

    spread: float
    year: float


@dataclass(eq=False, slots=True)
class Profile:
    name: Name
    chains: list[Chain]
    forms: set[str]
    count: int  # of mentions
    sources: set[str]
    biographies: dict[str, Biography]  # by source
    era: Era | None
    rows: list[PersonRow] = field(default_factory=list)  # that an earlier index had for him
    associates: dict[str, str] | None = None  # once they are needed: a name that holds each rare part

    def absorb(self, other: "Profile") -> None:
        self.name = combined(self.name, other.name)
        self.chains += other.chains
        self.forms |= other.forms
        self.count += other.count
        self.sources |= other.sources
        self.biographies = other.biographies | self.biographies
        self.era = min(filter(None, (self.era, other.era)), key=lambda era: era.spread, default=None)
        self.rows += other.rows
        if self.associates is None or other.associates is None:
            self.associates = None
        else:
            self.associates |= other.associates

    def refuses(self, other: "Profile") -> bool:
        """Whether the user has said that they are two people."""
        return any(
            first.identifiers & {*second.not_same_as} or second.identifiers & {*first.not_same_as}
            for first in self.rows
            for second in other.rows
        )

    def mentions(self) -> Iterator[Mention]:
        return (mention for chain in self.chains for mention in chain.mentions)


class Eras:
    """It tells when the people of some books lived."""

    def __init__(self, books: Sequence[Book]) -> None:
        self._of_books: dict[str, Era] = {}
        for book in books:
            years = [one.died.year for one in book.biographies if one.died]
            if len(years) >= _ENOUGH_DEATHS:
                self._of_books[book.file.name] = Era(
                    spread=max(pstdev(years), OF_A_WHOLE_BOOK), year=median(years)
                )

    def of(self, chain: Chain) -> Era | None:
        if chain.biography:
            return _own_era(chain.biography) or self._of_books.get(chain.source)
        if taught := [one.era for one in chain.mentions if one.era]:
            return Era(spread=25, year=median(taught))
        if years := [one.entity.date.year for one in chain.mentions if one.entity.date and not one.biography]:
            return Era(spread=30, year=median(years) + 10)
        return None


def _own_era(biography: Biography) -> Era | None:
    if biography.died:
        return Era(spread=12 if biography.died.qualifier else 0, year=biography.died.year)
    if biography.born:
        return Era(spread=15, year=biography.born.year + 70)
    return None


def profile_of(chain: Chain, eras: Eras) -> Profile:
    return Profile(
        name=chain.name,
        chains=[chain],
        forms=set(chain.forms),
        count=len(chain.mentions),
        sources={chain.source},
        biographies={chain.source: chain.biography} if chain.biography else {},
        era=eras.of(chain),
    )
