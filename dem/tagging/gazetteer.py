"""Places with coordinates, looked up by name as the index groups spellings."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import regex

from dem.corpora.arabic.headings import name_key, word_key
from dem.corpora.passages import Identity

_OPTIONAL = ("نهر", "مدينه", "جبل", "جزيره")  # a text may leave these out before a name
_GENERIC = (*_OPTIONAL, "قلعه", "حصن", "قصر", "دير", "معدن", "قريه", "مرج", "عين", "باب", "قنطره")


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
    key = "".join(word_key(word).removeprefix("ال") for word in name.split())
    return regex.sub("(?<=...)(?:اء|ي)$", "ا", key.replace("ذ", "د").replace("ئ", "ي"))


class Gazetteer:
    def __init__(self, locations: Iterable[Location], credit: str = "") -> None:
        self.credit = credit
        self.by_id = {location.id: location for location in locations}
        self.by_description = {str(location): location for location in self.by_id.values()}
        self._exact: dict[str, list[Location]] = defaultdict(list)
        self._loose: dict[str, list[Location]] = defaultdict(list)
        for location in self.by_id.values():
            for name in location.names:
                self._exact[name_key(name)].append(location)
                self._loose[_loose_key(name)].append(location)
                first, _, rest = name.partition(" ")
                if rest and word_key(first) in _OPTIONAL:
                    self._loose[_loose_key(rest)].append(location)

    @property
    def names(self) -> list[str]:
        return [name for location in self.by_id.values() for name in location.names]

    def named(self, name: str) -> list[Location]:
        """A looser match counts only where there is no exact one."""
        found = self._exact.get(name_key(name))
        # مدينة is not المدينة, and with the article a short name is a common word.
        is_common = _loose_key(name) in _GENERIC or (name.startswith("ال") and len(_loose_key(name)) < 4)
        if not found and not is_common:
            found = self._loose.get(_loose_key(name))
        return list(dict.fromkeys(found or ()))

    def located(self, identity: Identity, other_name: str) -> Identity:
        """An identifier or coordinates that it already has decide. Of several namesakes none is chosen."""
        if not identity.id and identity.latitude is not None:
            return identity
        found = self.named(identity.name) or self.named(other_name)
        if len(found) > 1:
            identity = identity._replace(candidates=tuple(map(str, found)))
        if identity.id:
            found = [self.by_id[identity.id]] if identity.id in self.by_id else []
        if len(found) != 1:
            return identity
        return identity._replace(id=found[0].id, latitude=found[0].latitude, longitude=found[0].longitude)
