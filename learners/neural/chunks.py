"""From pointer probabilities to chunks, entities and token confidences.

Tokens are counted through a whole batch, and a chunk is its first token and the one after its last. A table
of pointers has a row a token: column 0 is the sentinel, and column k the chunk of k words that opens there.
"""

from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from dem.learners import tagset

Chunk = tuple[int, int]
_NEGLIGIBLE = 0.01


def follow(pointers: NDArray) -> list[Chunk]:
    """Take each word's likeliest pointer, and go on from the word after a chunk."""
    lengths = pointers.argmax(axis=1)
    chunks: list[Chunk] = []
    for start in np.flatnonzero(lengths).tolist():
        if not chunks or start >= chunks[-1][1]:
            chunks.append((start, start + int(lengths[start])))
    return chunks


def turned(chunks: Iterable[Chunk], tokens: int) -> list[Chunk]:
    """The same chunks, counted from the other end."""
    return [(tokens - end, tokens - start) for start, end in chunks]


def generate(strategy: str, right: Iterable[Chunk], left: Iterable[Chunk]) -> list[Chunk]:
    """The candidates of a strategy. CG differs from Naive in the right decoder's state, not here."""
    chunks = set(right)
    if strategy == "sg":
        covered = {token for chunk in chunks for token in range(*chunk)}
        chunks |= {chunk for chunk in left if not covered.isdisjoint(range(*chunk))}
    return sorted(chunks)


def chances(pointers: NDArray, offsets: NDArray) -> NDArray:
    """Like `pointers`, but times the probability that the decoder stops at the word and doesn't skip it."""
    lengths, longest = np.diff(offsets), pointers.shape[1] - 1
    mask = np.arange(lengths.max()) < lengths[:, None]
    table = np.zeros((*mask.shape, longest + 1))
    table[mask] = pointers
    reached = np.zeros((len(mask), mask.shape[1] + longest))
    reached[:, 0] = 1
    for position in range(mask.shape[1]):
        table[:, position] *= reached[:, position, None]
        reached[:, position + 1] += table[:, position, 0]
        reached[:, position + 1 : position + 1 + longest] += table[:, position, 1:]
    return table[mask]


def plausible(table: NDArray) -> dict[Chunk, float]:
    """The chunks in a table of `chances` that are worth classifying."""
    starts, lengths = np.nonzero(table[:, 1:] > _NEGLIGIBLE)
    chunks = zip(starts.tolist(), (starts + lengths + 1).tolist(), strict=True)
    return dict(zip(chunks, table[starts, lengths + 1].tolist(), strict=True))


def confidences(weights: Mapping[Chunk, NDArray], tokens: int, types: int) -> NDArray:
    """Tokens × IOB2 tags, from each chunk's probability of being an entity of each type. O has the rest."""
    table = np.zeros((tokens, tagset.tag_count(types)))
    for (start, end), weight in weights.items():
        table[start, tagset.BEGINS] += weight
        table[start + 1 : end, tagset.INSIDES] += weight
    table[:, 0] = np.maximum(1 - table.sum(axis=1), 0)
    return table


def tags(entities: Mapping[Chunk, NDArray], tokens: int) -> NDArray:
    """IOB2 tag ids, from the entities' weights by type. Of two that overlap, the likelier stays."""
    ids = np.zeros(tokens, dtype=int)
    for (start, end), weight in sorted(entities.items(), key=lambda entity: -entity[1].max()):
        if not ids[start:end].any():
            ids[start:end] = tagset.inside_tag(weight.argmax() + 1)
            ids[start] -= 1
    return ids
