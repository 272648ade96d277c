"""One man or woman, in all the books."""

from dataclasses import dataclass, field
from typing import NamedTuple

from dem.corpora.arabic.name_parts import NameParts


class Proposal(NamedTuple):
    """Another entry that may be the same person."""

    person: str
    evidence: str


@dataclass(frozen=True, kw_only=True)
class Person:
    id: str
    name: str  # the fullest that the books give
    parts: NameParts = field(repr=False)
    born: int | None = None  # AH
    died: int | None = None
    proposals: tuple[Proposal, ...] = field(default=(), repr=False)
