"""Which letters at the front of a name are a conjunction or a preposition, judged by the text's own names."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import regex

from dem.corpora.arabic.names import KINSHIP, name_form
from dem.corpora.arabic.spelling import normalise
from dem.corpora.grouping import grouped
from dem.corpora.passages import Entity, Passage

_PREFIXES = ("وب", "ول", "فب", "فل", "و", "ف", "ب", "ل", "ك")
_NEVER_ALONE = KINSHIP | {"عبد"}
_RARER = 10  # evidence this many times rarer than the word itself is taken for the model's error
_LOOK_AHEAD = 3_000_000  # characters: more than most books


def name_words(name: str) -> list[str]:
    return [word for word in map(normalise, name.split()) if word]


def after_letters(text: str, count: int) -> int:
    """Where the text goes on after this many letters and their marks."""
    found = regex.match(rf"(?:[^\p{{M}}\p{{Cf}}ـ][\p{{M}}\p{{Cf}}ـ]*){{{count}}}", text)
    return found.end() if found else 0


class Clitics:
    """بكر begins with no preposition, and بمكة does: مكة occurs as a name, and كر doesn't."""

    def __init__(self) -> None:
        self._seen = Counter[tuple[str, str]]()  # a type, and a word that opens a name or follows بن
        self._whole = Counter[tuple[str, str]]()  # words that follow بن or أبو, where a clitic is rare

    def see(self, label: str, name: str, count: int = 1) -> None:
        words = name_words(name)
        following = [word for before, word in pairwise(words) if before in KINSHIP]
        for word in following:
            self._whole[label, word] += count
        for word in words[:1] + following:
            self._seen[label, word] += count

    def split(self, label: str, name: str) -> tuple[int, list[str]]:
        """How many letters are clitics, and the name's normal words without them."""
        words = name_words(name)
        if not words or _RARER * self._whole[label, words[0]] > self._seen[label, words[0]]:
            return 0, words
        word = words[0]
        for prefix in filter(word.startswith, _PREFIXES):
            rest = word[len(prefix) :]
            for base in (rest, "ا" + rest) if prefix[-1] == "ل" and rest[:1] == "ل" else (rest,):
                if base in _NEVER_ALONE:
                    is_name = len(words) > 1
                else:
                    is_known = _RARER * self._seen[label, base] >= max(1, self._seen[label, word])
                    is_name = (len(base) > 2 and is_known) or (len(base) > 4 and base.startswith("ال"))
                if is_name:
                    return len(prefix), [base, *words[1:]]
        return 0, words


def conjoined(names: Sequence[tuple[str, Sequence[str]]]) -> Iterator[tuple[int, int]]:
    """Among (type, tokens) pairs, each that goes on with و and another name, and the token that does."""
    doubtful = [
        (number, index)
        for number, (_, tokens) in enumerate(names)
        for index in range(1, len(tokens))
        if tokens[index][0] == "و" and normalise(tokens[index - 1]) not in _NEVER_ALONE
    ]
    clitics = Clitics()
    for (label, name), count in Counter((n[0], " ".join(n[1])) for n in names if doubtful).items():
        clitics.see(label, name, count)
    for number, index in doubtful:
        label, tokens = names[number]
        forms = list(map(name_form, tokens))
        is_second = "بن" in forms[:index] and forms[index + 1 : index + 2] == [
            "بن"
        ]  # زيد بن عمرو وسعد بن مالك
        if is_second or clitics.split(label, " ".join(tokens[index:]))[0]:
            yield number, index


def without_clitics(passages: Iterable[Passage]) -> Iterator[Passage]:
    """With each entity beginning after its clitics, which is how mARkdown counts."""
    clitics = Clitics()

    def moved(entity: Entity) -> Entity:
        letters, _ = clitics.split(entity.label, entity.text)
        return (
            entity._replace(start=entity.start + after_letters(entity.text, letters)) if letters else entity
        )

    for group in grouped(passages, lambda passage: len(passage.text), _LOOK_AHEAD):
        for (label, name), count in Counter(e[2:4] for passage in group for e in passage.entities).items():
            clitics.see(label, name, count)
        yield from (passage.with_entities(map(moved, passage.entities)) for passage in group)
