"""What shows two names to be those of two people, however much else they share."""

from itertools import pairwise

from dem.books.people.names import Name, Rarity, are_at_odds, part_key
from dem.corpora.arabic.headings import name_key
from dem.corpora.arabic.name_units import COMMON_ISMS, REGNAL_NAMES

_REGNAL = frozenset(map(part_key, [*REGNAL_NAMES, "المظفر"]))
_COMMON_ISMS = frozenset(map(part_key, [*COMMON_ISMS, "عبد الله", "عبد الرحمن", "الفضل"]))
_LAQAB_ENDINGS = (name_key("الدين"), name_key("الدولة"))


def need_context(name: Name, other: Name, rarity: Rarity) -> bool:
    """Whether they are two people's, unless the words around them say otherwise."""
    return (
        is_not_called_so(name, other)
        or are_namesakes(name, other, rarity)
        or are_kinsmen(name, other, rarity)
    )


def clash(name: Name, other: Name) -> bool:
    """Whatever the context."""
    if is_ancestor(name, other) or is_ancestor(other, name):
        return True
    if name.ism and name.fathers and (name.ism, name.fathers[:1]) == (other.ism, other.fathers[:1]):
        return False
    return (
        are_at_odds(name.kunyas, other.kunyas)
        or (not _REGNAL.isdisjoint(name.parts) and are_at_odds(regnal_titles(name), regnal_titles(other)))
        or _laqabs_differ(name, other)
    )


def is_ancestor(name: Name, other: Name) -> bool:
    """عبد الرحمن بن معاوية stands in the lineage of عبد الرحمن بن الحكم بن هشام بن عبد الرحمن بن معاوية."""
    if not name.ism or not name.fathers or name.fathers[0] not in other.fathers:
        return False
    if name.fathers[0] == other.fathers[0]:
        return False
    return (name.ism.partition(" ")[2], name.fathers[0]) in pairwise(other.fathers)


def regnal_titles(name: Name) -> frozenset[str]:
    return _REGNAL & (name.laqabs | name.bynames)


def _laqabs_differ(name: Name, other: Name) -> bool:
    """A man may be both ظهير الدين and سيف الدولة, but seldom ظهير الدين and عماد الدين."""
    if not name.laqabs or not other.laqabs:
        return False
    return any(are_at_odds(_ending_in(end, name), _ending_in(end, other)) for end in _LAQAB_ENDINGS)


def _ending_in(ending: str, name: Name) -> frozenset[str]:
    return frozenset(laqab for laqab in name.laqabs if laqab.endswith(ending))


def are_kinsmen(name: Name, other: Name, rarity: Rarity) -> bool:
    """Such as الوليد بن عبد الملك and الوليد بن يزيد بن عبد الملك.

    A name skips the father for a family's name, as أحمد بن حنبل does, and seldom for another man's own.
    """
    if not (name.ism and other.ism and name.fathers and other.fathers) or name.fathers[0] == other.fathers[0]:
        return False
    if not other.parts.isdisjoint(name.kunyas | name.laqabs | name.bynames):
        return False
    ancestor = name.fathers[0] if name.fathers[0] in other.parts else other.fathers[0]
    return is_ordinary(ancestor) or rarity.is_someones_own(ancestor)


def is_not_called_so(name: Name, other: Name) -> bool:
    """A name of one part must be the other's as it stands: البخاري is not ابن البخاري, nor مسلم المسلم."""
    return name.alone.isdisjoint(other.alone) and min(len(name.parts), len(other.parts)) == 1


def are_namesakes(name: Name, other: Name, rarity: Rarity) -> bool:
    """Such as عز الدين الحلي الصالحي and عز الدين الأفرم الصالحي, or سفيان الثوري and سفيان بن عيينة."""
    if not other.parts.isdisjoint(name.fathers):
        return False
    if name.ism and name.ism == other.ism:
        if is_ordinary(name.ism) and len(name.parts & other.parts) == 1:
            return len(name.parts) > 1 and len(other.parts) > 1
        return are_at_odds(name.bynames, other.parts) and are_at_odds(other.bynames, name.parts)
    return _lacks_rarest(name, other, rarity) and _lacks_rarest(other, name, rarity)


def is_ordinary(part: str) -> bool:
    """Whether it is an ism that very many men have, or a kunya or a father of that name."""
    return part.rpartition(" ")[2] in _COMMON_ISMS


def _lacks_rarest(name: Name, other: Name, rarity: Rarity) -> bool:
    """Whether it lacks the rarest of the other's bynames."""
    if name.parts.isdisjoint(other.bynames):
        return bool(other.bynames)
    return max(sorted(other.bynames), key=rarity.__getitem__) not in name.parts
