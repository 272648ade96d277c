"""A date of the Islamic calendar, with the words that gave it."""

from typing import NamedTuple


class Date(NamedTuple):
    """`start` and `end` point into the passage that holds its words."""

    start: int
    end: int
    text: str
    year: int  # AH, with its century
    month: int | None = None
    day: int | None = None
    qualifier: str | None = None  # "about", "before" or "after"
    alternatives: tuple[int, ...] = ()  # the years after "or it is said"
    basis: str = "written"  # or "century supplied", "earlier year" or "user"
    volume: int | str | None = None
    page: int | str | None = None
    line: int | None = None
