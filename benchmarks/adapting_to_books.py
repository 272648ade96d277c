"""Adapting a model to 2,000 tokens of each development book: the change in span F1 there and on the others.

python -m benchmarks.adapting_to_books [MODEL]
"""

import sys

import numpy as np

import dem
from dem.learners.scores import ratios, tally

TOKENS = 2000


def main() -> None:
    model, corpus = dem.load(sys.argv[1] if sys.argv[1:] else "arabic"), dem.load_corpus("chronicles:dev")
    gold, books = dem.Prediction.from_spans(corpus.sentences), np.array([s.source for s in corpus])

    def counts(model: dem.Model) -> np.ndarray:
        return tally(gold, model.predict(corpus.sentences), "span").by_sentence

    before, changes = counts(model), []
    for book in dict.fromkeys(books):
        own = np.flatnonzero(books == book)
        sample = own[gold.lengths[own].cumsum() <= TOKENS]
        after = counts(dem.adapt(model, corpus.with_sentences(corpus.sentences[index] for index in sample)))
        parts = (own[len(sample) :], books != book)
        changes.append(
            [100 * (ratios(after[p].sum(axis=0))[2] - ratios(before[p].sum(axis=0))[2]) for p in parts]
        )
    for name, column in zip(("its other passages", "the other books"), np.transpose(changes), strict=True):
        print(f"{name}: {column.mean():+.2f} on average, from {column.min():+.1f} to {column.max():+.1f}")


if __name__ == "__main__":
    main()
