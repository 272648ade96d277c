"""The place that بها means after a nisba, as in توفي فلان الدمشقي بها."""

from collections import Counter
from collections.abc import Callable, Sequence

from dem.books.biographies.biography import Relation
from dem.books.biographies.words import Word, forms_of, quoted
from dem.corpora.arabic.name_units import NISBA, normal_forms, unit_at
from dem.corpora.arabic.spelling import normalise
from dem.corpora.meanings import PLACE, meaning_of
from dem.corpora.passages import Entity, Passage

_OF_SCHOOLS = normal_forms("الشافعي الحنفي المالكي الحنبلي الصوفي الشافعية الحنفية المالكية الحنبلية")


class NisbaPlaces:
    """A nisba is only traced to a place that the book names."""

    def __init__(self, book: Sequence[Passage], heading_of: Callable[[Entity], str]) -> None:
        places = (one for passage in book for one in passage.entities if meaning_of(one.label) == PLACE)
        counts = Counter(map(heading_of, places))
        self._names = {_root(normalise(name)): name for name, _ in reversed(counts.most_common())}

    def before(self, words: Sequence[Word], at: int) -> Relation | None:
        """The word at `at` is بها."""
        start = at - 1 - (words[at - 1].form in _OF_SCHOOLS)
        nisba = words[start]
        name = self._names.get(_root(nisba.form))
        if not name or unit_at(forms_of([nisba]), 0).kind != NISBA:
            return None
        mention = nisba.passage.entity(nisba.start, nisba.start + len(nisba.text), "LOC")
        return Relation(mention=mention, cue=quoted(words[start : at + 1]), name=name)


def _root(form: str) -> str:
    """The same for مكة and المكي, and for الصالحية and الصالحي."""
    return form.removeprefix("ال").rstrip("هيا")
