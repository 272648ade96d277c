"""The features that the classic learners share, computed once a distinct word."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray
from scipy import sparse

from dem.corpora.arabic.spelling import normalise, possible_bases, rough_stem, split_clitics, undiacritised
from dem.corpora.arabic.wordclass import word_class
from dem.corpora.errors import DemError
from dem.corpora.model import Sentence


class WordFeatures(NamedTuple):
    word: str
    normal: str
    stem: str
    clitics: str
    prefix1: str
    prefix2: str
    prefix3: str
    suffix1: str
    suffix2: str
    suffix3: str
    length: str
    shape: str  # case, digits and punctuation
    pos: str
    bases: list[str]  # a feature space takes the one that was commonest as a word in training


_SPELLED = WordFeatures._fields[:-1]
_NEAR = ("word", "stem", "bases", "prefix2", "suffix2", "shape", "pos")
_FAR = ("word", "pos")
# Each column of the feature table: a neighbour's distance, and which of its features.
COLUMNS = [
    (distance, WordFeatures._fields.index(name))
    for distance, names in ((0, WordFeatures._fields), (-1, _NEAR), (1, _NEAR), (-2, _FAR), (2, _FAR))
    for name in names
]
_REACH = 2
_REMEMBERED = 1 << 17  # words
_UNKNOWN, _EDGE, _FIRST_KNOWN = 0, 1, 2
_SHAPE = regex.compile(r"(\p{Lu}+)|(\p{Ll}+)|(\p{L}+)|(\p{N}+)")

Text = tuple[
    tuple[tuple[str, ...], tuple[str, ...] | None], ...
]  # each sentence's tokens and parts of speech


@lru_cache(maxsize=_REMEMBERED)
def word_features(word: str, pos: str | None = None) -> WordFeatures:
    cased = undiacritised(word)
    plain = cased.lower()
    normal = normalise(word)
    clitics, stem = split_clitics(normal)
    shape = _SHAPE.sub(lambda run: " Xxa0"[run.lastindex or 0], cased)[:5]
    return WordFeatures(
        plain, normal, stem, clitics,
        plain[:1], plain[:2], plain[:3], plain[-1:], plain[-2:], plain[-3:],
        str(min(len(plain), 12)), shape, word_class(word) if pos is None else pos, possible_bases(plain),
    )  # fmt: skip


def text_of(sentences: Sequence[Sentence], corpus_pos: bool = False) -> Text:
    if corpus_pos and any(sentence.pos is None and sentence.tokens for sentence in sentences):
        raise DemError(
            "This model was trained with its corpus's parts of speech, and this text has none. "
            "`dem train` makes a model that needs none."
        )
    return tuple((sentence.tokens, sentence.pos if corpus_pos else None) for sentence in sentences)


@lru_cache(maxsize=2)
def distinct_words(text: Text) -> tuple[list[WordFeatures], NDArray]:
    """The features of each distinct word, and which of them each token is."""
    tagged = any(pos for _, pos in text)
    tokens: list[Any] = list(
        chain.from_iterable(zip(words, pos or (), strict=True) if tagged else words for words, pos in text)
    )
    index = {word: number for number, word in enumerate(dict.fromkeys(tokens))}
    features = [word_features(*word) if tagged else word_features(word) for word in index]
    return features, np.fromiter(map(index.__getitem__, tokens), np.int32, len(tokens))


def word_numbers(sentences: Sequence[Sentence]) -> tuple[NDArray, NDArray]:
    """For each token, a number that it shares with its other cases and diacritics; and one for its stem."""
    words, word_of_token = distinct_words(text_of(sentences))

    def numbered(forms: list[str]) -> NDArray:
        numbers: dict[str, int] = {}
        return np.array([numbers.setdefault(form, len(numbers)) for form in forms], np.int32)[word_of_token]

    return numbered([word.word for word in words]), numbered([rough_stem(word.normal) for word in words])


@dataclass(frozen=True)
class FeatureSpace:
    """The values of each word feature that training saw. Equal spaces share their last table."""

    values: tuple[tuple[str, ...], ...]
    corpus_pos: bool

    @classmethod
    def of(cls, sentences: Sequence[Sentence]) -> "FeatureSpace":
        corpus_pos = all(sentence.pos is not None for sentence in sentences)
        words, word_of_token = distinct_words(text_of(sentences, corpus_pos))
        commonest_first = [words[i] for i in np.argsort(-np.bincount(word_of_token), kind="stable")]
        *spelled, _ = zip(*commonest_first, strict=True)
        return cls(tuple(tuple(dict.fromkeys(values)) for values in spelled), corpus_pos)

    def __hash__(self) -> int:
        return hash(tuple(map(len, self.values)))  # hashing every value would take longer than tagging a line

    @cached_property
    def _rows(self) -> dict[tuple[str, ...], tuple[int, ...]]:
        return {}

    def row(self, word: WordFeatures) -> tuple[int, ...]:
        """The number of each of its features' values."""
        key = word.word, word.normal, word.shape, word.pos  # the others follow from these
        if (row := self._rows.get(key)) is None:
            if len(self._rows) >= _REMEMBERED:
                self._rows.clear()
            base = min(filter(None, map(self._ids[0].get, word.bases)), default=_UNKNOWN)
            known = (ids.get(value, _UNKNOWN) for ids, value in zip(self._ids, word[:-1], strict=True))
            row = self._rows[key] = (*known, base)
        return row

    @cached_property
    def _ids(self) -> list[dict[str, int]]:
        return [{value: i for i, value in enumerate(values, _FIRST_KNOWN)} for values in self.values]

    @cached_property
    def _column_starts(self) -> NDArray:
        sizes = [*map(len, self.values), len(self.values[0])]  # bases are words
        return np.cumsum([0, *(_FIRST_KNOWN + sizes[feature] for _, feature in COLUMNS)])

    def column_of(self, features: NDArray) -> NDArray:
        return np.searchsorted(self._column_starts, features, side="right") - 1

    @property
    def size(self) -> int:
        return int(self._column_starts[-1])

    def table(self, sentences: Sequence[Sentence]) -> NDArray:
        """Tokens × COLUMNS: the number of the one feature that the token has in each column."""
        return _table(self, text_of(sentences, self.corpus_pos))

    def matrix(self, sentences: Sequence[Sentence]) -> sparse.csr_matrix:
        """Tokens × features."""
        table = self.table(sentences)
        rows = np.arange(0, table.size + 1, len(COLUMNS), dtype=np.int32)
        return sparse.csr_matrix(
            (np.ones(table.size, np.float32), table.ravel(), rows), (len(table), self.size)
        )

    def state(self) -> dict[str, Any]:
        return {"values": dict(zip(_SPELLED, self.values, strict=True)), "corpus_pos": self.corpus_pos}

    @classmethod
    def restore(cls, state: Mapping[str, Any]) -> "FeatureSpace":
        return cls(tuple(tuple(state["values"][name]) for name in _SPELLED), state["corpus_pos"])


@lru_cache(maxsize=2)
def _table(space: FeatureSpace, text: Text) -> NDArray:
    words, word_of_token = distinct_words(text)
    rows = chain(chain.from_iterable(map(space.row, words)), [_EDGE] * len(WordFeatures._fields))
    ids = np.fromiter(rows, np.int32).reshape(len(words) + 1, -1).T.copy()
    lengths = [len(tokens) for tokens, _ in text]
    place = np.arange(len(word_of_token)) + _REACH * np.repeat(np.arange(1, len(text) + 1), lengths)
    padded = np.full(len(place) + _REACH * (len(text) + 1), len(words), dtype=np.int32)
    padded[place] = word_of_token
    word_at = {distance: padded[place + distance] for distance in range(-_REACH, _REACH + 1)}
    columns = [ids[feature][word_at[distance]] for distance, feature in COLUMNS]
    return np.column_stack(columns) + space._column_starts[:-1].astype(np.int32)
