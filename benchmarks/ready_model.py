"""A model on real books: whole-name scores, how far its confidences hold, and its recall on `tafsir`.

python -m benchmarks.ready_model [MODEL [SPLIT...]]

Each book of those splits of `chronicles` is tagged whole, and scored on its labelled passages.
By default they are the three test splits, and `tafsir` follows.
"""

import sys
from collections import Counter

import numpy as np

import dem
from dem.corpora import chronicles, store
from dem.corpora.catalogue import CATALOGUE
from dem.learners.scores import ratios, tally


def on_books(model: dem.Model, split: str) -> None:
    books = store.fetch(CATALOGUE["chronicles"], split)
    counts = {label: np.zeros((len(books), 3)) for label in model.types}  # correct, predicted, gold
    confidences, right = [], []
    for number, book in enumerate(books):
        names = model.tag(book.read_bytes().decode())
        for excerpt in chronicles.excerpts([book], split):
            base = excerpt.offset
            gold = {(base + name.start, base + name.end, name.label) for name in excerpt.entities}
            for *_, label in gold:
                counts[label][number, 2] += 1
            for name in (name for name in names if base <= name.start < base + len(excerpt.text)):
                right.append(name[:3] in gold)
                confidences.append(name.confidence)
                counts[name.label][number, :2] += right[-1], 1
    drawn = np.random.default_rng(0).integers(len(books), size=(10_000, len(books)))
    for label, own in {"all": sum(counts.values()), **counts}.items():
        precision, recall, f1 = (100 * value for value in ratios(own.sum(axis=0)))
        low, high = 100 * np.quantile(ratios(own[drawn].sum(axis=1))[2], [0.025, 0.975])
        figures = f"P {precision:.1f} R {recall:.1f} F1 {f1:.1f} ({low:.1f} to {high:.1f})"
        print(f"{label}: {own[:, 2].sum():.0f} names, {figures}")
    print("by book:", *np.sort(100 * ratios(sum(counts.values()))[2]).round(1))
    calibration(np.array(confidences), np.array(right))


def calibration(confidences: np.ndarray, right: np.ndarray) -> None:
    for low, high in ((0, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 1)):
        chosen = (confidences > low) & (confidences <= high)
        mean, share = confidences[chosen].mean(), right[chosen].mean()
        print(f"{low} to {high}: {chosen.sum():,} names, mean confidence {mean:.3f}, right {share:.3f}")
    tenths = np.minimum((10 * confidences).astype(int), 9)
    error = np.abs(np.bincount(tenths, confidences - right)).sum() / len(right)
    print(f"expected calibration error: {error:.3f}")


def on_tafsir(model: dem.Model) -> None:
    corpus = dem.load_corpus("tafsir", "test")
    gold, found = dem.Prediction.from_spans(corpus.sentences), model.predict(corpus.sentences)
    touched = Counter(
        span.label
        for sentence, spans in zip(corpus, found.spans(), strict=True)
        for span in sentence.spans
        if any(one.label == span.label and one.start < span.end and span.start < one.end for one in spans)
    )
    for label, figures in tally(gold, found, "span").summary()["types"].items():
        overlap = touched[label] / figures["gold"]
        print(f"tafsir {label}: {figures['gold']}, recall {figures['recall']:.1%}, by overlap {overlap:.1%}")


if __name__ == "__main__":
    opened = dem.load(sys.argv[1] if sys.argv[1:] else "arabic")
    for name in sys.argv[2:] or ("test", "late-test", "adab-test"):
        print(f"chronicles:{name}")
        on_books(opened, name)
    if not sys.argv[2:]:
        on_tafsir(opened)
