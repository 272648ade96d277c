"""Encoding a run's sentences before its jobs start. Left to the jobs, each process would encode them all."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, groupby

from corpora.model import Corpus, Sentence
from experiments.workers import Progress, Workers
from learners.base import Learner, SentenceEncoder

_WORDS_A_TASK = 10_000


def _encode(encoder: SentenceEncoder, sentences: Sequence[Sentence]) -> None:
    encoder.encode(sentences)


def _shares(sentences: Sequence[Sentence]) -> list[list[Sentence]]:
    """Of like length, which wastes least on padding. They don't depend on the number of processes."""
    ordered = sorted(sentences, key=len)
    placed = zip(accumulate(map(len, ordered)), ordered, strict=True)
    return [[s for _, s in share] for _, share in groupby(placed, lambda pair: pair[0] // _WORDS_A_TASK)]


def encode_ahead(
    readings: Iterable[tuple[Learner, Sequence[Corpus]]], workers: Workers, progress: Progress
) -> None:
    """`readings` are learners, each with the corpora that it is about to train on or tag."""
    if workers.scheduler:  # its machines need not share a disk
        return
    wanted: dict[SentenceEncoder, list[Sentence]] = {}
    for learner, corpora in readings:
        if encoder := learner.sentence_encoder():
            wanted.setdefault(encoder, []).extend(sentence for corpus in corpora for sentence in corpus)
    tasks = [(encoder, share) for encoder, text in wanted.items() for share in _shares(encoder.missing(text))]
    for done, _ in enumerate(workers.each(_encode, tasks), 1):
        progress("Encoding the text", done, len(tasks))
