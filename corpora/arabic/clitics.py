"""Which letters at the front of a name are a conjunction or a preposition, judged by the text itself."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from itertools import pairwise
from typing import NamedTuple

import regex

from dem.corpora.arabic.names import KINSHIP, name_form
from dem.corpora.arabic.spelling import normalise
from dem.corpora.arabic.usage import NameContexts, Usage, takes_own_ba
from dem.corpora.grouping import grouped
from dem.corpora.notes import without_notes
from dem.corpora.passages import Entity, Passage

_PREFIXES = ("وب", "ول", "فب", "فل", "و", "ف", "ب", "ل", "ك")
RARE_PREFIXES = ("ف", "ك")  # more often a name's own first letter
_NEVER_ALONE = KINSHIP | {"عبد"}
_RARER = 10  # evidence this many times rarer than the word itself is taken for the model's error
_LOOK_AHEAD = 3_000_000  # characters: more than most books


def name_words(name: str) -> list[str]:
    return [word for word in map(normalise, without_notes(name).split()) if word]


def is_inside_a_name(before: str, after: str) -> bool:
    """Whether the gap between two words is, as that after أبو or before بن is."""
    return normalise(before) in _NEVER_ALONE or normalise(after) == "بن"


def after_letters(text: str, count: int) -> int:
    """Where the text goes on after this many letters and their marks."""
    found = regex.match(rf"(?:[^\p{{M}}\p{{Cf}}ـ][\p{{M}}\p{{Cf}}ـ]*){{{count}}}", text)
    return found.end() if found else 0


class Reading(NamedTuple):
    prefix: str
    base: str


def readings(word: str) -> Iterator[Reading]:
    """Each way to take a normal form for clitics and a base, longer prefixes first."""
    for prefix in filter(word.startswith, _PREFIXES):
        rest = word[len(prefix) :]
        yield Reading(prefix, rest)
        if prefix[-1] == "ل" and rest[:1] == "ل":  # لل swallows the article's alif
            yield Reading(prefix, "ا" + rest)


def _has_article(base: str) -> bool:
    return len(base) > 4 and base.startswith("ال")


class Clitics:
    """بكر begins with no preposition, and بمكة does: مكة occurs as a name, and كر doesn't."""

    def __init__(self, usage: Usage) -> None:
        """`usage` reads the text's words, and this its names."""
        self.usage = usage
        self._contexts = NameContexts()
        self._known: set[str] = set()
        self._seen = Counter[tuple[str, str]]()  # a type, and a word that opens a name or follows بن
        self._whole = Counter[tuple[str, str]]()  # words that follow بن or أبو, where a clitic is rare

    def knowing(self, names: Iterable[str]) -> "Clitics":
        """With the same evidence from the text, and just these as known names."""
        other = copy(self)
        other._known = {word for name in names for word in name_words(name)[:1]}
        return other

    def see(self, label: str, name: str, count: int = 1) -> None:
        words = name_words(name)
        following = [word for before, word in pairwise(words) if before in KINSHIP]
        for word in following:
            self._whole[label, word] += count
        for word in words[:1] + following:
            self._seen[label, word] += count

    def read(self, passage: Passage) -> None:
        self._contexts.read(passage)
        for entity in passage.entities:
            self.see(entity.label, entity.text)

    def split(self, label: str, name: str) -> tuple[int, list[str]]:
        """How many letters are clitics, and the name's normal words without them."""
        words = name_words(name)
        if not words or words[0] in self._known or self._is_mostly_whole(label, words[0]):
            return 0, words
        word = words[0]
        by_names = self.leaving_a_name(label, words)
        for reading in readings(word):
            if takes_own_ba(*reading):
                continue
            if reading in by_names:
                is_sound = self._outweighs_the_whole(label, word, reading)
            else:
                is_sound = self._is_shown_by_usage(label, word, reading)
            if is_sound and self._treats_the_article_rightly(label, word, reading):
                return len(reading.prefix), [reading.base, *words[1:]]
        return 0, words

    def leaving_a_name(self, label: str, words: Sequence[str]) -> list[Reading]:
        """The readings of the first word whose base opens other names, or can only open a name."""
        if not words or self._is_mostly_whole(label, words[0]):
            return []

        def opens_a_name(base: str) -> bool:
            if base in _NEVER_ALONE:
                return len(words) > 1
            is_seen = _RARER * self._seen[label, base] >= max(1, self._seen[label, words[0]])
            return (len(base) > 2 and is_seen) or _has_article(base)

        return [reading for reading in readings(words[0]) if opens_a_name(reading.base)]

    def _is_mostly_whole(self, label: str, word: str) -> bool:
        return _RARER * self._whole[label, word] > self._seen[label, word]

    def _as_whole(self, word: str, prefix: str) -> int:
        """The evidence against the prefix: in وبرقة, that for برقة counts too, and in وكيعا that for وكيع."""
        forms = {form[start:] for form in (word, word.removesuffix("ا")) for start in range(len(prefix))}
        return sum(map(self.usage.as_whole, forms))

    def _outweighs_the_whole(self, label: str, word: str, reading: Reading) -> bool:
        prefix, base = reading
        if base in _NEVER_ALONE or _has_article(base):
            return True
        seen = self._seen[label, base]
        if prefix in RARE_PREFIXES and seen < 3 * self._seen[label, word]:
            return False
        return seen > self._as_whole(word, prefix)

    def _is_shown_by_usage(self, label: str, word: str, reading: Reading) -> bool:
        """For a name that is never found bare. Short bases are words by chance, as إبل is in بابل."""
        prefix, base = reading
        if prefix in RARE_PREFIXES or self._as_whole(word, prefix) or word[len(prefix) - 1 :] in self._known:
            return False
        if prefix == "و" and word in self._contexts.listed:
            return len(base) > 2 or self._seen[label, base] > 0
        if prefix in ("ب", "وب") and word in self._contexts.located:
            return len(base) > 2
        if base in self._known:
            return len(base) > 2
        if prefix[-1] == base[:1] and len(base) > 4:  # hardly a word opens with a letter twice
            return True
        if base.endswith("ا") and self._seen[label, base[:-1]]:  # an accusative
            return len(base) > 3
        if len(base) > 4:  # also as a nisba, or with another clitic
            forms = {base, f"ال{base}ي", f"و{base}", f"ب{base}"} - {word, word[len(prefix) - 1 :]}
            return any(map(self.usage.count, forms))
        # Many words open with an alif or a conjunction, as أهله in باهلة and وصير in وبوصير do.
        is_telling = base.startswith("ال") or not base.startswith(("ا", "و"))
        return len(base) == 4 and is_telling and self.usage.count(base) > 0

    def _treats_the_article_rightly(self, label: str, word: str, reading: Reading) -> bool:
        """للرسول holds الرسول, and للبيد holds لبيد."""
        rest = word[len(reading.prefix) :]
        if not (reading.prefix.endswith("ل") and rest.startswith("ل")):
            return True
        if reading.base == rest:
            return bool(self._whole[label, rest] or self.usage.as_genitive(rest) or rest in self._known)
        return bool(self.usage.count(reading.base) or not self._seen[label, rest])


