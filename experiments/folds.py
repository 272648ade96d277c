"""Contiguous folds: neighbouring sentences repeat names, so shuffled folds would flatter a learner."""

from itertools import pairwise

from corpora.errors import DemError
from corpora.model import Corpus
from corpora.splitting import sentence_at


def contiguous_folds(corpus: Corpus, count: int) -> list[tuple[Corpus, Corpus]]:
    """For each fold, the rest of the corpus and the fold itself. Folds have about equally many tokens."""
    if not 2 <= count <= len(corpus):
        raise DemError(
            f"{corpus.name} can't be cut into {count} folds: it has {len(corpus):,} sentences, "
            "and there must be at least 2 folds of at least one sentence each."
        )
    cuts = [0]
    for fold in range(1, count):
        even = sentence_at(corpus, corpus.token_count * fold / count)
        cuts.append(min(max(even, cuts[-1] + 1), len(corpus) - count + fold))
    sentences = corpus.sentences
    return [
        (
            corpus.with_sentences(sentences[:start] + sentences[end:]),
            corpus.with_sentences(sentences[start:end]),
        )
        for start, end in pairwise([*cuts, len(corpus)])
    ]
