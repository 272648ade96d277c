"""How strongly the names, years and associates of two profiles say that they are one person.

Each weight is the logarithm of a likelihood ratio, set by hand.
"""

from collections.abc import Mapping, Sequence
from itertools import product
from math import exp, inf, log, pi, sqrt

from dem.books.people.clashes import are_namesakes, clash, need_context
from dem.books.people.doubts import ENOUGH, hangs_on_one_part, is_doubtful
from dem.books.people.mentions import Mention
from dem.books.people.names import (
    Name,
    Rarity,
    are_at_odds,
    compare_lineages,
    is_anyones,
    isms_differ,
    spelt_parts,
)
from dem.books.people.profiles import OF_A_WHOLE_BOOK, Era, Profile
from dem.books.people.slips import Slips
from dem.books.people.wording import Wording

_CENTURIES = 400  # years over which the people of some books are spread
_MOST_FROM_NAMES, _MOST_FROM_ASSOCIATES = 22, 9
_ASSOCIATES_READ = 60  # mentions of a chain, or in a biography
_RARE = 5  # a part of an associate's name that is commoner than this says nothing


class Comparer:
    """`mentions` are those of each book."""

    def __init__(
        self, profiles: Sequence[Profile], mentions: Mapping[str, Sequence[Mention]], wording: Wording
    ) -> None:
        self._wording = wording
        self.rarity = Rarity(profile.name for profile in profiles)
        self._slips = Slips((profile.name for profile in profiles if profile.biographies), self.rarity)
        self._mentions = mentions
        self._use = Rarity(mention.name for own in mentions.values() for mention in own)
        self._rare_parts: dict[str, list[str]] = {}  # by form

    def weight(self, one: Profile, other: Profile, least: float) -> float | None:
        """None if their names and years give less than `least`. `other` is the better known."""
        if isms_differ(one.name, other.name) or not self._slips.may_have_one_father(one.name, other.name):
            return None
        if _are_two_entries(one, other) or (is_anyones(one.name) and not one.biographies):
            return None
        of_eras = _of_eras(one.era, other.era) if one.era and other.era else 0
        weight = self._of_names(one, other, least - of_eras) + of_eras
        if weight < least:
            return None
        of_associates = self._of_associates(one, other)
        if one.biographies and other.biographies:
            return weight + min(of_associates / 2 + self._of_wording(one, other), _MOST_FROM_ASSOCIATES)
        return weight + of_associates

    def is_doubtful(self, one: Profile, other: Profile) -> bool:
        """Then they are at most proposed. Two biographies say enough to be judged by their weight."""
        if one.biographies:
            return False
        if clash(one.name, other.name) or need_context(one.name, other.name, self.rarity):
            return True
        if hangs_on_one_part(one.name, one.count, other.name):
            return True
        return one.count >= ENOUGH and is_doubtful(
            list(one.mentions()), list(other.mentions()), other.biographies.values(), self.rarity
        )

    def evidence(self, one: Profile, other: Profile) -> str:
        shared = one.name.parts & other.name.parts
        spelt = {key: text for chain in one.chains for key, text in spelt_parts(chain.full_parts()).items()}
        reasons = ["both have " + "، ".join(text for key, text in spelt.items() if key in shared)]
        if one.era and other.era and max(one.era.spread, other.era.spread) < OF_A_WHOLE_BOOK:
            reasons.append(f"one {_when(one.era)}, the other {_when(other.era)}")
        if associates := list(self._shared_associates(one, other))[:3]:
            reasons.append("both are named with " + "، ".join(associates))
        return "; ".join(reasons)

    def _of_names(self, one: Profile, other: Profile, least: float) -> float:
        """What they differ in is weighed only if what they share gives `least`."""
        name, fuller = one.name, other.name
        are_lives = bool(one.biographies and other.biographies)
        shared = exactly = name.parts & fuller.parts
        if are_lives and one.biographies.keys() != other.biographies.keys():
            name = self._slips.mended(name, fuller)
            shared = name.parts & fuller.parts
        weight = min(self.rarity.of(shared) - 3 * (len(shared) - len(exactly)), _MOST_FROM_NAMES)
        # A short name is drawn from the parts of the full one.
        unshared = 0 if are_lives else min(len(name.parts), len(fuller.parts)) - len(shared)
        of_forms = 0 if are_lives else _of_forms(one, other, name)
        if weight - 2.5 * unshared + of_forms < least:
            return -inf
        lineages = compare_lineages(name, fuller)
        if lineages.differ:
            weight = min(weight, 12 + 3 * lineages.agreed) - (10, 8, 4)[min(lineages.agreed, 2)]
        elif lineages.skips:  # or he is a kinsman, who shares the rare name of an ancestor
            weight = min(weight, 12 + 3 * lineages.agreed) - (3 if name.ism else 0) - (lineages.agreed < 1)
            weight -= 5 * (not lineages.agreed and self.rarity.are_common(shared))
        weight -= 3.5 * are_at_odds(name.kunyas, fuller.kunyas) + 3 * are_at_odds(name.laqabs, fuller.laqabs)
        weight -= 1.5 * (
            bool(name.bynames and fuller.bynames) and not shared & (name.bynames | fuller.bynames)
        )
        if not are_lives:
            weight -= 3 * are_namesakes(name, fuller, self.rarity)
        return weight - 2.5 * unshared + of_forms

    def _likeness(self, one: Profile, other: Profile) -> float:
        pairs = product(one.biographies.values(), other.biographies.values())
        return max((self._wording.likeness(first, second) for first, second in pairs), default=0)

    def _of_wording(self, one: Profile, other: Profile) -> float:
        return 14 * self._likeness(one, other) ** 0.5 - 3.5

    def _of_associates(self, one: Profile, other: Profile) -> float:
        shared = self._shared_associates(one, other)
        sizes = sorted([len(self._associates(one)), len(self._associates(other))])
        if not shared:
            return -min(sizes[0] / 6, 2)
        by_chance = log(sizes[1]) + log(sizes[0]) / 2
        return min(sum(max(rarity - by_chance, 0) for rarity in shared.values()) * 0.6, _MOST_FROM_ASSOCIATES)

    def _shared_associates(self, one: Profile, other: Profile) -> dict[str, float]:
        """The rarest first."""
        own = self._associates(one)
        parts = own.keys() & self._associates(other).keys()
        if not parts:
            return {}
        parts = parts - one.name.parts - other.name.parts
        shared: dict[str, float] = {}
        for part in sorted(parts, key=lambda part: (-self._use[part], part)):
            shared.setdefault(own[part], self._use[part])
        return shared

    def _associates(self, profile: Profile) -> dict[str, str]:
        """Those named next to him, in his biography, or as the subject of a biography that names him."""
        if profile.associates is None:
            profile.associates = found = {}
            for chain in profile.chains:
                book = self._mentions[chain.source]
                for mention in chain.mentions[:_ASSOCIATES_READ]:
                    for other in _around(mention, book):
                        for part in self._rare(other):
                            found[part] = other.heading
        return profile.associates

    def _rare(self, mention: Mention) -> list[str]:
        if mention.form not in self._rare_parts:
            self._rare_parts[mention.form] = [part for part in mention.name.parts if self._use[part] > _RARE]
        return self._rare_parts[mention.form]


