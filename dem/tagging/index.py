"""An index of names: the spellings and clitic forms of each together, with counts and places."""

from array import array
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from dem.corpora.arabic.clitics import Clitics, after_letters, name_words
from dem.corpora.arabic.names import NOMINATIVES, name_form
from dem.corpora.arabic.spelling import normalise, undiacritised
from dem.corpora.meanings import PERSON, meaning_of
from dem.corpora.passages import Passage


class Place(NamedTuple):
    source: str
    volume: int | str | None
    page: int | str | None
    line: int | None  # only where there is no page

    def __str__(self) -> str:
        if self.page is None:
            return f"line {self.line}"
        return f"{self.volume}/{self.page}" if self.volume else str(self.page)


@dataclass(frozen=True)
class IndexEntry:
    name: str
    label: str
    count: int
    confidence: float  # the mean
    spellings: dict[str, int]  # commonest first
    places: dict[Place, int]  # in order, each with the number of its first mention

    def places_by_source(self) -> dict[str, list[Place]]:
        by_source = defaultdict(list)
        for place in self.places:
            by_source[place.source].append(place)
        return by_source


class Index:
    """Mentions are numbered from 0 as they are added."""

    def __init__(self) -> None:
        self._mentions: dict[tuple[str, str], array] = defaultdict(lambda: array("L"))
        self._places: list[Place] = []
        self._confidences = array("f")

    def __len__(self) -> int:
        return len(self._places)

    @property
    def has_several_sources(self) -> bool:
        return bool(self._places) and self._places[0].source != self._places[-1].source

    def add(self, passage: Passage) -> None:
        places = self._places
        for entity, line in zip(passage.entities, passage.entity_lines(), strict=True):
            self._mentions[entity.label, " ".join(entity.text.split())].append(len(places))
            place = Place(passage.source, entity.volume, entity.page, line if entity.page is None else None)
            places.append(places[-1] if places and places[-1] == place else place)
            self._confidences.append(entity.confidence or 0)

    def entries(self) -> Iterator[IndexEntry]:
        """By type, then alphabetically without the article."""
        groups = self._groups()
        names = {key: self._headword(key[0], forms) for key, forms in groups.items()}
        for key in sorted(groups, key=lambda key: (key[0], normalise(names[key]).removeprefix("ال"), key)):
            label = key[0]
            counts = {spelling: len(self._mentions[label, spelling]) for spelling in groups[key]}
            mentions = sorted(number for spelling in counts for number in self._mentions[label, spelling])
            places: dict[Place, int] = {}
            for number in mentions:
                places.setdefault(self._places[number], number)
            confidence = round(fmean([self._confidences[number] for number in mentions]), 3)
            spellings = dict(sorted(counts.items(), key=lambda item: -item[1]))
            yield IndexEntry(names[key], label, len(mentions), confidence, spellings, places)

    def _groups(self) -> dict[tuple[str, str], dict[str, str]]:
        """For each type and normal name: its spellings, each with what it is without clitics."""
        clitics = Clitics()
        for (label, spelling), mentions in self._mentions.items():
            clitics.see(label, spelling, len(mentions))
        groups: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
        for label, spelling in self._mentions:
            letters, words = clitics.split(label, spelling)
            bare = spelling[after_letters(spelling, letters) :] if letters else spelling
            if letters and words[:1] != name_words(bare)[:1]:  # لل swallows the article's alif
                bare = "ا" + bare
            groups[label, "".join(map(name_form, words)) or spelling][spelling] = bare
        for label, name in [key for key in groups if key[1].endswith("ا") and len(key[1]) > 3]:
            # The accusative: زيدا is زيد, and عمرا is عمرو.
            plain = (label, "عمرو" if name == "عمرا" else name[:-1])
            if plain in groups and meaning_of(label) == PERSON:
                groups[plain] |= dict.fromkeys(groups.pop((label, name)), "")
        return groups

    def _headword(self, label: str, forms: dict[str, str]) -> str:
        """The commonest spelling without clitics, in the nominative."""
        counts: dict[str, int] = defaultdict(int)
        for spelling, bare in forms.items():
            if bare:
                counts[undiacritised(bare).strip() or bare] += len(self._mentions[label, spelling])
        first, *rest = max(counts, key=counts.__getitem__).split()
        if rest and name_form(rest[0]) != "بن":  # أبي بن كعب is Ubayy
            first = NOMINATIVES.get(normalise(first), first)
        return " ".join([first, *rest])
