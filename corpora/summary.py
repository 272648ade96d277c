"""A corpus's counts and doubtful tags, as plain data."""

from collections import Counter
from typing import Any

from dem.corpora.labels import rare_look_alikes
from dem.corpora.model import OUTSIDE, Corpus


def summary_of(corpus: Corpus) -> dict[str, Any]:
    tokens = Counter[str]()
    for start, end, label in (span for sentence in corpus for span in sentence.spans):
        tokens[label] += end - start
    return {
        "name": corpus.name,
        "tokens": corpus.token_count,
        "sentences": len(corpus),
        "entities": corpus.entity_counts.total(),
        "types": dict(sorted(corpus.entity_counts.items())),
        "tokens_by_class": dict(sorted(tokens.items())) | {OUTSIDE: corpus.token_count - tokens.total()},
        "vocabulary": len({token for sentence in corpus for token in sentence.tokens}),
        "io": corpus.io,
        "flaws": [flaw._asdict() for flaw in sorted([*corpus.flaws, *rare_look_alikes(corpus)])],
        "notes": corpus.notes,
    }
