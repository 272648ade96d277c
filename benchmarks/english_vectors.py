"""Write spaCy's English vectors in GloVe's text format, for the words of wnut17 and jnlpba.

    python -m benchmarks.english_vectors vectors.txt en_core_web_lg-3.8.0/vocab en_core_web_lg-3.5.0/vocab

Needs spaCy. Several sets are centred, scaled to one length and put side by side. No label is read, and
leaving out the words that no corpus has only makes the file quick to load.
"""

import sys
from pathlib import Path

import numpy as np
from spacy.vocab import Vocab

from dem.corpora.loading import load_corpus
from dem.learners.neural.vectors import forms, unit_length


def vectors_in(folder: str, words: list[str]) -> dict[str, np.ndarray]:
    vocabulary = Vocab().from_disk(folder)
    known = [word for word in words if vocabulary.has_vector(word)]
    table = np.array([vocabulary.get_vector(word) for word in known])
    return dict(zip(known, unit_length(table - table.mean(axis=0)), strict=True))


def vector_of(word: str, vectors: dict[str, np.ndarray]) -> np.ndarray:
    found = (vectors[form] for form in (word, word.lower(), word.capitalize()) if form in vectors)
    return next(found, np.zeros_like(next(iter(vectors.values()))))


def main() -> None:
    output, *folders = sys.argv[1:]
    tokens = {token for name in ("wnut17", "jnlpba") for one in load_corpus(name) for token in one.tokens}
    wanted = sorted({form for token in tokens for form in forms(token) if form})
    sets = [vectors_in(folder, wanted) for folder in folders]
    words = sorted({word for vectors in sets for word in vectors})
    with Path(output).open("w", encoding="utf-8") as file:
        for word in words:
            joined = np.concatenate([vector_of(word, vectors) for vectors in sets])
            print(word, *(f"{value:.4g}" for value in joined.tolist()), file=file)
    print(f"{len(words):,} words")


if __name__ == "__main__":
    main()
