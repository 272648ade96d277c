"""Tagging beside spaCy's CPU NER on one core, and then on all cores: books, a sentence, many small files.

python -m benchmarks.tagging_speed BOOKS MODEL... [--long-line]

Needs `pip install spacy`. spaCy is trained on each model's corpus. `dem tag` is timed as a whole process,
with loading, mARkdown and output, and spaCy only while it tags paragraphs that are already free of markup.
The two take turns, and times are medians. Use an idle machine.
"""

import argparse
import random
import statistics
import tempfile
import time
import timeit
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import spacy
from spacy.tokens import Doc, Span
from spacy.training import Example
from threadpoolctl import threadpool_limits

import dem
from benchmarks.timing import DEM, ONE_THREAD, Cost, cost_of, prose_of

ROUNDS = 3
FILES, WORDS_A_FILE = 2000, 60
SENTENCES, WORDS_A_SENTENCE = 300, 8
LONG_LINE = 10_000_000  # words


def trained_spacy(corpus: dem.Corpus) -> spacy.Language:
    """One epoch on 3,000 sentences: more would change its accuracy, but hardly its speed."""
    nlp = spacy.blank("ar")
    nlp.add_pipe("ner")
    examples = []
    for sentence in corpus.sentences[:: 1 + len(corpus) // 3000]:
        gold = Doc(nlp.vocab, list(sentence.tokens))
        gold.ents = [Span(gold, *span) for span in sentence.spans]
        examples.append(Example(Doc(nlp.vocab, list(sentence.tokens)), gold))
    nlp.initialize(lambda: examples)
    random.Random(0).shuffle(examples)
    for batch in spacy.util.minibatch(examples, 16):
        nlp.update(batch)
    return nlp


def tagging(model: str, source: Path) -> Cost:
    return cost_of([*DEM, "tag", model, source, "--jobs", 1], **ONE_THREAD)


def pieces(words: Sequence[str], count: int, size: int) -> list[str]:
    """Spread over all the text."""
    return [" ".join(words[start : start + size]) for start in range(0, len(words), len(words) // count)][
        :count
    ]


def milliseconds(calls: Sequence[Callable], texts: Sequence[str]) -> list[float]:
    """The median CPU time of each. They take turns, on texts that they are given once."""
    times = [
        [timeit.timeit(partial(call, text), timer=time.process_time, number=1) for call in calls]
        for text in texts
    ]
    return [1000 * statistics.median(own) for own in zip(*times, strict=True)]


def many_files(model: str, words: Sequence[str], folder: Path) -> None:
    texts = pieces(words, FILES, WORDS_A_FILE)
    (folder / "many").mkdir()
    for number, text in enumerate(texts):
        (folder / "many" / f"{number}.txt").write_text(text, encoding="utf-8")
    (folder / "one.txt").write_text("\n\n".join(texts), encoding="utf-8")
    many, one = (tagging(model, folder / name).cpu_seconds for name in ("many", "one.txt"))
    print(f"  {FILES:,} files {many:.1f} s, one file {one:.1f} s: {many / one:.1f}× as long")


def long_line(model: str, words: Sequence[str], folder: Path) -> None:
    with (folder / "line.txt").open("w", encoding="utf-8") as line:
        for start in range(0, LONG_LINE, len(words)):
            line.write(" ".join(words[: LONG_LINE - start]) + " ")
    cost = tagging(model, folder / "line.txt")
    print(f"  {LONG_LINE:,} words on one line: {cost.cpu_seconds:.0f} s, {cost.peak_megabytes:.0f} MB")


def books(name: str, nlp: spacy.Language, source: Path, paragraphs: Sequence[str]) -> None:
    """spaCy is so much slower that each round gives it another share of the paragraphs."""
    words = sum(len(text.split()) for text in paragraphs)
    theirs, alone, together = [], [], []
    for number in range(ROUNDS):
        share, start = paragraphs[number::ROUNDS], time.process_time()
        with threadpool_limits(1):
            list(nlp.pipe(share, batch_size=64))
        theirs.append(sum(len(text.split()) for text in share) / (time.process_time() - start))
        alone.append(tagging(name, source))
        together.append(cost_of([*DEM, "tag", name, source]).seconds)
    one_core = Cost(*map(statistics.median, zip(*alone, strict=True)))
    ours, spacys = words / one_core.cpu_seconds, statistics.median(theirs)
    print(f"  {words:,} words; dem took {one_core.peak_megabytes:,.0f} MB")
    print(f"  words a CPU second: dem {ours:,.0f}, spaCy {spacys:,.0f}: {ours / spacys:.1f}×")
    one, every = one_core.seconds, statistics.median(together)
    print(f"  one process {one:.1f} s, with no options {every:.1f} s: {one / every:.2f}×")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("books", type=Path)
    parser.add_argument("models", nargs="+")
    parser.add_argument("--long-line", action="store_true")
    given = parser.parse_args()
    paragraphs = prose_of(given.books)
    words = [word for text in paragraphs for word in text.split()]
    for name in given.models:
        model = dem.load(name)
        with threadpool_limits(1):
            nlp = trained_spacy(dem.load_corpus(model.info["data"]["train"][0]["name"], "train"))
            ours, theirs = milliseconds([model.tag, nlp], pieces(words, SENTENCES, WORDS_A_SENTENCE))
            print(
                f"{name}\n  a short sentence: dem {ours:.2f} ms, spaCy {theirs:.2f} ms: {theirs / ours:.1f}×"
            )
        books(name, nlp, given.books, paragraphs)
        with tempfile.TemporaryDirectory() as folder:
            many_files(name, words, Path(folder))
            if given.long_line:
                long_line(name, words, Path(folder))


if __name__ == "__main__":
    main()
