"""How well two names agree, as features for the choices within a book."""

import math

from dem.books.people.clashes import clash, need_context
from dem.books.people.names import Name, Rarity, are_at_odds, compare_lineages, isms_differ


def agreement(name: Name, other: Name, rarity: Rarity, is_expected: bool = False) -> list[float] | None:
    """Features, of which the first is the rarity of what they share. None if they can't be one man's names.

    Unless the context makes him expected, one common part of a longer name is not worth weighing.
    """
    if isms_differ(name, other):
        return None
    shared = name.parts & other.parts
    shared_rarity = rarity.of(shared)
    if len(shared) == 1 < len(name.parts) and len(other.parts) > 1 and shared_rarity < 4 and not is_expected:
        return None
    agreed, skips, differ = compare_lineages(name, other)
    if differ and name.ism and other.ism and agreed < 2:
        return None
    if skips and not agreed and rarity.are_common(shared) and not is_expected:
        return None
    if not is_expected and need_context(name, other, rarity):
        return None
    if clash(name, other):
        return None
    have_fathers = bool(name.fathers and other.fathers)
    return [
        min(shared_rarity, 20) / 5,
        1,
        len(shared) > 1,
        rarity.of(name.parts - shared) / 5,
        len(shared) < len(name.parts),
        len(shared) == len(other.parts),
        math.log(1 + len(other.parts) - len(shared)),
        bool(name.ism) and name.ism not in shared,
        agreed > 0,
        skips,
        differ,
        have_fathers and name.fathers[-1] == other.fathers[-1],
        not shared.isdisjoint(name.bynames) and name.bynames.isdisjoint(other.bynames),
        are_at_odds(name.kunyas, other.kunyas),
        are_at_odds(name.laqabs, other.laqabs),
        bool(other.bynames) and are_at_odds(name.bynames, other.parts),
        not shared.isdisjoint(name.laqabs),
        not shared.isdisjoint(name.kunyas),
    ]
