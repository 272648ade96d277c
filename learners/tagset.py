"""Tags as small integers: 0 is O, and type k has 2k+1 for B- and 2k+2 for I-."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dem.corpora.model import OUTSIDE, Corpus, Sentence
from dem.corpora.schemes import split_tag

BEGINS, INSIDES = slice(1, None, 2), slice(2, None, 2)  # the columns of each type's B- and I-
CLASS_COLUMNS = slice(0, None, 2)  # O and each I-, which stand for the classes under IO


def tag_count(types: int) -> int:
    return 2 * types + 1


def begin_tag(classes: Any) -> Any:
    """The B- of a class other than O, or of each in an array."""
    return 2 * classes - 1


def inside_tag(classes: Any) -> Any:
    """The I- of a class, or of each in an array. O stays O."""
    return 2 * classes


def is_begin(tags: NDArray) -> NDArray:
    return tags & 1 == 1


def is_inside(tags: NDArray) -> NDArray:
    return (tags > 0) & (tags & 1 == 0)


def tag_names(types: Iterable[str], io: bool = False) -> tuple[str, ...]:
    """O, then B- and I- of each type; I- alone for IO."""
    return (OUTSIDE, *(f"{prefix}-{label}" for label in types for prefix in ("I" if io else "BI")))


def tag_ids(labels: Iterable[str], types: Sequence[str]) -> NDArray:
    """The id of each tag, in any scheme. A bare type name counts as I-."""
    parts = map(split_tag, labels)
    return np.array([2 * types.index(t) + (1 if p in ("B", "S") else 2) if t else 0 for p, t in parts], int)


def offsets_of(sentences: Iterable[Sentence]) -> NDArray:
    return np.array([0, *accumulate([len(sentence.tokens) for sentence in sentences])], dtype=np.int64)


def encode(sentences: Sequence[Sentence], types: Sequence[str]) -> NDArray:
    """The tag id of each token."""
    offsets = offsets_of(sentences)
    begin = {label: 2 * index + 1 for index, label in enumerate(types)}
    tags = np.zeros(offsets[-1], dtype=np.int16)
    for offset, sentence in zip(offsets[:-1].tolist(), sentences, strict=True):
        for start, end, label in sentence.spans:
            tags[offset + start] = begin[label]
            tags[offset + start + 1 : offset + end] = begin[label] + 1
    return tags


def classes_of(tags: NDArray) -> NDArray:
    """0 for O, and k+1 for type k."""
    return (tags + 1) >> 1


def targets(corpus: Corpus) -> tuple[list[str], NDArray]:
    """The labels that a learner has to tell apart in this corpus, and the index of each token's."""
    tags = encode(corpus.sentences, corpus.types)
    return list(tag_names(corpus.types, corpus.io)), classes_of(tags) if corpus.io else tags


def repaired(tags: NDArray, offsets: NDArray) -> NDArray:
    """Valid IOB2 by conlleval's rule: an I- that continues nothing becomes B-."""
    classes = classes_of(tags)
    continues = np.zeros(len(tags) + 1, dtype=bool)
    continues[1:-1] = classes[1:] == classes[:-1]
    continues[offsets] = False
    return np.where(continues[:-1] | (tags == 0), tags, begin_tag(classes)).astype(np.int16)


def without_orphans(tags: NDArray, offsets: NDArray) -> NDArray:
    """Valid IOB2 by the strict rule: an entity that doesn't open with B- is dropped."""
    opens = is_begin(repaired(tags, offsets))
    well_opened = np.append(False, is_begin(tags[opens]))
    return tags * well_opened[np.cumsum(opens)]


@lru_cache(maxsize=16)
def constraints(labels: tuple[str, ...]) -> tuple[NDArray, NDArray]:
    """Log weights, 0 or -inf, of the transitions (from × to) and the opening labels that IOB2 allows."""
    parts = [split_tag(label) for label in labels]
    needs_opener = np.array([prefix == "I" and ("B", label) in parts for prefix, label in parts])
    same_type = np.array([[first == second for _, second in parts] for _, first in parts])
    return np.where(needs_opener & ~same_type, -np.inf, 0.0), np.where(needs_opener, -np.inf, 0.0)
