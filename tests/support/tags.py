"""Tags, spans and taggers' files for tests."""

from itertools import accumulate

from hypothesis import strategies as st

import dem
from dem.corpora.model import Span
from dem.corpora.schemes import to_spans
from tests.support.books import write

LABELS = st.sampled_from(["PER", "LOC", "ORG", "PER-NISBA", "شخص"])


@st.composite
def spans_and_length(draw, labels=LABELS):
    runs = draw(st.lists(st.tuples(st.integers(1, 3), st.none() | labels), min_size=1, max_size=6))
    ends = list(accumulate(length for length, _ in runs))
    return tuple(
        Span(end - n, end, label) for (n, label), end in zip(runs, ends, strict=True) if label
    ), ends[-1]


def prediction(*sentences):
    tags = [sentence.split() if isinstance(sentence, str) else sentence for sentence in sentences]
    return dem.Prediction.from_spans([dem.Sentence(tuple(row), to_spans(row)) for row in tags])


def tagger_file(path, corpus, retag, header=""):
    lines = [header] if header else []
    for sentence, tags in zip(
        corpus, dem.Prediction.from_spans(corpus.sentences).sentence_tags(), strict=True
    ):
        lines += [*(f"{token}\t{retag(tag)}" for token, tag in zip(sentence.tokens, tags, strict=True)), ""]
    return write(path, "\n".join(lines))
