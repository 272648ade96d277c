"""The merges that were not made, but are worth a historian's time."""

from math import inf, log

from dem.books.people.across import Linked, fullness
from dem.books.people.clashes import is_ordinary
from dem.books.people.comparison import Comparer
from dem.books.people.names import Rarity
from dem.books.people.profiles import Profile

_MANY = 8  # mentions of a common name, which are worth settling
_DOUBT = 4  # what a doubt takes from the weight of the evidence


def proposed_pairs(linked: Linked, comparer: Comparer) -> list[tuple[Profile, Profile]]:
    """Each pair once, the best first. A near miss within a book counts too."""
    profile_with = {chain: profile for profile in linked.people for chain in profile.chains}
    pairs = {frozenset(pair): pair for pair in linked.proposals}
    for chain, one in profile_with.items():
        other = profile_with.get(chain.may_be or chain, one)
        if other is not one and not one.refuses(other):
            pairs.setdefault(frozenset([one, other]), (one, other))
    worth = {pair: _worth(pair, comparer) for pair in pairs.values()}
    return sorted((pair for pair in worth if worth[pair] > -inf), key=worth.__getitem__, reverse=True)


def _worth(pair: tuple[Profile, Profile], comparer: Comparer) -> float:
    """The weight of the evidence, and more if a merge would move many mentions."""
    one, fuller = sorted(pair, key=fullness)
    weight = None if _is_idle(one, fuller, comparer.rarity) else comparer.weight(one, fuller, -inf)
    if weight is None:
        return -inf
    return weight + log(min(one.count, fuller.count) or 1) - _DOUBT * comparer.is_doubtful(one, fuller)


def _is_idle(one: Profile, fuller: Profile, rarity: Rarity) -> bool:
    """A few mentions that share only أبو عمر, مالك or أحمد بن محمد with a man could be anyone's."""
    shared = one.name.parts & fuller.name.parts
    if len(shared) > 2 or one.biographies or min(one.count, fuller.count) >= _MANY:
        return False
    if len(shared) == 1 and (shared <= one.name.kunyas or is_ordinary(min(shared))):
        return True
    return rarity.are_common(shared)
