"""The heading of a person's entry, put together from all the names that he goes by."""

from collections import Counter
from collections.abc import Iterable, Mapping

from dem.books.people.names import part_key
from dem.corpora.arabic.name_parts import NameParts, name_parts

_FATHERS, _BYNAMES = 3, 3  # the most that a heading has
_SELDOM = 30  # a part that only one mention in so many has may be a slip, or another man's
_DAUGHTER = ("بنت", "ابنة")


def merged_parts(names: Mapping[NameParts, int]) -> NameParts:
    """`names` are counted. The commonest of each kind of part comes first."""
    if len(names) == 1:
        return next(iter(names))
    beginnings = Counter[tuple[str, ...]]()
    for parts, count in names.items():
        beginnings[_beginning(parts)] += count
    fullest = max(
        names,
        key=lambda parts: (
            bool(parts.ism),
            bool(parts.fathers),
            beginnings[_beginning(parts)],
            len(parts.fathers),
        ),
    )
    seldom = sum(names.values()) / _SELDOM

    def gathered(field: str) -> tuple[str, ...]:
        counts, spelt = Counter[str](), dict[str, str]()
        for parts, count in names.items():
            for part in getattr(parts, field):
                counts[part_key(part)] += count
                spelt.setdefault(part_key(part), part)
        return tuple(spelt[key] for key, count in counts.most_common() if count > seldom)

    return NameParts(
        ism=fullest.ism,
        fathers=fullest.fathers or max((parts.fathers for parts in names), key=len),
        **{field: gathered(field) for field in ("kunyas", "laqabs", "nisbas", "known_as")},
    )


def _beginning(parts: NameParts) -> tuple[str, ...]:
    return tuple(map(part_key, (parts.ism, *parts.fathers[:1])))


def full_name(parts: NameParts, headings: Iterable[str]) -> str:
    """As a printed index has it: the ism and lineage, and after a comma the rest."""
    headings = list(headings)
    if not parts.ism or (len(headings) == 1 and headings[0].startswith(parts.ism)):
        return max(headings, key=lambda heading: sum(map(bool, name_parts(heading))))
    is_woman = any(f"{parts.ism} {word} " in heading for heading in headings for word in _DAUGHTER)
    lineage = parts.ism
    for generation, father in enumerate(parts.fathers[:_FATHERS]):
        genitive = "أبي " + father[4:] if father.startswith("أبو ") else father
        lineage += f" {'بنت' if is_woman and not generation else 'بن'} {genitive}"
    in_lineage = set(map(part_key, parts.fathers[:_FATHERS]))
    by_key = {part_key(name): name for name in (*parts.known_as[:1], *parts.nisbas)}
    bynames = [name for key, name in by_key.items() if key not in in_lineage][:_BYNAMES]
    rest = " ".join(dict.fromkeys([*parts.laqabs[:2], *parts.kunyas[:1], *bynames]))
    return f"{lineage}، {rest}" if rest else lineage
