"""Names as sets of parts that can be compared, and how rare each part is."""

import math
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from dem.corpora.arabic.headings import name_key
from dem.corpora.arabic.name_parts import NameParts, name_parts

# A man's own ism and kunya are marked, so that they differ from those of his fathers.
_ISM, _KUNYA = "ism ", "kunya "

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


class Name(NamedTuple):
    """The keys of a name's parts, or of all the names that one person has gone by."""

    ism: str
    fathers: tuple[str, ...]
    kunyas: frozenset[str]
    laqabs: frozenset[str]
    bynames: frozenset[str]  # with the nisbas
    parts: frozenset[str]  # all of those


@lru_cache(maxsize=1 << 16)
def part_key(part: str) -> str:
    """الملك الظاهر is الظاهر, and the byname ابن الصفار meets both الصفار and a father of that name."""
    words = part.split()
    if len(words) > 1 and words[0] in ("ابن", "بن", "الملك"):
        words = words[1:]
    key = name_key(" ".join(words))
    return key.removeprefix("ال") if len(key) > 4 else key


def name_of_parts(parts: NameParts) -> Name:
    ism = _ISM + part_key(parts.ism) if parts.ism else ""
    fathers = tuple(map(part_key, parts.fathers))
    kunyas = frozenset(_KUNYA + part_key(kunya.partition(" ")[2]) for kunya in parts.kunyas)
    laqabs = frozenset(map(part_key, parts.laqabs))
    bynames = frozenset(map(part_key, parts.nisbas + parts.known_as))
    all_parts = kunyas.union(laqabs, bynames, fathers, [ism] if ism else ())
    return Name(ism=ism, fathers=fathers, kunyas=kunyas, laqabs=laqabs, bynames=bynames, parts=all_parts)


@lru_cache(maxsize=1 << 16)
def name_of(heading: str) -> Name:
    """A name in which no part is found, such as a number, is one byname."""
    name = name_of_parts(name_parts(heading))
    whole = frozenset([name_key(heading)])
    return name if name.parts else name._replace(bynames=whole, parts=whole)


def spelt_parts(parts: NameParts) -> dict[str, str]:
    """By their keys."""
    spelt = {_ISM + part_key(parts.ism): parts.ism}
    spelt |= {part_key(father): f"بن {father}" for father in parts.fathers}
    spelt |= {_KUNYA + part_key(kunya.partition(" ")[2]): kunya for kunya in parts.kunyas}
    return spelt | {part_key(part): part for part in (*parts.laqabs, *parts.nisbas, *parts.known_as)}


def combined(first: Name, second: Name) -> Name:
    """The lineage is the longer of those that begin at the man himself."""
    if second.parts <= first.parts:
        return first
    is_better = (bool(second.ism), len(second.fathers)) > (bool(first.ism), len(first.fathers))
    return Name(
        ism=first.ism or second.ism,
        fathers=second.fathers if second.fathers and (is_better or not first.fathers) else first.fathers,
        kunyas=first.kunyas | second.kunyas,
        laqabs=first.laqabs | second.laqabs,
        bynames=first.bynames | second.bynames,
        parts=first.parts | second.parts,
    )


def isms_differ(first: Name, second: Name) -> bool:
    return bool(first.ism and second.ism) and first.ism not in second.parts and second.ism not in first.parts


class Lineages(NamedTuple):
    """How two chains of fathers compare."""

    agreed: int  # fathers, before any gap
    skips: bool  # one leaves out a generation, as أحمد بن حنبل does
    differ: bool


def compare_lineages(first: Name, second: Name) -> Lineages:
    shorter, longer = (first, second) if len(first.fathers) <= len(second.fathers) else (second, first)
    agreed = 0
    for father, other in zip(shorter.fathers, longer.fathers, strict=False):
        if father != other:
            break
        agreed += 1
    else:
        return Lineages(agreed, False, False)
    is_within = longer.parts.issuperset(shorter.fathers[agreed:])
    is_around = shorter.parts.issuperset(longer.fathers[agreed:])
    return Lineages(agreed, is_within or is_around, not (is_within or is_around))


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

    def of(self, parts: Iterable[str]) -> float:
        return sum(map(self.__getitem__, parts))


@lru_cache(maxsize=1)
def _expected_shares() -> dict[str, float]:
    return {part_key(name): share for share, names in _SHARES.items() for name in names.split("،")}
