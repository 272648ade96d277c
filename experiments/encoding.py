"""Encoding sentences before the learners read them, so that no process or learner repeats the work."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, groupby

from corpora.model import Corpus, Sentence
from experiments.workers import Progress, Workers
from learners.base import Learner, SentenceEncoder

_WORDS_A_TASK = 10_000


def _keep(encoder: SentenceEncoder, sentences: Sequence[Sentence]) -> None:
    encoder.keep(sentences)


def _passes(wanted: Mapping[SentenceEncoder, list[Sentence]]) -> dict[SentenceEncoder, list[Sentence]]:
    """The fewest encoders that do the work of all, each with the sentences that it lacks."""
    passes: dict[SentenceEncoder, list[Sentence]] = {}
    for encoder, text in wanted.items():
        missing = encoder.missing(text)
        for earlier in passes if missing else ():
            if both := earlier.joined(encoder):
                passes[both] = both.missing(passes.pop(earlier) + missing)
                break
        else:
            passes[encoder] = missing
    return passes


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
    tasks = [(encoder, share) for encoder, text in _passes(wanted).items() for share in _shares(text)]
    for done, _ in enumerate(workers.each(_keep, tasks), 1):
        progress("Encoding the text", done, len(tasks))


def encode_together(learners: Iterable[Learner], sentences: Sequence[Sentence]) -> None:
    """In this process, for learners that are about to tag the same text."""
    wanted = {encoder: list(sentences) for learner in learners if (encoder := learner.sentence_encoder())}
    for encoder, missing in _passes(wanted).items():
        if encoder not in wanted:  # one that works alone may as well wait for its learner
            encoder.keep(missing)
