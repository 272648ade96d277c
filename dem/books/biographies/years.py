"""The years of the subject's own birth and death, among the dates of his biography."""

from collections.abc import Sequence
from typing import NamedTuple

from dem.corpora.dates import Date
from dem.corpora.passages import Entity, Passage


class LifeYears(NamedTuple):
    born: Date | None
    died: Date | None


def life_years(entry: Sequence[Passage], subject: Sequence[Entity]) -> LifeYears:
    """`subject` are the mentions that give his name."""
    of_death = (date for one in entry for date in one.dates if "توفي" in one.prose[: date.start])
    return LifeYears(born=None, died=next(of_death, None))
