"""Who is who across books, and between distant parts of one: the fullest profiles first, then the rest."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from heapq import nlargest
from math import exp, log

from dem.books.people.blocks import Blocks
from dem.books.people.comparison import Comparer
from dem.books.people.profiles import Profile

SURE, WORTH_PROPOSING = 0.75, 0.15

_PROPOSALS = 3  # for one profile
_HOPELESS = -5.5  # log odds by names and years, which associates seldom make up for
_NEGLIGIBLE = 0.02  # odds
_FEWEST = 3000  # people of whom a name could be one, however few the books name


@dataclass
class Linked:
    people: list[Profile] = field(default_factory=list)
    proposals: list[tuple[Profile, Profile]] = field(default_factory=list)


def link_profiles(profiles: Sequence[Profile], comparer: Comparer) -> Linked:
    linker = _Linker(comparer, against=log(_FEWEST + len(profiles) / 2))
    in_order = sorted(profiles, key=fullness, reverse=True)
    linker.link_biographies([profile for profile in in_order if profile.biographies])
    linker.link_others([profile for profile in in_order if not profile.biographies])
    return linker.linked


class _Linker:
    """`against` is the log odds against any two profiles' being one person."""

    def __init__(self, comparer: Comparer, against: float) -> None:
        self.linked = Linked()
        self._comparer, self._against = comparer, against

    def link_biographies(self, profiles: Sequence[Profile]) -> None:
        """The best matched go first, since a poor match must not take a man's one entry in a book."""
        blocks, best = Blocks(), dict.fromkeys(profiles, 0.0)
        matches: dict[Profile, list[Profile]] = defaultdict(list)
        for profile in profiles:
            for other, odds in self._odds(profile, blocks.candidates(profile)).items():
                matches[profile].append(other)
                matches[other].append(profile)
                if profile.biographies.keys().isdisjoint(other.biographies):
                    best[profile], best[other] = max(best[profile], odds), max(best[other], odds)
            blocks.add(profile, profile)
        person_of: dict[Profile, Profile] = {}
        for profile in sorted(profiles, key=best.__getitem__, reverse=True):
            candidates = dict.fromkeys(person_of[other] for other in matches[profile] if other in person_of)
            person_of[profile] = self._link(profile, candidates)

    def link_others(self, profiles: Sequence[Profile]) -> None:
        blocks = Blocks()
        for person in sorted(self.linked.people, key=fullness, reverse=True):
            blocks.add(person, person)
        for profile in profiles:
            blocks.add(self._link(profile, blocks.candidates(profile)), profile)

    def _link(self, profile: Profile, candidates: Iterable[Profile]) -> Profile:
        """Returns the person that it is now part of."""
        odds = self._odds(profile, candidates)
        free = [other for other in odds if self._may_join(profile, other)]
        total = 1 + sum(odds[other] for other in free)
        best = max(free, key=odds.__getitem__, default=None)
        if best and odds[best] / total >= SURE and not _were_apart(profile, best):
            best.absorb(profile)
            return best
        for other in nlargest(_PROPOSALS, odds, key=odds.__getitem__):
            if odds[other] / total >= WORTH_PROPOSING:
                self.linked.proposals.append((profile, other))
        self.linked.people.append(profile)
        return profile

    def _may_join(self, profile: Profile, other: Profile) -> bool:
        is_free = profile.biographies.keys().isdisjoint(other.biographies)
        return is_free and not self._comparer.is_doubtful(profile, other)

    def _odds(self, profile: Profile, candidates: Iterable[Profile]) -> dict[Profile, float]:
        """That it is each candidate rather than someone new."""
        odds = {}
        for other in candidates:
            weight = self._comparer.weight(profile, other, self._against + _HOPELESS)
            if (
                weight is not None
                and exp(weight - self._against) > _NEGLIGIBLE
                and not profile.refuses(other)
            ):
                odds[other] = exp(weight - self._against)
        return odds


def fullness(profile: Profile) -> tuple[bool, int, int]:
    return bool(profile.biographies), len(profile.name.parts), profile.count


def _were_apart(one: Profile, other: Profile) -> bool:
    """Those whom an earlier index had apart stay apart."""
    return any(first.index == second.index for first in one.rows for second in other.rows)
