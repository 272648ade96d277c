"""The heading under which each spelling of a name is filed. It is always a form that the text supports."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache

import regex

from dem.corpora.arabic.clitics import Clitics, after_letters, name_words
from dem.corpora.arabic.names import NOMINATIVES, name_form
from dem.corpora.arabic.spelling import normalise, undiacritised
from dem.corpora.meanings import GROUP, PERSON, PLACE, meaning_of
from dem.corpora.notes import without_notes
from dem.corpora.passages import Passage

Named = tuple[str, str]  # a type, and a spelling or a key

# Old spellings leave a long alif out of these.
_FULL_SPELLINGS = {
    "اسحق": "اسحاق",
    "اسمعيل": "اسماعيل",
    "ابرهيم": "ابراهيم",
    "هرون": "هارون",
    "سليمن": "سليمان",
    "عثمن": "عثمان",
    "معويه": "معاويه",
    "الرحمان": "الرحمن",
    "داوود": "داود",
}
_NOT_LETTERS = regex.compile(r"[^\p{L}\p{N}]")


@lru_cache(maxsize=1 << 17)
def word_key(word: str) -> str:
    form = name_form(_NOT_LETTERS.sub("", normalise(word)))
    return _FULL_SPELLINGS.get(form, form).replace("يء", "ئ")


def name_key(name: str) -> str:
    """The same for spellings that differ in diacritics, spaces, hamza, or the case of أبو and بنو."""
    return "".join(map(word_key, name.split())) or name


def spelling_of(text: str) -> str:
    """With single spaces, and without any footnote or folio mark."""
    return without_notes(text) or text


class Headings:
    """Reads a text's passages, and then files its names."""

    def __init__(self, known_names: Iterable[str] = ()) -> None:
        self.clitics = Clitics(known_names)
        self._counts = Counter[Named]()

    def read(self, passage: Passage) -> None:
        self.clitics.read(passage)
        self._counts.update((entity.label, spelling_of(entity.text)) for entity in passage.entities)

    def filed(self) -> dict[Named, str]:
        """The heading of each type and spelling."""
        groups: dict[Named, dict[str, str]] = defaultdict(dict)
        for label, spelling in self._counts:
            bare = self._bare(label, spelling)
            groups[label, name_key(bare)][spelling] = bare
        headings = {(label, key): self._heading(label, forms) for (label, key), forms in groups.items()}
        filed: dict[Named, str] = {}
        for (label, key), forms in groups.items():
            heading = headings.get((label, self._nominative(label, key)), headings[label, key])
            filed |= {(label, spelling): heading for spelling in forms}
        return filed

    def _bare(self, label: str, spelling: str) -> str:
        """Without clitics and diacritics."""
        letters, words = self.clitics.split(label, spelling)
        bare = spelling[after_letters(spelling, letters) :]
        if letters and words[:1] != name_words(bare)[:1]:  # لل swallows the article's alif
            bare = "ا" + bare
        return undiacritised(bare).strip() or spelling

    def _nominative(self, label: str, key: str) -> str:
        """The key that this one would have, if its ending is one of case."""
        if key.endswith("ين") and meaning_of(label) == GROUP:
            return key[:-2] + "ون"
        if key == "عمرا" and meaning_of(label) == PERSON:
            return "عمرو"
        # After a preposition the alif is the name's own, as in إلى دارا.
        if key.endswith("ا") and len(key) > 3 and not self.clitics.usage.as_whole(key):
            return key[:-1]
        return key

    def _heading(self, label: str, forms: dict[str, str]) -> str:
        """The commonest bare spelling, with أبي as أبو where it can be nothing else."""
        counts = Counter[str]()
        for spelling, bare in forms.items():
            counts[bare] += self._counts[label, spelling]
        first, *rest = counts.most_common(1)[0][0].split()
        nominative = NOMINATIVES.get(normalise(first))
        if not nominative or not rest or name_form(rest[0]) == "بن":  # أبي بن كعب is Ubayy
            return " ".join([first, *rest])
        openings = {bare.split()[0] for bare in counts}
        may_be_verb = openings <= {"بنى", "أبى"} or (nominative == "بنو" and meaning_of(label) == PLACE)
        return " ".join([first if may_be_verb and nominative not in openings else nominative, *rest])
