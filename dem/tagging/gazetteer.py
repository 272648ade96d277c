"""Places with coordinates, looked up by name as the index groups spellings."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import regex

from dem.corpora.arabic.headings import name_key, word_key
from dem.corpora.passages import Identity

_GENERIC = ("نهر", "مدينه", "جبل", "جزيره")  # words that a text may leave out before a name


class Location(NamedTuple):
    id: str
    names: tuple[str, ...]
    latitude: float
    longitude: float
    description: str = ""  # to tell it from its namesakes

    def __str__(self) -> str:
        return f"{self.id} ({self.description or f'{self.latitude}, {self.longitude}'})"


def _loose_key(name: str) -> str:
    """Also without the article, and with one form of a last long a: الترمذ is ترمذ, and بخارا is بخارى."""
    words = [word_key(word) for word in name.split()]
    key = "".join(word.removeprefix("ال") if len(word) > 4 else word for word in words)
    return regex.sub("(?<=...)(?:اء|ي)$", "ا", key.replace("ذ", "د"))


class Gazetteer:
    def __init__(self, locations: Iterable[Location], credit: str = "") -> None:
        self.credit = credit
        self.by_id = {location.id: location for location in locations}
        self._exact: dict[str, list[Location]] = defaultdict(list)
        self._loose: dict[str, list[Location]] = defaultdict(list)
        for location in self.by_id.values():
            for name in location.names:
                self._exact[name_key(name)].append(location)
                self._loose[_loose_key(name)].append(location)
                first, _, rest = name.partition(" ")
                if rest and word_key(first) in _GENERIC:
                    self._loose[_loose_key(rest)].append(location)

    @property
    def names(self) -> list[str]:
        return [name for location in self.by_id.values() for name in location.names]

    def named(self, name: str) -> list[Location]:
        """A looser match counts only where there is no exact one."""
        found = self._exact.get(name_key(name))
        if not found and word_key(name) not in _GENERIC:  # مدينة is not المدينة
            found = self._loose.get(_loose_key(name))
        return list(dict.fromkeys(found or ()))

    def located(self, identity: Identity, other_name: str) -> Identity:
        """An identifier or coordinates that it already has decide. Of several namesakes none is chosen."""
        if identity.id:
            found = [self.by_id[identity.id]] if identity.id in self.by_id else []
        elif identity.latitude is None:
            found = self.named(identity.name) or self.named(other_name)
        else:
            found = []
        if len(found) == 1:
            return Identity(identity.name, found[0].id, found[0].latitude, found[0].longitude)
        return identity._replace(candidates=tuple(map(str, found)))
