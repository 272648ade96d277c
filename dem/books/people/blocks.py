"""Finding the profiles that are worth comparing with one."""

from collections import defaultdict
from collections.abc import Iterator

from dem.books.people.names import Name
from dem.books.people.profiles import Profile

_BLOCK = 30  # profiles that share two parts. Beyond that the parts are too common to find anyone by
_WELL_KNOWN = 8  # mentions, which get a profile into a full block

_Key = str | tuple[str, ...]


class Blocks:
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
