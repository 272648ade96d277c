"""Parts of names that a copyist may have miswritten: by one letter, or by the order of two."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from dem.books.people.names import Name, Rarity

_RARE = 6  # one of the two spellings must be, since سعد is not سعيد


class Slips:
    def __init__(self, names: Iterable[Name], rarity: Rarity) -> None:
        by_shortened = defaultdict(list)
        for part in {part for name in names for part in name.parts}:
            for shortened in {part, *(part[:at] + part[at + 1 :] for at in range(len(part)))}:
                by_shortened[shortened].append(part)
        self._alike: dict[str, set[str]] = defaultdict(set)
        for parts in by_shortened.values():
            for part in parts if len(parts) > 1 else ():
                self._alike[part].update(one for one in parts if max(rarity[part], rarity[one]) > _RARE)

    def mended(self, name: Name, other: Name) -> Name:
        """With the other's spelling of each such part."""
        unshared = other.parts - name.parts
        meant = {
            part: min(found) for part in name.parts - other.parts if (found := self._alike[part] & unshared)
        }
        if not meant:
            return name
        kinds = name.kunyas, name.laqabs, name.bynames, name.parts
        kunyas, laqabs, bynames, parts = (frozenset(meant.get(one, one) for one in own) for own in kinds)
        fathers = tuple(meant.get(father, father) for father in name.fathers)
        return replace(name, fathers=fathers, kunyas=kunyas, laqabs=laqabs, bynames=bynames, parts=parts)

    def may_have_one_father(self, name: Name, other: Name) -> bool:
        """Or one of them goes by a grandfather's name."""
        if not (name.ism and other.ism and name.fathers and other.fathers):
            return True
        father, others = name.fathers[0], other.fathers[0]
        return father in other.parts or others in name.parts or others in self._alike[father]
