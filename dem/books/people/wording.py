"""How alike two biographies are in their words. A later dictionary often copies an earlier one."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from math import log, sqrt

from dem.books.biographies.biography import Biography
from dem.books.book import Book
from dem.corpora.arabic.spelling import normalise

_READ = 2000  # characters of a biography
_WORDS = re.compile(r"[\w\u064b-\u065f]{3,}")


class Wording:
    def __init__(self, books: Sequence[Book]) -> None:
        dictionaries = [book for book in books if book.biographies]
        self._words = dict(pair for book in dictionaries for pair in _words_of(book))
        holding = Counter(word for words in self._words.values() for word in words)
        self._weights = {word: log((1 + len(self._words)) / count) ** 2 for word, count in holding.items()}
        self._sizes = {key: sum(map(self._weights.__getitem__, words)) for key, words in self._words.items()}

    def likeness(self, first: Biography, second: Biography) -> float:
        """The cosine of their sets of words, in which a rare word counts for more."""
        own, other = (first.source, first.start), (second.source, second.start)
        shared = sum(map(self._weights.__getitem__, self._words[own] & self._words[other]))
        return round(shared / sqrt(self._sizes[own] * self._sizes[other]), 6) if shared else 0


def _words_of(book: Book) -> Iterator[tuple[tuple[str, int], set[str]]]:
    """Without the subject's name, which is weighed apart."""
    text = "".join(passage.prose for passage in book.passages)
    for biography in book.biographies:
        words = set(_WORDS.findall(text, biography.start, min(biography.end, biography.start + _READ)))
        name = set(map(normalise, biography.name.split()))
        yield (biography.source, biography.start), set(map(normalise, words)) - name
