"""What shows two names to be those of two people, however much else they share."""

from dem.books.people.names import Name, Rarity, are_at_odds, part_key
from dem.corpora.arabic.name_units import COMMON_ISMS, REGNAL_NAMES

_REGNAL = frozenset(map(part_key, [*REGNAL_NAMES, "المظفر"]))
_COMMON_ISMS = frozenset(map(part_key, COMMON_ISMS))
_LAQAB_ENDINGS = (part_key("نور الدين")[-5:], part_key("سيف الدولة")[-6:])


def clash(name: Name, other: Name) -> bool:
    """Whatever the context."""
    if is_ancestor(name, other) or is_ancestor(other, name):
        return True
    if name.ism and name.ism == other.ism and not other.parts.isdisjoint(name.fathers):
        return False
    return (
        are_at_odds(name.kunyas, other.kunyas)
        or are_at_odds(name.parts & _REGNAL, other.parts & _REGNAL) and _are_rulers(name, other)
        or _laqabs_differ(name, other)
    )


def is_ancestor(name: Name, other: Name) -> bool:
    """عبد الرحمن بن معاوية stands in the lineage of عبد الرحمن بن الحكم بن هشام بن عبد الرحمن بن معاوية."""
    if not name.ism or not name.fathers or name.fathers[:1] == other.fathers[:1]:
        return False
    return (name.ism.partition(" ")[2], name.fathers[0]) in zip(other.fathers, other.fathers[1:], strict=False)


def _are_rulers(name: Name, other: Name) -> bool:
    """A father's regnal title says nothing of his son's."""
    return not _REGNAL.isdisjoint(name.laqabs | name.bynames) and not _REGNAL.isdisjoint(
        other.laqabs | other.bynames
    )


def _laqabs_differ(name: Name, other: Name) -> bool:
    """A man may be both ظهير الدين and سيف الدولة, but seldom ظهير الدين and عماد الدين."""
    if not name.laqabs or not other.laqabs:
        return False
    return any(are_at_odds(_ending_in(end, name), _ending_in(end, other)) for end in _LAQAB_ENDINGS)


def _ending_in(ending: str, name: Name) -> frozenset[str]:
    return frozenset(laqab for laqab in name.laqabs if laqab.endswith(ending))


def is_not_called_so(name: Name, other: Name) -> bool:
    """A name of one part must be the other's as it stands: البخاري is not ابن البخاري, nor مسلم المسلم."""
    return min(len(name.parts), len(other.parts)) == 1 and name.alone.isdisjoint(other.alone)


def are_namesakes(name: Name, other: Name, rarity: Rarity) -> bool:
    """Such as عز الدين الحلي الصالحي and عز الدين الأفرم الصالحي, or سفيان الثوري and سفيان بن عيينة."""
    if not other.parts.isdisjoint(name.fathers):
        return False
    if name.ism and name.ism == other.ism:
        if name.ism.partition(" ")[2] in _COMMON_ISMS and len(name.parts & other.parts) == 1:
            return len(name.parts) > 1 and len(other.parts) > 1
        return are_at_odds(name.bynames, other.parts) and are_at_odds(other.bynames, name.parts)
    return _lacks_rarest(name, other, rarity) and _lacks_rarest(other, name, rarity)


def _lacks_rarest(name: Name, other: Name, rarity: Rarity) -> bool:
    """Whether it lacks the rarest of the other's bynames."""
    return bool(other.bynames) and max(sorted(other.bynames), key=rarity.__getitem__) not in name.parts
