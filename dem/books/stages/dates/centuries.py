"""Supplying the century that a year leaves out, from the years around it."""

from collections import Counter
from collections.abc import Sequence
from statistics import median, median_low
from typing import NamedTuple

from dem.books.stages.dates.written_years import nearest

_WINDOW = 12  # years on each side, which show what period a book has reached
_FAR = 20 * _WINDOW  # within which one of them must have its century
_EARLY, _LATE = 170, 300  # among years before the first, a short year is whole; after the second it never is
_NEXT = range(-3, 11)  # years from one date to the next, in a narrative that runs on
_SAME_STORY, _SAME_LIFE = 25, 45  # the most years between two dates of each
_AGREEING = 0.7  # of the years around


class Year(NamedTuple):
    """As it is written."""

    value: int
    part: int  # the number of its section or biography
    is_in_life: bool
    is_birth: bool
    opens_annal: bool
    is_early: bool  # the words around it are of the first century


def with_centuries(years: Sequence[Year]) -> list[int | None]:
    """None where the text doesn't settle it."""
    settled: list[int | None] = []
    last: Year | None = None
    annals: list[int] = []
    for number, year in enumerate(years):
        value: int | None = year.value
        if year.value < 100:
            value = _next_annal(year, annals) or _in_step(year, settled) or _supplied(years, number, last)
        if value and year.opens_annal:
            annals.append(value)
        settled.append(value)
        if value is not None:
            last = year._replace(value=value)
    return settled


def _next_annal(year: Year, annals: Sequence[int]) -> int | None:
    """Or the present one. The century is that of most of the last few, since one may be misprinted."""
    if not annals or year.is_birth or year.is_early or year.is_in_life:
        return None
    value = nearest(year.value, median_low(annals[-5:]))
    return value if value - median_low(annals[-5:]) in _NEXT else None


def _in_step(year: Year, settled: Sequence[int | None]) -> int | None:
    """With most of a chronicle's last years, so that one flashback or misprint doesn't mislead the rest."""
    recent = [one for one in settled[-_WINDOW:] if one]
    if len(recent) < 3 or year.is_in_life or year.is_birth or year.is_early:
        return None
    value = nearest(year.value, median(recent))
    return value if 2 * sum(value - one in _NEXT for one in recent) > len(recent) else None


def _supplied(years: Sequence[Year], number: int, last: Year | None) -> int | None:
    year = years[number]
    following = years[number + 1 : number + 1 + _WINDOW]
    around = [*years[max(0, number - _WINDOW) : number], *following]
    whole = [one.value for one in around if one.value >= 100]
    own = [one for one in following if one.part == year.part and one.value >= 100][:1]
    if last and (last.part == year.part or not year.is_in_life):
        own.insert(0, last)
        runs_on = nearest(year.value, last.value) - last.value in _NEXT
        if runs_on and not year.is_birth and not (year.is_early and last.value > _EARLY):
            return nearest(year.value, last.value)
    if year.is_in_life:
        for other in own:
            if other.is_birth and not year.is_birth:
                return nearest(year.value, other.value + 55)
            if year.is_birth and not other.is_birth:
                return nearest(year.value, other.value - 60)
    period = median(whole) if whole else last.value if last else 0
    if year.is_early or period < _EARLY or (period < _LATE and len(whole) < len(around) / 2):
        return year.value
    before, after = years[max(0, number - _FAR) : number], years[number + 1 : number + 1 + _FAR]
    if _are_early(before[::-1]) or _are_early(after):
        return year.value
    for other in own:
        if other.value >= 100 and _may_be_near(year, other.value):
            return nearest(year.value, other.value)
    return _by_neighbours(year, around)


def _are_early(side: Sequence[Year]) -> bool:
    """Whether the years on one side, nearest first, are early. The other may be an editor's introduction."""
    first_whole = next((one.value for one in side if one.value >= 100), _EARLY)
    return len(side) >= _WINDOW and max(first_whole, *(one.value for one in side[:_WINDOW])) < _EARLY


def _may_be_near(year: Year, other: int) -> bool:
    """Units alone may also leave out the tens, so they must be close."""
    reach = _SAME_LIFE if year.is_in_life else _SAME_STORY
    return abs(nearest(year.value, other) - other) <= (10 if year.value < 10 else reach)


def _by_neighbours(year: Year, around: Sequence[Year]) -> int | None:
    """In a book that is arranged by generations, or covers a short time."""
    alike = [one.value for one in around if one.value >= 100 and one.is_birth == year.is_birth]
    near = [other for other in alike if _may_be_near(year, other)]
    for value, count in Counter(nearest(year.value, other) for other in near).most_common(1):
        if count >= _AGREEING * len(alike):
            return value
    return None
