"""Finding given names in a text: with clitics, diacritics and case endings, but not words that look alike."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import regex

from dem.corpora.arabic.clitics import RARE_PREFIXES, Clitics, readings
from dem.corpora.arabic.headings import Named, word_key
from dem.corpora.arabic.names import KINSHIP
from dem.corpora.arabic.spelling import KEYBOARD_LETTERS, normalise, undiacritised
from dem.corpora.arabic.usage import takes_own_ba
from dem.corpora.meanings import GROUP, meaning_of
from dem.corpora.passages import Passage
from dem.corpora.tokenize import tokenize


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Common words that differ from a name only in a hamza, in ى for ي, or in ه for ة.
_ORDINARY = _words(
    """عليه اليه لديه منه عنه معه بعده قبله عنده دونه وحده جده عمه امه ابنه عمره حبه سلمه عقبه نصره قتله
    امر امن امام امل اذن اخر اسلم اكرم انس اسر الى الي حتى متى لدى سوى بنى ابى رضى رضي لقى روى راى بقى"""
)
_UPON = "علي"  # the key of both على and the name
_SAID_AS_UPON = regex.compile("ل\u064e")  # عَلَى and عَلَيَّ, where the name has a kasra
_WRITTEN_AS_UPON = _words("على وعلى إلى الى وإلى حتى")
_MISWRITTEN = _words("الي حتي")
_BEFORE_ALI = _words("بن ابن بنت أبو ابو أبا ابا وأبو وابو لأبي لابي بأبي عن وعن يا إلى الى مع")
_AFTER_ALI = regex.compile("بن |(?:رض[يى]|كرم) الله|عليه السلام")
_BEFORE_A_SUBJECT = _words("قال فقال وقال حدثنا أخبرنا اخبرنا حدثني")
_UPON_FOLLOWS = regex.compile("على |علي ال")  # as it can't follow itself
_JOINED = KINSHIP | {"عبد"}  # may be written in one with the next word
_OFTEN = 10
_RARELY = 0.02
_RARER = 10  # evidence this many times rarer than the word itself is taken for a slip
_LONG = 5  # letters; a word as long as this is seldom another's look-alike


class Occurrence(NamedTuple):
    start: int
    end: int
    named: Named  # the type and the name that were looked for


class _Wanted(NamedTuple):
    named: Named
    words: tuple[str, ...]


@lru_cache(maxsize=1 << 17)
def _written(token: str) -> str:
    """Its letters. Unlike a key, they keep ى, ة and hamza."""
    return undiacritised(token).translate(KEYBOARD_LETTERS).lower()


def _ways_to_write(label: str, name: str) -> Iterator[tuple[str, ...]]:
    """As given, with عبد الله in one word or two, and in the other cases."""
    words = [_written(token) for token in tokenize(name) if word_key(token)]
    spaced = " ".join(words)
    forms = [spaced, regex.sub(r"\b(عبد|[أا]بو)(?=ال..)", r"\1 ", spaced)]
    forms += [f"{a}{b}".join(spaced.split(f"{a} {b}")) for a, b in pairwise(words) if normalise(a) in _JOINED]
    if words and meaning_of(label) == GROUP:
        forms.append(
            regex.sub("ين$", "ون", spaced) if spaced.endswith("ين") else regex.sub("ون$", "ين", spaced)
        )
    if words and (accusative := _accusative(words[0])):
        forms.append(" ".join([accusative, *words[1:]]))
    return (tuple(form.split()) for form in dict.fromkeys(forms) if form)


def _accusative(word: str) -> str | None:
    if word == "عمرو":
        return "عمرا"
    has_none = word == "عمر" or word.startswith("ال") or normalise(word) in _JOINED
    return None if has_none or not regex.fullmatch(r"\p{Arabic}{2,}[^اىةء]", word) else word + "ا"


class NameFinder:
    """Reads one book's passages, whose habits of spelling decide what may pass for a name."""

    def __init__(self, names: Iterable[Named], clitics: Clitics, book: Iterable[Passage]) -> None:
        names = list(names)
        self._clitics = clitics.knowing(name for _, name in names)
        self._by_opening: dict[tuple[str, ...], list[_Wanted]] = defaultdict(list)  # by its first two keys
        for named in names:
            for words in _ways_to_write(*named):
                self._by_opening[tuple(map(word_key, words[:2]))].append(_Wanted(named=named, words=words))
        self._first_keys = {opening[0] for opening in self._by_opening}
        self._bases: dict[str, list[tuple[str, str]]] = {}  # by a token's letters
        self._counts = Counter[str]()
        self._in_names = Counter[str]()
        self._ali_before_article = 0  # outside the model's names, where it is mostly the preposition
        for passage in book:
            self._read(passage)

    def _read(self, passage: Passage) -> None:
        words = _written_words(passage.prose)
        self._counts.update(words)
        self._ali_before_article += _count_ali_before_article(words)
        for entity in passage.entities:
            own = _written_words(entity.text)
            self._in_names.update(own)
            following = _written_words(passage.prose[entity.end : entity.end + 20])[:1]
            self._ali_before_article -= _count_ali_before_article(own + following)

    def find(self, passage: Passage) -> Iterator[Occurrence]:
        """In order, and the longest where several begin together."""
        tokens, edges = passage.tokens()
        start = 0
        while start < len(tokens):
            longest = max(self._matches(tokens, start), key=lambda one: len(one.words), default=None)
            end = start + (len(longest.words) if longest else 1)
            if longest:
                yield Occurrence(start=edges[2 * start], end=edges[2 * end - 1], named=longest.named)
            start = end

    def _matches(self, tokens: Sequence[str], start: int) -> Iterator[_Wanted]:
        for prefix, base in self._possible_bases(_written(tokens[start])):
            opening = word_key(base), *map(word_key, tokens[start + 1 : start + 2])
            for wanted in (*self._by_opening.get(opening, ()), *self._by_opening.get(opening[:1], ())):
                words = [base, *map(_written, tokens[start + 1 : start + len(wanted.words)])]
                if list(map(word_key, words)) != list(map(word_key, wanted.words)):
                    continue
                if len(words) > 1:
                    is_match = self._is_phrase(wanted, words, tokens, start)
                else:
                    is_match = self._is_word(wanted, prefix, base, tokens, start)
                if is_match:
                    yield wanted

    def _possible_bases(self, word: str) -> list[tuple[str, str]]:
        """The word, and the word without clitics, where a name may open so."""
        if word not in self._bases:
            found = [("", word), *readings(word)]
            self._bases[word] = [
                (prefix, base) for prefix, base in found if word_key(base) in self._first_keys
            ]
        return self._bases[word]

    def _is_phrase(self, wanted: _Wanted, words: Sequence[str], tokens: Sequence[str], start: int) -> bool:
        """The other words bear out a variant spelling, except in أبى على and على الرضا."""
        if len(words) > 2:
            return True
        if word_key(words[1]) == _UPON:
            return self._is_ali(tokens, start + 1) or (words[0] == "أبي" and words[1] == _UPON)
        return word_key(words[0]) != _UPON or self._is_ali(tokens, start)

    def _is_word(self, wanted: _Wanted, prefix: str, base: str, tokens: Sequence[str], start: int) -> bool:
        label, name = wanted.named
        if prefix and not self._is_prefix(label, prefix, base, tokens[start]):
            return False
        if word_key(base) == _UPON:
            return self._is_ali(tokens, start) or (prefix.endswith("ب") and base == _UPON)
        is_accusative = base.endswith("ا") and not word_key(name).endswith("ا")
        if is_accusative and self._is_own_word(base):  # as دارا is beside دار
            return False
        return base == wanted.words[0] or self._is_variant(base, wanted.words[0])

    def _is_prefix(self, label: str, prefix: str, base: str, token: str) -> bool:
        if self._clitics.split(label, token)[0] == len(prefix):
            return True
        shortest = 4 if prefix in RARE_PREFIXES else 3
        return len(base) >= shortest and not self._is_own_word(token) and not takes_own_ba(prefix, base)

    def _is_own_word(self, word: str) -> bool:
        """Whether the text uses it where it can have no clitic and no accusative ending."""
        usage, normal = self._clitics.usage, normalise(word)
        return _RARER * usage.as_whole(normal) > usage.count(normal)

    def _is_variant(self, word: str, name: str) -> bool:
        """Whether a word with the name's key but other letters is another spelling of it."""
        if _without_hamza(word) in _ORDINARY:
            return False
        if 2 * self._in_names[word] > self._counts[word]:
            return True
        differing = {pair for pair in zip(word, name, strict=False) if pair[0] != pair[1]}
        if len(word) != len(name):  # such as إسحق
            return True
        if any("ا" not in pair and set(pair) <= set("أإآ") for pair in differing):  # أمر and آمر
            return False
        if ("ه", "ة") in differing:  # the pronoun, unless the book writes every ة so
            return not self._counts[name] and not self._keeps_ta_marbuta()
        if ("ة", "ه") in differing:  # the user's keyboard
            return True
        if ("ي", "ى") in differing or ("ى", "ي") in differing:
            return len(word) >= _LONG or not self._counts[name] or self._confuses_ya()
        return True

    def _keeps_ta_marbuta(self) -> bool:
        return self._counts["سنة"] + self._counts["مدينة"] >= self._counts["سنه"] + self._counts["مدينه"]

    def _confuses_ya(self) -> bool:
        return self._writes_upon_as_ali() or self._counts["فى"] > _RARELY * self._counts["في"]

    def _writes_upon_as_ali(self) -> bool:
        miswritten = self._ali_before_article + sum(self._counts[word] for word in _MISWRITTEN)
        return miswritten > _RARELY * sum(self._counts[word] for word in _WRITTEN_AS_UPON)

    def _is_ali(self, tokens: Sequence[str], position: int) -> bool:
        """Whether علي or على is the name. Where the spelling can't tell, the words around it must."""
        token = tokens[position]
        if _SAID_AS_UPON.search(token):
            return False
        before = _written(tokens[position - 1]) if position else ""
        after = " ".join(map(_written, tokens[position + 1 : position + 3]))
        if before in _BEFORE_ALI or _AFTER_ALI.match(after):
            return True
        if not undiacritised(token).endswith("ي"):
            return False
        if (before in _BEFORE_A_SUBJECT and not after.startswith("ال")) or _UPON_FOLLOWS.match(after):
            return True
        # Where the model finds the name, what it leaves is nearly always عليَّ, "upon me".
        return not self._writes_upon_as_ali() and self._in_names[_UPON] < _OFTEN


_LETTERS = regex.compile(r"[\p{L}\p{M}]+")


def _written_words(text: str) -> list[str]:
    return list(map(_written, _LETTERS.findall(text)))


def _count_ali_before_article(words: Sequence[str]) -> int:
    return sum(word == _UPON and after.startswith("ال") for word, after in pairwise(words))


def _without_hamza(word: str) -> str:
    return regex.sub("[أإآ]", "ا", word)
