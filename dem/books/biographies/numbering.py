"""Which of a text's numbered lines are its entries, where footnotes and lists are numbered too."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

BETWEEN_DASHES = "--"  # the style of - 12 -

_LONGEST_GAP = 5  # entries that may be missing between two
LAST_FOOTNOTE = 30  # footnotes are counted anew on each page, so hardly any has a higher number
# A series gains by each of its lines, and loses where its numbers jump, as they do at each page's footnotes.
_FOR_A_NAME, _FOR_ANOTHER_LINE, _FOR_A_GAP, _FOR_A_JUMP = 1.0, 0.1, -0.3, -3.0


class Numbered(NamedTuple):
    position: int
    number: int
    style: str  # the mark after the number
    is_name: bool


class _Series(NamedTuple):
    score: float
    last: Numbered | None = None
    before: "_Series | None" = None


def entry_numbers(lines: Sequence[Numbered]) -> list[Numbered]:
    """The series in one style that has the most names in the most regular order."""
    by_style = defaultdict(list)
    for line in lines:
        by_style[line.style].append(line)
    possible = (own for own in by_style.values() if not _are_pages(own) and not _are_footnotes(own))
    series: _Series | None = max(map(_best_series, possible), key=_score, default=None)
    chosen = set()
    while series and series.last:
        chosen.add(series.last)
        series = series.before
    styles = {line.style for line in chosen}
    misprinted = (one for one in lines if one.style in styles and one.is_name and one.number > LAST_FOOTNOTE)
    return sorted({*chosen, *misprinted})


def _are_pages(lines: Sequence[Numbered]) -> bool:
    return lines[0].style == BETWEEN_DASHES and 2 * sum(one.is_name for one in lines) < len(lines)


def _are_footnotes(lines: Sequence[Numbered]) -> bool:
    """Their numbers are in brackets, and begin again and again."""
    firsts = sum(one.number == 1 for one in lines)
    is_mostly_names = 2 * sum(one.is_name for one in lines) >= len(lines)
    return lines[0].style in (")", "]") and firsts > 1 + len(lines) / LAST_FOOTNOTE and not is_mostly_names


def _score(series: _Series) -> float:
    return series.score


def _best_series(lines: Sequence[Numbered]) -> _Series:
    best = empty = _Series(0)
    ending_in: dict[int, _Series] = {}
    for line in lines:
        ways = [(0.0, empty), (best.score + _FOR_A_JUMP, best)]
        for gap in range(_LONGEST_GAP + 1):
            if before := ending_in.get(line.number - 1 - gap):
                ways.append((before.score + (_FOR_A_GAP if gap else 0), before))
        score, before = max(ways, key=lambda way: way[0])
        series = _Series(score + (_FOR_A_NAME if line.is_name else _FOR_ANOTHER_LINE), line, before)
        # Of two lines with one number the earlier stands, since footnotes come after their page's entries.
        ending_in[line.number] = max(ending_in.get(line.number, empty), series, key=_score)
        best = max(best, series, key=_score)
    return best
