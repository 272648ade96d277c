"""Names as sets of parts that can be compared, and how rare each part is."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain
from sys import intern
from typing import NamedTuple

from dem.corpora.arabic.headings import name_key
from dem.corpora.arabic.name_parts import NameParts, name_parts
from dem.corpora.arabic.name_units import unit_at
from dem.corpora.arabic.spelling import normalise

# A man's own ism and kunya are marked, so that they differ from those of his fathers.
_ISM, _KUNYA, _SON_OF = "ism ", "kunya ", "son of "

_COMMONEST_ISMS = {_ISM + ism for ism in ("محمد", "احمد", "عبدالله")}
_COMMON = 4.5  # a rarity
_NEAR_FATHERS = 4  # a man may be called the son of any of these, or of the last of his lineage

# What is expected of any book, which counts as much as this many of its own names.
_PRIOR_NAMES = 300
_OTHER_SHARE = 0.0005
_SHARES = {
    0.08: "محمد، أحمد، عبد الله، علي",
    0.025: "الحسن، الحسين، إبراهيم، عبد الرحمن، عمر، يحيى، سعيد، القاسم، بكر",
    0.008: """إسماعيل، إسحاق، يوسف، موسى، عيسى، سليمان، عثمان، جعفر، عمرو، خالد، يزيد، زيد، سعد، عبد الملك،
        عبد العزيز، عبيد الله، العباس، الفضل، نصر، منصور، محمود، مسعود، هشام، مالك، صالح، داود،
        يعقوب، حفص، الفتح، البغدادي، البصري، الكوفي، الدمشقي، المصري، الأنصاري، القرشي، التميمي،
        الشافعي، الكاتب، الناصر، الظاهر، المهدي، شمس الدين، عز الدين، سيف الدين، بدر الدين،
        جمال الدين، شهاب الدين، نجم الدين، نور الدين، فخر الدين، شرف الدين، علاء الدين""",
}


@dataclass(frozen=True, slots=True)
class Name:
    """The keys of a name's parts, or of all the names that one person has gone by."""

    ism: str
    fathers: tuple[str, ...]
    kunyas: frozenset[str]
    laqabs: frozenset[str]
    bynames: frozenset[str]  # with the nisbas
    parts: frozenset[str]  # all of those
    alone: frozenset[str] = frozenset()  # what he may be called in one part, with any ابن or article

    def __hash__(self) -> int:
        return hash(self.parts)


@lru_cache(maxsize=1 << 16)
def part_key(part: str) -> str:
    """الملك الظاهر is الظاهر, and the byname ابن الصفار meets both الصفار and a father of that name."""
    words = part.split()
    if len(words) > 1 and words[0] in ("ابن", "بن", "الملك"):
        words = words[1:]
    key = name_key(" ".join(words)).replace("ئ", "ي").removesuffix("ء")
    return intern(key.removeprefix("ال") if len(key) > 4 else key)


@lru_cache(maxsize=1 << 16)
def _split(part: str) -> tuple[str, ...]:
    """The keys of the names in a part. It has two where a بن has dropped out, or in ألب أرسلان."""
    words = part.split()
    forms, keys, at = [*map(normalise, words), "", "", ""], [], 0
    while at < len(words):
        length = unit_at(forms, at).length
        keys.append(part_key(" ".join(words[at : at + length])))
        at += length
    return tuple(keys)


@lru_cache(maxsize=1 << 16)
def name_of_parts(parts: NameParts) -> Name:
    own, *more = _split(parts.ism) or [""]
    ism = intern(_ISM + own) if own else ""
    fathers = tuple(chain.from_iterable(map(_split, parts.fathers)))
    kunyas = _shared(frozenset(map(_kunya_key, parts.kunyas)))
    laqabs = _shared(frozenset(map(part_key, parts.laqabs)))
    bynames = _shared(frozenset([*more, *map(part_key, parts.nisbas + parts.known_as)]))
    all_parts = kunyas.union(laqabs, bynames, fathers, [ism] if ism else ())
    own_parts = filter(None, (*parts.ism.split(), parts.ism, *parts.laqabs, *parts.nisbas, *parts.known_as))
    alone = kunyas.union(map(_key_alone, own_parts), map(_son_of, fathers))
    return Name(
        ism=ism, fathers=fathers, kunyas=kunyas, laqabs=laqabs, bynames=bynames, parts=all_parts, alone=alone
    )


@lru_cache(maxsize=1 << 16)
def _shared(keys: frozenset[str]) -> frozenset[str]:
    """One copy serves all the names that have it, which saves memory and the time to fetch it."""
    return keys


@lru_cache(maxsize=1 << 16)
def _kunya_key(kunya: str) -> str:
    return intern(_KUNYA + part_key(kunya.partition(" ")[2]))


@lru_cache(maxsize=1 << 16)
def _son_of(father: str) -> str:
    return _SON_OF + father


