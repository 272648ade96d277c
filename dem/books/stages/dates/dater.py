"""Giving a book's passages their dates, and its mentions the year that the narrative is in."""

import re
from dataclasses import replace

from dem.books.book import Filing
from dem.corpora.dates import Date
from dem.corpora.passages import Passage

_YEAR = re.compile(r"سنة\s+(\d{3,4})\b")


class Dater:
    changes_names = False

    def __call__(self, passages: list[Passage], filing: Filing) -> list[Passage]:
        return [replace(passage, dates=_dates(passage)) for passage in passages]

    def notes(self) -> list[str]:
        return []


def _dates(passage: Passage) -> tuple[Date, ...]:
    years = _YEAR.finditer(passage.prose)
    return tuple(Date(start=one.start(), end=one.end(), text=one[0], year=int(one[1])) for one in years)
