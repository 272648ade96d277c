"""What all the mentions of someone, taken together, say against his being a man whose name fits."""

from collections import Counter
from collections.abc import Collection, Sequence
from statistics import median

from dem.books.biographies.biography import Biography
from dem.books.people.bare_names import unvouched
from dem.books.people.clashes import is_ordinary
from dem.books.people.mentions import Mention
from dem.books.people.names import Name, Rarity, name_of_parts

ENOUGH = 4  # mentions. Fewer raise no doubt

_FAMOUS = 10  # mentions
_SHORT_LIFE = 20  # characters of a biography, for each mention elsewhere
_TOO_LATE = 30  # years after a teacher's likely death, when about half of his students are dead
_USUAL = 1 / 3  # of the mentions


def is_doubtful(
    mentions: Sequence[Mention], others: Sequence[Mention], lives: Collection[Biography], rarity: Rarity
) -> bool:
    """`others` and `lives` are the mentions and biographies of the man."""
    if any(_outlives_students(life, mentions) or _is_too_obscure(life, mentions) for life in lives):
        return True
    if not lives and unvouched(mentions, others):
        return True
    return len(others) >= ENOUGH and _go_by_other_names(mentions, others, rarity)


def hangs_on_one_part(name: Name, count: int, other: Name) -> bool:
    """Many mentions of أبو سعيد بن يونس are not given to عبد الله بن يونس for their father's sake."""
    return count >= _FAMOUS and len(name.parts & other.parts) == 1 < min(len(name.parts), len(other.parts))


def _outlives_students(life: Biography, mentions: Sequence[Mention]) -> bool:
    """Then their teacher is more likely his grandfather, or an earlier namesake."""
    eras = [one.era for one in mentions if one.era]
    return life.died is not None and len(eras) >= ENOUGH and life.died.year - median(eras) >= _TOO_LATE


def _is_too_obscure(life: Biography, mentions: Sequence[Mention]) -> bool:
    """A famous man's biography is hardly a few undated lines, under a name that he is never given."""
    if life.died or len(mentions) < max(_FAMOUS, (life.end - life.start) / _SHORT_LIFE):
        return False
    name = name_of_parts(life.parts)
    marks = name.bynames.union(name.fathers[:1])
    given = {part for one in mentions for part in one.name.parts}
    return not marks <= given and given.isdisjoint(name.bynames)


def _go_by_other_names(mentions: Sequence[Mention], others: Sequence[Mention], rarity: Rarity) -> bool:
    """Each has a usual byname that the other never has, and they share nothing rare."""
    own, other = Counter(one.name for one in mentions), Counter(one.name for one in others)
    own_parts, other_parts = _all_parts(own), _all_parts(other)
    if not _usual_bynames(own) - other_parts or not _usual_bynames(other) - own_parts:
        return False
    return rarity.are_common(part for part in own_parts & other_parts if not is_ordinary(part))


def _all_parts(names: Counter[Name]) -> set[str]:
    return {part for name in names for part in name.parts}


def _usual_bynames(names: Counter[Name]) -> set[str]:
    """With the names of families, such as ابن البخاري."""
    counts = Counter[str]()
    for name, count in names.items():
        counts.update(dict.fromkeys(name.bynames.union(name.fathers[-1:]), count))
    least = _USUAL * names.total()
    return {part for part, count in counts.items() if count >= least}
