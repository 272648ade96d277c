"""One man or woman, in all the books."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pydantic import BaseModel

from dem.books.user_tables import UserRow
from dem.corpora.arabic.name_parts import NameParts

_DIGITS = 7  # of an identifier


class Proposal(NamedTuple):
    """Another entry that may be the same person."""

    person: str
    evidence: str


class Written(BaseModel, frozen=True):
    """A person before any edit of his row. An index keeps it under `found_as`."""

    person: str
    name: str = ""
    born: int | None = None
    died: int | None = None
    former: Sequence[str] = []  # the identifiers of those who were merged into him
    at: Mapping[str, Sequence[int]] = {}  # by book, the offset of one mention for each run of linked mentions
    # By book, the spellings that he has taken from the runs of others, each after a mention's offset.
    taken: Mapping[str, Sequence[tuple[int, str]]] = {}
    corrected: Sequence[str] = []  # which of his name and years come from an edited table of biographies
    spellings: str = ""  # a checksum of that cell

    @property
    def books(self) -> list[str]:
        return list({**self.at, **self.taken})


@dataclass(frozen=True, kw_only=True)
class Person:
    id: str
    name: str  # in full, from all that the books give
    parts: NameParts = field(repr=False)
    born: int | None = None  # AH
    died: int | None = None
    authority: str | None = field(default=None, repr=False)  # the user's own identifier, such as Wikidata's
    other_names: tuple[str, ...] = field(default=(), repr=False)  # that he goes by, the commonest first
    evidence: tuple[str, ...] = field(default=(), repr=False)  # for his years, and for what was joined
    proposals: tuple[Proposal, ...] = field(default=(), repr=False)
    not_same_as: tuple[str, ...] = field(default=(), repr=False)  # by the user's word
    is_corrected: bool = field(default=False, repr=False)
    written: Written = field(repr=False)


def new_identifier(seed: str) -> str:
    return "p" + hashlib.sha256(seed.encode(errors="replace")).hexdigest()[:_DIGITS]


def check_life(born: int | None, died: int | None, row: UserRow) -> None:
    if born and died and born > died:
        raise row.error(f"the year of birth, {born}, is after the year of death, {died}")
