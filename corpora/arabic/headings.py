"""The heading under which each spelling of a name is filed. It is always a form that the text supports."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

import regex

from dem.corpora.arabic.clitics import Clitics, after_letters, name_words, readings
from dem.corpora.arabic.names import KINSHIP, NOMINATIVES, name_form
from dem.corpora.arabic.spelling import normalise, undiacritised
from dem.corpora.arabic.usage import Usage
from dem.corpora.meanings import GROUP, PERSON, PLACE, meaning_of
from dem.corpora.notes import without_notes
from dem.corpora.passages import Entity, Passage

Named = tuple[str, str]  # a type, and a spelling or a key

# Spellings that leave out a long vowel.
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
    "ال": "آل",  # the clan, which is no article
}
_PAUSES = regex.compile("[،؛:]")
_NOT_LETTERS = regex.compile(r"[^\p{L}\p{N}]")


@lru_cache(maxsize=1 << 17)
def word_key(word: str) -> str:
    form = name_form(_NOT_LETTERS.sub("", normalise(word)))
    return _FULL_SPELLINGS.get(form, form).replace("يء", "ئ")


SAME_WORDS = {word: word_key(word) for word in sorted({*KINSHIP, *_FULL_SPELLINGS})}  # for a page's search


def name_key(name: str) -> str:
    """The same for spellings that differ in diacritics, spaces, hamza, or the case of أبو and بنو."""
    return "".join(map(word_key, name.split())) or name


@lru_cache(maxsize=1 << 16)
def spelling_of(text: str) -> str:
    """With single spaces, and without any footnote or folio mark."""
    return without_notes(text) or text


def type_and_spelling(entity: Entity) -> Named:
    return entity.label, spelling_of(entity.text)


def may_be_filed_under(label: str, spelling: str, heading: str) -> bool:
    """Whether some text could make this the spelling's heading: بمكة may be filed under مكة."""
    words = name_words(_PAUSES.sub(" ", spelling))
    if not words:
        return name_key(spelling) == name_key(heading)
    wanted = _caseless_keys(label, name_words(heading))
    firsts = [words[0], *(reading.base for reading in readings(words[0]))]
    return any(not wanted.isdisjoint(_caseless_keys(label, [first, *words[1:]])) for first in firsts)


def _caseless_keys(label: str, words: Iterable[str]) -> set[str]:
    keys = list(map(word_key, words))
    caseless = "".join("عمرو" if key == "عمرا" else word_key(key.removesuffix("ا")) for key in keys)
    if meaning_of(label) == GROUP:
        caseless = regex.sub("ين$", "ون", caseless.removeprefix("ال"))
    return {"".join(keys), caseless}


class Headings:
    """Reads one book's names, and then files them. `usage` reads the book's words."""

    def __init__(self, usage: Usage) -> None:
        self.clitics = Clitics(usage)
        self._counts = Counter[Named]()

    def read(self, passage: Passage) -> None:
        self.clitics.read(passage)
        self._counts.update(map(type_and_spelling, passage.entities))

    def filed(self, known_names: Iterable[str] = ()) -> dict[Named, str]:
        """The heading of each type and spelling. Known names have no clitics, and so are a guide to them."""
        clitics = self.clitics.knowing(known_names)
        bare = {(label, spelling): _bare(label, spelling, clitics) for label, spelling in self._counts}
        groups: dict[Named, Counter[str]] = defaultdict(Counter)
        for (label, spelling), name in bare.items():
            groups[label, name_key(name)][name] += self._counts[label, spelling]
        pairs = (pair for name in bare.values() for pair in pairwise(map(word_key, name.split())))
        fathers = {word for before, word in pairs if before == "بن"}
        headings = {(label, key): _heading(label, names, fathers) for (label, key), names in groups.items()}

        def heading_of(label: str, name: str) -> str:
            keys = [(label, name_key(form)) for form in self._main_forms(label, name) if form != name]
            return next(headings[key] for key in [*keys, (label, name_key(name))] if key in headings)

        return {(label, spelling): heading_of(label, name) for (label, spelling), name in bare.items()}

    def _main_forms(self, label: str, name: str) -> Iterator[str]:
        """The names that this one is filed under if the text has them, best first."""
        words = name.split()
        if meaning_of(label) == GROUP and len(words) == 1:  # نصارى is النصارى, and المسلمين is المسلمون
            definite = "ال" + name.removeprefix("ال")
            yield from (regex.sub("ين$", "ون", definite), definite, regex.sub("ين$", "ون", name))
        if any(word.endswith("ا") for word in words):
            yield " ".join(self._without_accusative(label, word) for word in words)

    def _without_accusative(self, label: str, word: str) -> str:
        if word == "عمرا" and meaning_of(label) == PERSON:
            return "عمرو"
        # After a preposition the alif is the name's own, as in إلى دارا.
        is_ending = word.endswith("ا") and len(word) > 3 and not self.clitics.usage.as_whole(normalise(word))
        return word[:-1] if is_ending else word


def _bare(label: str, spelling: str, clitics: Clitics) -> str:
    """Without clitics, diacritics and pauses."""
    letters, words = clitics.split(label, spelling)
    bare = spelling[after_letters(spelling, letters) :]
    if letters and words[:1] != name_words(bare)[:1]:  # لل swallows the article's alif
        bare = "ا" + bare
    return " ".join(_PAUSES.sub(" ", undiacritised(bare)).split()) or spelling


def _heading(label: str, names: Counter[str], fathers: set[str]) -> str:
    """The commonest, with أبي as أبو and بني as بنو where they can be nothing else."""
    first, *rest = names.most_common(1)[0][0].split()
    nominative, following = NOMINATIVES.get(normalise(first)), list(map(word_key, rest))
    if first == "بن" and rest and meaning_of(label) == PERSON:
        first = "ابن"
    elif nominative and rest and following[0] != "بن":  # أبي بن كعب is Ubayy
        openings = {name.split()[0] for name in names}
        may_be_verb = openings <= {"بنى", "أبى"} or (nominative == "بنو" and meaning_of(label) == PLACE)
        if not may_be_verb or nominative in openings or "بن" in following or following[0] in fathers:
            first = nominative
    return " ".join([first, *rest])
