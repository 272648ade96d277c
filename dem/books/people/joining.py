"""Joining a book's chains once all of it has been read: each joins a fuller one, or stays apart."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import log
from operator import attrgetter

from dem.books.people.agreement import agreement
from dem.books.people.chains import Chain, position_of, years_apart
from dem.books.people.choice import Candidates, Chooser
from dem.books.people.doubts import ENOUGH, hangs_on_one_part, is_doubtful
from dem.books.people.mentions import IN_CHAIN, KIN, LISTED, Mention
from dem.books.people.names import Name, Rarity, is_anyones

SURE, WORTH_PROPOSING = 0.65, 0.3

_NEAREST = (
    2  # bearers of a part on each side are candidates, and so are the most named, and a few with biographies
)
_MOST_NAMED = 3
_RAREST = 2  # of a name's parts are looked up
_OFTEN = 5  # mentions
_SAMPLE = 6  # of a chain's mentions
_FAR = 500  # mentions. Beyond this, distance says no more

_Key = str | tuple[str, str]


class _Bearers:
    """The chains that have a part of a name, in the order of the book."""

    def __init__(self) -> None:
        self.chains: list[Chain] = []
        self._positions: list[int] = []
        self._best_known: list[Chain] = []

    def add(self, position: int, chain: Chain) -> None:
        if not self.chains or self.chains[-1] is not chain:
            self.chains.append(chain)
            self._positions.append(position)

    def near(self, position: int) -> list[Chain]:
        at = bisect_left(self._positions, position)
        return self.chains[max(at - _NEAREST, 0) : at + _NEAREST + 1]

    def best_known(self) -> list[Chain]:
        """As they were when first asked for."""
        if not self._best_known:
            distinct = dict.fromkeys(self.chains)
            self._best_known = sorted(distinct, key=attrgetter("cited"), reverse=True)[:_MOST_NAMED]
            if len(lives := [one for one in distinct if one.biography]) <= _MOST_NAMED:
                self._best_known += lives
        return self._best_known


class Joiner:
    def __init__(self, chains: Sequence[Chain], rarity: Rarity, chooser: Chooser) -> None:
        self._chains, self._rarity, self._chooser = chains, rarity, chooser
        self._joined: dict[Chain, Chain] = {}  # what each chain that has had its turn is now part of
        self._bearers: dict[_Key, _Bearers] = defaultdict(_Bearers)
        sampled = {one.position: chain for chain in chains for one in _sample(chain)}
        for position, chain in sorted(sampled.items()):
            for key in _keys(chain.name.parts, chain.name):
                self._bearers[key].add(position, chain)

    def joined(self) -> list[Chain]:
        for chain in sorted(self._chains, key=_fullness, reverse=True):
            self._joined[chain] = person = self._person_of(chain)
            if person is not chain:
                person.absorb(chain)
        return [chain for chain in self._chains if self._joined[chain] is chain]

    def _person_of(self, chain: Chain) -> Chain:
        candidates = {} if chain.biography else self._with_features(chain)
        if not candidates:
            return chain
        best, chance = self._chooser.choose(chain.name, chain.mentions, candidates)
        if chance >= SURE and not _would_swamp(chain, best):
            return best
        chain.may_be = best if chance >= WORTH_PROPOSING else None
        return chain

    def _candidates(self, chain: Chain) -> dict[Chain, None]:
        found, parts = [], chain.name.parts
        for key in _keys(self._rarity.rarest(chain.name)[:_RAREST], chain.name):
            bearers = self._bearers[key]
            found += bearers.best_known()
            if len(chain.mentions) >= _OFTEN:  # his biography may be anywhere in the book
                found += [one for one in bearers.chains if one.biography and parts <= one.name.parts]
            for position in {chain.mentions[0].position, chain.mentions[-1].position}:
                found += bearers.near(position)
        return dict.fromkeys(filter(None, map(self._joined.get, found)))

    def _with_features(self, chain: Chain) -> Candidates:
        candidates: Candidates = {}
        size, sample = log(len(chain.mentions)), _sample(chain)
        for other in self._candidates(chain):
            of_years = years_apart(chain.era, other.era)
            of_names = of_years and agreement(chain.name, other.name, self._rarity)
            if not of_names or not of_years or self._is_doubtful(chain, other):
                continue
            shared_rarity, other_size = of_names[0], log(1 + other.cited)
            nearest = [(one, _nearest(one, other)) for one in sample]
            distances = [log(min(abs(one.position - near.position), _FAR)) / 2 for one, near in nearest]
            distance = sum(distances) / len(distances)
            uses = sum(other.forms.get(form, 0) for form in chain.forms)
            years = [
                abs(a.year - b.year)
                for one, near in nearest
                if (a := one.entity.date) and (b := near.entity.date)
            ]
            candidates[other] = [
                *of_names,
                *of_years,
                size * (not other.cited),
                uses > 0,
                log(1 + uses),
                uses / (other.cited or 1),
                (uses > 0) * shared_rarity,
                size,
                other_size,
                min(size, other_size),
                min(distances),
                distance,
                distance * shared_rarity,
                any(one.section == near.section for one, near in nearest),
                any(one.passage == near.passage for one, near in nearest),
                any(map(_are_side_by_side, nearest)),
                other.mentions[0].position > chain.mentions[0].position,
                other.biography is not None,
                any(one.biography is other.biography for one in sample) and other.biography is not None,
                sample[0].biography is not None,
                log(1 + len(chain.neighbours & other.neighbours)),
                sample[0].link == IN_CHAIN,
                (sample[0].link == IN_CHAIN) != (nearest[0][1].link == IN_CHAIN),
                sample[0].link == KIN,
                not chain.titles.isdisjoint(other.titles),
                log(1 + min(years)) / 2 if years else 0,
            ]
        return candidates

    def _is_doubtful(self, chain: Chain, other: Chain) -> bool:
        if hangs_on_one_part(chain.name, len(chain.mentions), other.name):
            return True
        lives = [other.biography] if other.biography else []
        return len(chain.mentions) >= ENOUGH and is_doubtful(
            chain.mentions, other.mentions, lives, self._rarity
        )


def _would_swamp(chain: Chain, other: Chain) -> bool:
    return is_anyones(chain.name) and len(chain.mentions) > len(other.mentions) and len(other.name.parts) > 1


def _fullness(chain: Chain) -> tuple[bool, int, int]:
    return chain.biography is not None, len(chain.name.parts), len(chain.mentions)


def _keys(parts: Iterable[str], name: Name) -> list[_Key]:
    """Those parts, and the ism together with the father."""
    return [*parts, (name.ism, name.fathers[0])] if name.ism and name.fathers else [*parts]


def _sample(chain: Chain) -> list[Mention]:
    return chain.mentions[:: 1 + len(chain.mentions) // _SAMPLE]


def _nearest(mention: Mention, chain: Chain) -> Mention:
    at = bisect_left(chain.mentions, mention.position, key=position_of)
    around = chain.mentions[max(at - 1, 0) : at + 1]
    before, after = around[0], around[-1]
    return before if mention.position - before.position <= after.position - mention.position else after


def _are_side_by_side(pair: tuple[Mention, Mention]) -> bool:
    """In a list or a chain of transmission, where a man doesn't follow himself."""
    first, second = pair if pair[0].position < pair[1].position else pair[::-1]
    return second.position == first.position + 1 and second.link in (LISTED, IN_CHAIN, KIN)