@lru_cache(maxsize=1 << 16)
def _key_alone(part: str) -> str:
    if part.startswith(("ابن ", "بن ")):
        return _son_of(part_key(part))
    return ("ال" if part.startswith("ال") else "") + part_key(part)


@lru_cache(maxsize=1 << 16)
def name_of(heading: str) -> Name:
    """A name in which no part is found, such as a number, is one byname."""
    name = name_of_parts(name_parts(heading))
    whole = frozenset([name_key(heading)])
    return name if name.parts else replace(name, bynames=whole, parts=whole, alone=whole)


def spelt_parts(parts: NameParts) -> dict[str, str]:
    """By their keys."""
    spelt = {_ISM + part_key(parts.ism): parts.ism}
    spelt |= {part_key(father): f"بن {father}" for father in parts.fathers}
    spelt |= {_kunya_key(kunya): kunya for kunya in parts.kunyas}
    return spelt | {part_key(part): part for part in (*parts.laqabs, *parts.nisbas, *parts.known_as)}


def combined(first: Name, second: Name) -> Name:
    """The first lineage stands, unless the second goes on from it or alone begins at the man himself."""
    if (second.parts <= first.parts and second.alone <= first.alone) or isms_differ(first, second):
        return first
    goes_on = second.fathers[: len(first.fathers)] == first.fathers
    is_better = goes_on or bool(second.ism and second.fathers and not first.ism)
    return Name(
        ism=first.ism or second.ism,
        fathers=second.fathers if is_better else first.fathers,
        kunyas=first.kunyas | second.kunyas,
        laqabs=first.laqabs | second.laqabs,
        bynames=first.bynames | second.bynames,
        parts=first.parts | second.parts,
        alone=first.alone | second.alone,
    )


def is_anyones(name: Name) -> bool:
    """A bare محمد may be the Prophet, or any of a hundred men."""
    return len(name.parts) == 1 and name.ism in _COMMONEST_ISMS


def isms_differ(first: Name, second: Name) -> bool:
    return first.ism != second.ism and bool(first.ism and second.ism)


class Lineages(NamedTuple):
    """How two chains of fathers compare."""

    agreed: int  # fathers, before any gap
    skips: bool  # one leaves out a generation, as أحمد بن حنبل does
    differ: bool


_NOTHING_TO_COMPARE = Lineages(0, False, False)


def compare_lineages(first: Name, second: Name) -> Lineages:
    if not first.fathers or not second.fathers:
        return _NOTHING_TO_COMPARE
    shorter, longer = (first, second) if len(first.fathers) <= len(second.fathers) else (second, first)
    agreed = 0
    for father, other in zip(shorter.fathers, longer.fathers, strict=False):
        if father != other:
            break
        agreed += 1
    else:
        return Lineages(agreed, False, False)
    if not agreed and _is_distant(shorter.fathers[0], longer):
        return Lineages(0, False, True)
    is_within = longer.parts.issuperset(shorter.fathers[agreed:])
    is_around = shorter.parts.issuperset(longer.fathers[agreed:])
    return Lineages(agreed, is_within or is_around, not (is_within or is_around))


def _is_distant(ancestor: str, name: Name) -> bool:
    is_in_the_middle = ancestor in name.fathers[_NEAR_FATHERS:-1] and ancestor != name.fathers[-1]
    return is_in_the_middle and ancestor not in name.fathers[:_NEAR_FATHERS] and ancestor not in name.bynames


class Rarity(dict[str, float]):
    """Of each part: minus the logarithm of the share of names that have it."""

    def __init__(self, names: Iterable[Name]) -> None:
        self._counts, self.names = Counter[str](), 0
        for name in names:
            self._counts.update(name.parts)
            self.names += 1

    def __missing__(self, part: str) -> float:
        expected = _expected_shares().get(part.rpartition(" ")[2], _OTHER_SHARE)
        share = (self._counts[part] + _PRIOR_NAMES * expected) / (self.names + _PRIOR_NAMES)
        self[part] = -math.log(share)
        return self[part]

    def rarest(self, name: Name) -> list[str]:
        """Its parts, the rarest first."""
        return sorted(sorted(name.parts), key=self.__getitem__, reverse=True)

    def are_common(self, parts: Iterable[str]) -> bool:
        """Nobody goes by a distant ancestor's name if it is such as عمر."""
        return all(self[part] < _COMMON for part in parts)

    def is_someones_own(self, father: str) -> bool:
        """Whether any name has it as its ism or kunya."""
        own = _KUNYA + part_key(father[3:]) if father.startswith("ابو") else _ISM + father
        return own in self._counts

    def of(self, parts: Iterable[str]) -> float:
        return sum(map(self.__getitem__, parts))


def are_at_odds(first: frozenset[str], second: frozenset[str]) -> bool:
    return bool(first and second) and first.isdisjoint(second)


@lru_cache(maxsize=1)
def _expected_shares() -> dict[str, float]:
    return {part_key(name): share for share, names in _SHARES.items() for name in names.split("،")}
