"""Finding the profiles that are worth comparing with one."""

from collections import defaultdict
from functools import lru_cache
from itertools import product

from dem.books.people.names import Name
from dem.books.people.profiles import Profile

_BLOCK = 30  # profiles that share two parts. Beyond that the parts are too common to find anyone by
_WELL_KNOWN = 8  # mentions, which get a profile into a full block

_Key = str | tuple[str, ...]


class Blocks:
    """Only profiles that share a spelling, or two parts, are compared. So the work grows with the books."""

    def __init__(self) -> None:
        self._blocks: dict[_Key, dict[Profile, None]] = defaultdict(dict)
        self._well_known: dict[_Key, dict[Profile, None]] = defaultdict(dict)

    def add(self, person: Profile, new: Profile) -> None:
        for key in _keys(new):
            if len(block := self._blocks[key]) <= _BLOCK:
                block[person] = None
        if person.count >= _WELL_KNOWN and (person is new or new.count >= person.count - _WELL_KNOWN):
            for key in _keys(person):
                if len(block := self._well_known[key]) < _BLOCK:
                    block[person] = None

    def candidates(self, profile: Profile) -> dict[Profile, None]:
        name, found = profile.name, dict[Profile, None]()
        keys: list[_Key] = [*_pairs(name), *((form,) for form in sorted(profile.forms))]
        if not name.ism and not name.kunyas:
            keys += _singles(name)
        for key in keys:
            if block := self._blocks.get(key):
                found |= block if len(block) <= _BLOCK else self._well_known[key]
        return found


def _keys(profile: Profile) -> list[_Key]:
    return [*_pairs(profile.name), *_singles(profile.name), *((form,) for form in profile.forms)]


@lru_cache(maxsize=1 << 10)
def _pairs(name: Name) -> list[tuple[str, ...]]:
    """Of a part that a name begins with, and another."""
    others = [*name.fathers[:4], *name.fathers[4:][-1:], *sorted(name.bynames)]
    firsts = sorted(name.kunyas | name.laqabs)
    pairs: list[tuple[str, ...]] = list(product(firsts, others))
    if name.ism:
        pairs += product([name.ism], others + firsts)
        if len(name.fathers) > 1:
            pairs.append((name.ism, *name.fathers[:2]))
        pairs += product([name.ism], name.fathers[:1], sorted(name.kunyas))
    return pairs


def _singles(name: Name) -> list[str]:
    return [*name.fathers[-1:], *sorted(name.bynames | name.laqabs)]