def _around(mention: Mention, book: Sequence[Mention]) -> list[Mention]:
    at, biography = mention.position, mention.biography
    if mention.is_subject:
        return [
            one
            for one in book[at + 1 : at + _ASSOCIATES_READ]
            if one.biography is biography and not one.is_subject
        ]
    near = [
        one for one in book[max(at - 1, 0) : at + 2] if one is not mention and one.section == mention.section
    ]
    return near if mention.subject is None else [*near, book[mention.subject]]


def _are_two_entries(one: Profile, other: Profile) -> bool:
    """One dictionary may repeat a man, but hardly with another year of death."""
    if not one.era or not other.era or one.biographies.keys().isdisjoint(other.biographies):
        return False
    return not one.era.spread and not other.era.spread and one.era.year != other.era.year


def _of_forms(one: Profile, other: Profile, name: Name) -> float:
    """A well-known man is named often, in many books, and in the same way."""
    weight = 0.8 * log(other.count)
    if not one.forms.isdisjoint(other.forms):
        weight += 1.5 + 0.5 * log(min(one.count, other.count))
    return weight if len(name.parts) > 1 else weight - 1.5


def _of_eras(first: Era, second: Era) -> float:
    """Two sources may differ by some years over one death, and now and then a year is simply wrong."""
    gap = abs(first.year - second.year)
    if first.spread or second.spread:
        return log(0.03 + _CENTURIES * _normal(gap, sqrt(first.spread**2 + second.spread**2)))
    if gap and gap % 100 == 0:  # one of them may have been given the wrong century
        return -1
    return log(0.004 + _CENTURIES * (0.7 * (gap == 0) + 0.15 * _normal(gap, 2) + 0.1 * _normal(gap, 14)))


def _normal(gap: float, spread: float) -> float:
    return exp(-((gap / spread) ** 2) / 2) / (spread * sqrt(2 * pi))


def _when(era: Era) -> str:
    return f"lived around {round(era.year - 20, -1):.0f}" if era.spread else f"died in {era.year:.0f}"
