"""The heading of a person's entry, put together from the names that he is most often given."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from dem.books.people.names import name_of_parts, part_key
from dem.corpora.arabic.name_parts import NameParts, name_parts
from dem.corpora.arabic.name_units import RELATIVES, normal_forms
from dem.corpora.arabic.spelling import normalise

_FATHERS, _BYNAMES = 3, 3  # the most that a heading has
_SELDOM = 30  # a part that only one mention in so many has may be a slip, or another man's
_BIOGRAPHY = 5  # its name counts as one mention in so many
_NO_FATHERS = RELATIVES | normal_forms("السلطان الأمير الملك الخليفة الشيخ")
_DAUGHTER = ("بنت", "ابنة")


def merged_parts(names: Mapping[NameParts, int], of_biographies: Sequence[NameParts]) -> NameParts:
    """`names` are those of his mentions, counted. The commonest of each kind of part comes first."""
    if len(distinct := {*names, *of_biographies}) == 1:
        return distinct.pop()
    total = sum(names.values())
    counted = Counter(dict.fromkeys(of_biographies, 1 + total // _BIOGRAPHY))
    counted.update(names)
    seldom = total / _SELDOM
    ism, fathers = _lineage(counted, of_biographies, seldom)
    kunyas, laqabs, nisbas = (_usual(counted, field, seldom) for field in ("kunyas", "laqabs", "nisbas"))
    # A nickname at the end of a biography's long lineage may be an ancestor's, so only mentions vouch for it.
    vouched = Counter({one: count for one, count in counted.items() if len(one.fathers) <= _FATHERS})
    vouched.update({one: count for one, count in names.items() if one not in vouched})
    known_as = (*_family(names, fathers), *_usual(vouched, "known_as", seldom))
    return NameParts(
        ism=ism,
        fathers=fathers,
        kunyas=kunyas,
        laqabs=laqabs,
        nisbas=nisbas,
        known_as=tuple(dict.fromkeys(known_as)),
    )


def _usual(names: Mapping[NameParts, int], field: str, seldom: float) -> tuple[str, ...]:
    counts: dict[str, int] = defaultdict(int)
    spelt: dict[str, str] = {}
    for parts, count in names.items():
        for part in getattr(parts, field):
            counts[spelt.setdefault(part_key(part), part)] += count
    usual = [part for part, count in counts.items() if count > seldom]
    return tuple(sorted(usual, key=counts.__getitem__, reverse=True))


def _lineage(
    names: Mapping[NameParts, int], of_biographies: Sequence[NameParts], seldom: float
) -> tuple[str, tuple[str, ...]]:
    """The ism and fathers that most of his names bear out. One mention among many gives neither."""
    ism_of = {parts: name_of_parts(parts).ism for parts in names}
    isms = Counter[str]()
    for parts, count in names.items():
        isms[ism_of[parts]] += count if parts.ism else 0
    ism, bearers = isms.most_common(1)[0]
    own = [parts for parts in names if ism_of[parts] == ism]
    commonest = _keys(max(names, key=names.__getitem__))
    is_full = any(parts.fathers and commonest <= _keys(parts) for parts in own)
    if bearers <= (min(seldom, 1) if is_full else 3 * seldom):
        own = [parts for parts in names if not parts.ism] or own
    lineages = Counter[tuple[str, ...]]()
    for parts, count in names.items():
        lineages[tuple(map(part_key, parts.fathers))] += count

    def support(parts: NameParts) -> tuple[bool, bool, int, int]:
        fathers = tuple(map(part_key, parts.fathers))
        keys = {*fathers, *map(part_key, parts.nisbas + parts.known_as)}
        agreeing = sum(count for lineage, count in lineages.items() if keys.issuperset(lineage[:1]))
        return _names_a_father(parts), parts in of_biographies, agreeing, len(fathers)

    best = max(own, key=support)
    if best in of_biographies:
        return best.ism, best.fathers
    if not _names_a_father(best):
        usual = (parts.fathers for parts, count in names.items() if count > seldom and _names_a_father(parts))
        return best.ism, max(usual, key=len, default=())
    return best.ism, _attested(best.fathers, lineages, seldom)


def _names_a_father(parts: NameParts) -> bool:
    """ابن السلطان and ابن صاحب don't."""
    return bool(parts.fathers) and normalise(parts.fathers[0]) not in _NO_FATHERS


def _attested(
    fathers: tuple[str, ...], lineages: Mapping[tuple[str, ...], int], seldom: float
) -> tuple[str, ...]:
    """Without distant ancestors whom only one mention among many has."""
    while len(fathers) > 1:
        if sum(count for keys, count in lineages.items() if part_key(fathers[-1]) in keys) > min(seldom, 1):
            break
        fathers = fathers[:-1]
    return fathers


def _family(names: Mapping[NameParts, int], fathers: Sequence[str]) -> list[str]:
    """Such as ابن مدير, if most mentions call him so and the heading would stop short of that ancestor."""
    for father in fathers[_FATHERS:]:
        called = sum(count for parts, count in names.items() if parts.fathers == (father,))
        if 2 * called > sum(names.values()):
            return [f"ابن {_genitive(father)}"]
    return []


def full_name(parts: NameParts, headings: Iterable[str]) -> str:
    """As a printed index has it: the ism and lineage, and after a comma the rest."""
    headings = list(headings)
    if not parts.ism or (len(headings) == 1 and headings[0].startswith(parts.ism)):
        return _nearest(parts, headings)
    is_woman = any(f"{parts.ism} {word} " in heading for heading in headings for word in _DAUGHTER)
    lineage = parts.ism
    for generation, father in enumerate(parts.fathers[:_FATHERS]):
        lineage += f" {'بنت' if is_woman and not generation else 'بن'} {_genitive(father)}"
    given = set(map(part_key, (*parts.fathers[:_FATHERS], *parts.laqabs[:2])))
    by_key = {part_key(name): name for name in (*parts.known_as[:1], *parts.nisbas)}
    bynames = [name for key, name in by_key.items() if key not in given][:_BYNAMES]
    rest = " ".join(dict.fromkeys([*parts.laqabs[:2], *parts.kunyas[:1], *bynames]))
    return f"{lineage}، {rest}" if rest else lineage


def _nearest(parts: NameParts, headings: Sequence[str]) -> str:
    """The first heading that has the fewest other parts, and the most of these."""
    if len(headings) == 1:
        return headings[0]
    keys = _keys(parts)
    found = {heading: _keys(name_parts(heading)) for heading in headings}
    return max(headings, key=lambda heading: (-len(found[heading] - keys), len(found[heading])))


def _keys(parts: NameParts) -> set[str]:
    every = (parts.ism, *parts.fathers, *parts.kunyas, *parts.laqabs, *parts.nisbas, *parts.known_as)
    return {part_key(part) for part in every if part}


def _genitive(father: str) -> str:
    return "أبي " + father[4:] if father.startswith("أبو ") else father
