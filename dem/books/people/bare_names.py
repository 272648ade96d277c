"""A name that often stands alone, such as أبو بكر, is not given to a man on the word of a stray mention."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from dem.books.people.chains import Chain
from dem.books.people.clashes import is_ordinary, regnal_titles
from dem.books.people.mentions import Mention
from dem.books.people.names import Name

_VOUCHED = 10  # bare mentions, for each fuller name that has the part


def with_bare_names_apart(chains: Iterable[Chain]) -> Iterator[Chain]:
    """Those mentions become a chain of their own, which may be the man."""
    for chain in chains:
        is_open = len(chain.mentions) > _VOUCHED and len(chain.name.parts) > 1 and not chain.biography
        bare = unvouched(chain.mentions, chain.mentions) if is_open else []
        if not bare:
            yield chain
            continue
        rest = chain.only([one for one in chain.mentions if one.name not in bare])
        yield rest
        for name in bare:
            apart = chain.only([one for one in chain.mentions if one.name == name])
            apart.may_be = rest
            yield apart


def unvouched(mentions: Sequence[Mention], others: Sequence[Mention]) -> list[Name]:
    """The bare names among `mentions` that too few of the fuller names among `others` have."""
    counts = Counter(one.name for one in mentions if len(one.name.parts) == 1)
    fuller = [one.name for one in others if len(one.name.parts) > 1]
    found = []
    for name, count in counts.items():
        if count > _VOUCHED and fuller:
            vouching = sum(not name.alone.isdisjoint(one.alone) for one in fuller)
            if vouching < _needed(name, count):
                found.append(name)
    return found


def _needed(name: Name, count: int) -> float:
    """The more men may bear it, the more fuller names it takes."""
    if is_ordinary(min(name.parts)):
        return count / _VOUCHED
    if regnal_titles(name):
        return max(2, count / _VOUCHED / 2)
    return 2 if name.laqabs else 1