def conjoined(names: Sequence[tuple[str, Sequence[str]]]) -> Iterator[tuple[int, int]]:
    """Among (type, tokens) pairs, each that goes on with و and another name, and the token that does."""
    doubtful = [
        (number, index)
        for number, (_, tokens) in enumerate(names)
        for index in range(1, len(tokens))
        if tokens[index][0] == "و" and normalise(tokens[index - 1]) not in _NEVER_ALONE
    ]
    if not doubtful:
        return
    clitics = Clitics(Usage())
    for (label, name), count in Counter((label, " ".join(tokens)) for label, tokens in names).items():
        clitics.see(label, name, count)
    for number, index in doubtful:
        label, tokens = names[number]
        forms = list(map(name_form, tokens))
        # As in زيد بن عمرو وسعد بن مالك.
        is_second = "بن" in forms[:index] and forms[index + 1 : index + 2] == ["بن"]
        if is_second or clitics.leaving_a_name(label, name_words(" ".join(tokens[index:]))):
            yield number, index


def stretches(book: Iterable[Passage]) -> Iterator[list[Passage]]:
    """The parts of a book that are read before their names are judged. Most books are one."""
    return grouped(book, lambda passage: len(passage.text), _LOOK_AHEAD)


def without_clitics(book: Iterable[Passage]) -> Iterator[Passage]:
    """With each entity beginning after its clitics, which is how mARkdown counts."""
    clitics = Clitics(Usage())
    for stretch in stretches(book):
        for passage in stretch:
            clitics.usage.read(passage)
            clitics.read(passage)
        for passage in stretch:
            yield passage.with_entities(_after_clitics(entity, clitics) for entity in passage.entities)


def _after_clitics(entity: Entity, clitics: Clitics) -> Entity:
    letters, _ = clitics.split(entity.label, entity.text)
    return entity._replace(start=entity.start + after_letters(entity.text, letters))
