"""What the books say of one person, in the form in which two are compared."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from statistics import median
from typing import NamedTuple

from dem.books.biographies.biography import Biography
from dem.books.people.mentions import Mention
from dem.books.people.names import Name, combined
from dem.books.people.rows import PersonRow
from dem.books.people.within import Chain

_GENERATION = 35  # years between the deaths of a teacher and his student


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


def profile_of(chain: Chain, eras: Mapping[str | None, float]) -> Profile:
    return Profile(
        name=chain.name,
        chains=[chain],
        forms=set(chain.forms),
        count=len(chain.mentions),
        sources={chain.source},
        biographies={chain.source: chain.biography} if chain.biography else {},
        era=_era(chain, eras),
    )


def eras_of_teaching(biography: Biography) -> Iterator[tuple[str | None, float]]:
    """The likely year of death of each teacher and student, by the mention's id."""
    if biography.died:
        yield from ((one.mention.id, biography.died.year - _GENERATION) for one in biography.teachers)
        yield from ((one.mention.id, biography.died.year + _GENERATION) for one in biography.students)


def _era(chain: Chain, eras: Mapping[str | None, float]) -> Era | None:
    if chain.biography and (died := chain.biography.died):
        return Era(spread=12 if died.qualifier else 0, year=died.year)
    if chain.biography and chain.biography.born:
        return Era(spread=15, year=chain.biography.born.year + 70)
    if taught := [eras[one.entity.id] for one in chain.mentions if one.entity.id in eras]:
        return Era(spread=25, year=median(taught))
    narrated = [one for one in chain.mentions if one.biography is None or one.is_subject]
    if years := [one.entity.date.year for one in narrated if one.entity.date]:
        return Era(spread=30, year=median(years) + 10)
    return None
