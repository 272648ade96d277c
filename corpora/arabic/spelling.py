"""Normal forms of words, for features and for grouping spellings. The text itself is never changed."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import regex

_UNSPOKEN = regex.compile(r"[\p{Mn}\p{Cf}\u0640\u06e5\u06e6]")  # marks, direction controls, tatweel
_ALREADY_PLAIN = re.compile("[\u0621-\u063a\u0641-\u064a -~]*")
_ARABIC_LETTER = regex.compile(r"[\p{Arabic}&&\p{L}]", regex.V1)
# Letters of the Quran's spelling and of Persian and Urdu keyboards, and the Arabic ones that they stand for.
KEYBOARD_LETTERS = str.maketrans("ٱٲٳیےکڪہھەۃ", "اأإييككهههة")
_SPELLINGS = str.maketrans("أإآىة", "ااايه")
_NORMAL_LETTERS = _SPELLINGS | {key: _SPELLINGS.get(own, own) for key, own in KEYBOARD_LETTERS.items()}
_ADDED_LETTERS = frozenset("پچژگڭٹڈڑںېۆۇێڕڵټډړښ")
_FEW_FOREIGN = 0.02  # of the words; in Persian it is about a tenth
_PROCLITICS = re.compile(r"[وف]?(?:[بك]?ال|لل)(?=..)|[وف]?[بلك](?=...)|[وف](?=..)")
_ANY_PREFIX = re.compile(r"[وف]?(?:[بك]?ال|لل)(?=...)|[وف]?[بل]?(?=...)")


def is_arabic(text: str) -> bool:
    return _ARABIC_LETTER.search(text) is not None


def is_arabic_language(words: Sequence[str]) -> bool:
    """Whether most are in Arabic letters, and hardly any has one that Persian, Urdu or Turkish adds."""
    arabic = list(filter(is_arabic, words))
    foreign = sum(not _ADDED_LETTERS.isdisjoint(word) for word in arabic)
    return 2 * len(arabic) > len(words) and foreign < _FEW_FOREIGN * len(arabic)


def undiacritised(word: str) -> str:
    if _ALREADY_PLAIN.fullmatch(word):
        return word
    # Composing first keeps the hamza on its letter.
    return _UNSPOKEN.sub("", unicodedata.normalize("NFKC", word))


@lru_cache(maxsize=1 << 17)
def normalise(word: str) -> str:
    """Lower case, no diacritics, and one spelling of alif, ya and ta marbuta. May be empty."""
    return undiacritised(word).translate(_NORMAL_LETTERS).lower()


def split_clitics(normal: str) -> tuple[str, str]:
    """What may be a conjunction, preposition and article at the front of a normal form, and the rest."""
    found = _PROCLITICS.match(normal)
    cut = found.end() if found else 0
    return normal[:cut], normal[cut:]


def rough_stem(normal: str) -> str:
    """Without all that may be a clitic or the article, so that مكة and وبمكة are alike. It may be no word."""
    found = _ANY_PREFIX.match(normal)
    return normal[found.end() :] if found else normal


def possible_bases(word: str) -> list[str]:
    """The undiacritised word, then what it could be without a conjunction, preposition or case ending."""
    bases = [word]
    if word.startswith(("و", "ف")):
        bases.append(word[1:])
    bases += [base[1:] for base in bases if base.startswith(("ب", "ل", "ك"))]
    bases += ["ا" + base for base in bases[1:] if base.startswith("ل") and "ل" + base in word]
    bases += [base[:-1] for base in bases if base.endswith("ا")]
    return [word, *(base for base in bases[1:] if len(base) >= 3)]
