"""Word vectors in GloVe's, word2vec's or fastText's text format, and the forms a word is looked up by."""

import re
from collections.abc import Collection, Iterator
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from dem.corpora.arabic.spelling import normalise, split_clitics, undiacritised
from dem.corpora.errors import DemError

_FORMAT = "Word vectors are an unpacked text file with a word and its numbers on each line."


def forms(word: str) -> Iterator[str]:
    """From the word itself to ever plainer forms of it."""
    yield word
    yield (plain := undiacritised(word).lstrip("#@"))
    yield plain.lower()
    yield plain.capitalize()
    yield (normal := normalise(plain))
    yield split_clitics(normal)[1]


def read_vectors(path: Path, first: int, wanted: Collection[str] = ()) -> tuple[list[str], NDArray]:
    """The file's `first` words, which are its most frequent, and those of the others that are `wanted`."""
    vectors: dict[str, NDArray] = {}
    width = 0
    for number, line in _lines(path):
        width = width or len(line.split()) - 1
        if len(vectors) >= first:
            if not wanted:
                break
            if line.split(None, 1)[0].decode(errors="replace") not in wanted:
                continue
        word, *numbers = line.rsplit(None, width)  # a few of GloVe's words hold spaces
        if re.search(rb"\s-?\d[\d.e+-]*$", word):
            numbers.append(b"0")  # too many numbers, not such a word
        if not line[:1].isspace() or len(numbers) == width:  # else the word itself is a space
            vectors.setdefault(word.decode(errors="replace"), _vector(numbers, width, path, number))
    if not vectors:
        raise DemError(f"{path} holds no vectors. {_FORMAT}")
    return list(vectors), np.stack(list(vectors.values()))


def _lines(path: Path) -> Iterator[tuple[int, bytes]]:
    if not path.is_file():
        raise DemError(f"There is no file of word vectors {path}.")
    with path.open("rb") as file:
        opening = file.readline().removeprefix(b"\xef\xbb\xbf")
        is_header = [field.isdigit() for field in opening.split()] == [True, True]
        lines = enumerate(chain([b"" if is_header else opening], file), 1)
        yield from ((number, line) for number, line in lines if line.strip())


def _vector(numbers: list[bytes], width: int, path: Path, line: int) -> NDArray:
    try:
        vector = np.array(numbers, dtype=np.float32)
    except ValueError:
        raise DemError(f"{path}, line {line}: this is not a word followed by numbers. {_FORMAT}") from None
    if not width or len(vector) != width or not np.isfinite(vector).all():
        raise DemError(f"{path}, line {line}: a word and {width or 'some'} numbers were expected. {_FORMAT}")
    return vector


def unit_length(table: NDArray) -> NDArray:
    return table / np.maximum(np.linalg.norm(table, axis=1, keepdims=True), 1e-12)
