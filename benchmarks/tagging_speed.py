"""`dem tag` beside spaCy's CPU NER, trained on the same corpus, on one core. Needs `pip install spacy`.

python -m benchmarks.tagging_speed MODEL BOOKS

`dem tag` is timed as a whole process, with loading, mARkdown and output. spaCy is timed only while it
tags paragraphs that are already free of markup.
"""

import argparse
import random
import time
from pathlib import Path

import spacy
from spacy.tokens import Doc, Span
from spacy.training import Example
from threadpoolctl import threadpool_limits

import dem
from benchmarks.timing import DEM, ONE_THREAD, cost_of
from dem.tagging.sources import find_sources


def trained_spacy(corpus: dem.Corpus) -> spacy.Language:
    """One epoch on 3,000 sentences: more would change its accuracy, but hardly its speed."""
    nlp = spacy.blank("ar")
    nlp.add_pipe("ner")
    examples = []
    for sentence in corpus:
        gold = Doc(nlp.vocab, list(sentence.tokens))
        gold.ents = [Span(gold, *span) for span in sentence.spans]
        examples.append(Example(Doc(nlp.vocab, list(sentence.tokens)), gold))
    nlp.initialize(lambda: examples)
    random.Random(0).shuffle(examples)
    for batch in spacy.util.minibatch(examples, 16):
        nlp.update(batch)
    return nlp


def prose_of(model: Path, books: Path) -> list[str]:
    loaded = dem.load(model)
    passages = (p for source in find_sources([str(books)], None, "utf-8") for p in source.passages(loaded))
    return [text for passage in passages if (text := " ".join(passage.prose.split()))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("books", type=Path)
    given = parser.parse_args()
    paragraphs = prose_of(given.model, given.books)
    words = sum(len(text.split()) for text in paragraphs)
    with threadpool_limits(1):
        corpus = dem.load_corpus(dem.load(given.model).info["data"]["train"][0]["name"], "train")
        nlp = trained_spacy(corpus.with_sentences(corpus.sentences[:: 1 + len(corpus) // 3000]))
        start = time.process_time()
        names = sum(len(doc.ents) for doc in nlp.pipe(paragraphs, batch_size=64))
        theirs = time.process_time() - start
    cost = cost_of([*DEM, "tag", given.model, given.books, "--jobs", 1], **ONE_THREAD)
    ours = cost.cpu_seconds
    print(f"{words:,} words; spaCy found {names:,} names; dem took up to {cost.peak_megabytes:,.0f} MB")
    print(f"words a CPU second: dem {words / ours:,.0f}, spaCy {words / theirs:,.0f}: {theirs / ours:.1f}×")


if __name__ == "__main__":
    main()
