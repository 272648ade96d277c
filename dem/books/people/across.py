"""Who is who across books, and between distant parts of one: the fullest profiles first, then the rest."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import exp, log

from dem.books.people.comparison import Comparer
from dem.books.people.names import Name
from dem.books.people.profiles import Profile

SURE, WORTH_PROPOSING = 0.75, 0.15

_BLOCK = 30  # profiles that share two parts. Beyond that the parts are too common to find anyone by
_WELL_KNOWN = 8  # mentions, which get a profile into a full block
_PROPOSALS = 3  # for one profile
_NEGLIGIBLE = log(0.02)  # odds
_FEWEST = 3000  # people of whom a name could be one, however few the books name

_Key = str | tuple[str, ...]


@dataclass
class Linked:
    people: list[Profile] = field(default_factory=list)
    proposals: list[tuple[Profile, Profile, str]] = field(default_factory=list)  # with the evidence


def link_profiles(profiles: Sequence[Profile], comparer: Comparer) -> Linked:
    linked, blocks = Linked(), _Blocks()
    against = log(_FEWEST + len(profiles) / 2)
    for profile in sorted(profiles, key=fullness, reverse=True):
        odds = {}
        for other in blocks.candidates(profile):
            weight = comparer.weight(profile, other, against + _NEGLIGIBLE)
            if weight is not None and not profile.refuses(other):
                odds[other] = exp(weight - against)
        total = 1 + sum(odds.values())
        ranked = sorted(odds, key=odds.__getitem__, reverse=True)
        if ranked and odds[ranked[0]] / total >= SURE and _may_join(profile, ranked[0]):
            person = ranked[0]
            person.absorb(profile)
            blocks.add(person, profile)
            continue
        for other in ranked[:_PROPOSALS]:
            if odds[other] / total >= WORTH_PROPOSING:
                linked.proposals.append((profile, other, comparer.evidence(profile, other)))
        linked.people.append(profile)
        blocks.add(profile, profile)
    return linked


def fullness(profile: Profile) -> tuple[bool, int, int]:
    return bool(profile.biographies), len(profile.name.parts), profile.count


def _may_join(one: Profile, other: Profile) -> bool:
    """A dictionary has one entry for a man, and those whom an earlier index had apart stay apart."""
    if not one.biographies.keys().isdisjoint(other.biographies):
        return False
    return not any(first.index == second.index for first in one.rows for second in other.rows)


class _Blocks:
    """Only profiles that share a spelling, or two parts, are compared. So the work grows with the books."""

    def __init__(self) -> None:
        self._blocks: dict[_Key, list[Profile]] = defaultdict(list)
        self._well_known: dict[_Key, list[Profile]] = defaultdict(list)

    def add(self, person: Profile, new: Profile) -> None:
        for key in _keys(new):
            if len(self._blocks[key]) <= _BLOCK and person not in self._blocks[key]:
                self._blocks[key].append(person)
        if person.count >= _WELL_KNOWN and (person is new or new.count >= person.count - _WELL_KNOWN):
            for key in _keys(person):
                if len(self._well_known[key]) < _BLOCK and person not in self._well_known[key]:
                    self._well_known[key].append(person)

    def candidates(self, profile: Profile) -> dict[Profile, None]:
        name, found = profile.name, {}
        keys: list[_Key] = [*_pairs(name), *((form,) for form in sorted(profile.forms))]
        if not name.ism and not name.kunyas:
            keys += _singles(name)
        for key in keys:
            block = self._blocks.get(key, ())
            found.update(dict.fromkeys(block if len(block) <= _BLOCK else self._well_known.get(key, ())))
        return found


def _keys(profile: Profile) -> list[_Key]:
    return [*_pairs(profile.name), *_singles(profile.name), *((form,) for form in profile.forms)]


def _pairs(name: Name) -> Iterator[tuple[str, ...]]:
    """Of a part that a name begins with, and another."""
    others = [*name.fathers[:4], *name.fathers[4:][-1:], *sorted(name.bynames)]
    for first in sorted(name.kunyas | name.laqabs):
        yield from ((first, other) for other in others)
    if name.ism:
        yield from ((name.ism, other) for other in (*others, *sorted(name.kunyas | name.laqabs)))
        if len(name.fathers) > 1:
            yield name.ism, *name.fathers[:2]
        if name.fathers:
            yield from ((name.ism, name.fathers[0], other) for other in sorted(name.kunyas))


def _singles(name: Name) -> list[str]:
    return [*name.fathers[-1:], *sorted(name.bynames | name.laqabs)]
