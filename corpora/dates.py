"""A date of the Islamic calendar, with the words that gave it."""

import datetime
from typing import NamedTuple

from convertdate import islamic, julian

WRITTEN, SUPPLIED, EARLIER_YEAR = "written", "century supplied", "earlier year"
_GREGORIAN_REFORM = datetime.date(1582, 10, 15)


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
    basis: str = WRITTEN  # or "century supplied", "earlier year" or "user"
    volume: int | str | None = None
    page: int | str | None = None
    line: int | None = None

    @property
    def first_day(self) -> datetime.date:
        """Of its year, month or day. It is Gregorian even before 1582, as ISO 8601 requires."""
        return datetime.date(*islamic.to_gregorian(self.year, self.month or 1, self.day or 1))

    @property
    def last_day(self) -> datetime.date:
        month = self.month or 12
        return datetime.date(*islamic.to_gregorian(self.year, month, self.day or days_in(self.year, month)))

    @property
    def ce(self) -> str:
        """As historians cite it, in the Julian calendar until October 1582: 1187/1188, or 1187-07-04."""
        parts = 1 + bool(self.month) + bool(self.day)
        ends = (_as_cited(day).split("-")[:parts] for day in (self.first_day, self.last_day))
        return "/".join(dict.fromkeys(map("-".join, ends)))


def days_in(year: int, month: int) -> int:
    return islamic.month_length(year, month)


def _as_cited(day: datetime.date) -> str:
    parts = (day.year, day.month, day.day)
    year, month, number = julian.from_gregorian(*parts) if day < _GREGORIAN_REFORM else parts
    return f"{year}-{month:02}-{number:02}"
